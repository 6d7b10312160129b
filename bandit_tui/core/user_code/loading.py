"""Reads someone's file or notebook as plain Python, runs it whole, and keeps its imports apart from other files'."""

import __future__

import ast
import inspect
import json
import os
import re
import sys
import textwrap
import threading
import traceback
import warnings
from collections.abc import Iterator
from contextlib import chdir, contextmanager, nullcontext, redirect_stderr, redirect_stdout
from functools import cache, partial
from importlib.util import decode_source
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, TextIO

import msgspec

from bandit_tui.core.errors import NOT_UTF8, BanditError, os_cause, parser_cause
from bandit_tui.core.limits import MB
from bandit_tui.core.text import printable
from bandit_tui.core.user_code.generators import Stage, generators_put_back, seed_generators
from bandit_tui.core.user_code.time_limit import OutOfTime, stopped_after
from bandit_tui.core.user_code.user_policy import CHOSEN, FAILURES, describe_failure

MOST_CODE_MB = 1
MOST_NOTEBOOK_MB = 50  # most of a notebook is its pictures
UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)  # the last two for code that is nested too deeply

_MOST_REPARSED = 2 * MB  # each magic is found by parsing the code again
_MAGIC = re.compile(r"\s*(([\w, ]+=\s*)?(%+[A-Za-z]|!(?!=))|\?|pip3? install |[\w.]+\?+\s*$)")
_TIMED = re.compile(r"%time\s+")
_RUN_THEIR_CODE = ("time", "capture", "prun")  # other cell magics hold no Python, or keep nothing that it defines
MODULE = "bandit_policy"  # not __main__, so that what stands under that guard stays at rest
_OUR_PACKAGE = Path(__file__).parents[2]
_FUTURE_ANNOTATIONS = __future__.annotations.compiler_flag


class CodeCell(msgspec.Struct, frozen=True):
    """One cell of a notebook, or the whole of a .py file. Its lines have the numbers that its author sees."""

    code: str
    number: int | None = None  # in a notebook, counting text cells too, from 1


class _SavedCell(msgspec.Struct, frozen=True):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct, frozen=True):
    cells: list[_SavedCell]


def read_cells(path: Path) -> tuple[CodeCell, ...]:
    """Return the Python in a .py file or in a notebook's code cells. Errors leave the file's name to the caller."""
    if path.suffix.lower() == ".ipynb":
        return _from_notebook(_read(path, "a notebook", MOST_NOTEBOOK_MB))
    return (_from_script(_read(path, "a Python file", MOST_CODE_MB)),)


def parse(code: str) -> ast.Module:
    """Parse code without repeating the warnings that running it gives."""
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(code)


def _read(path: Path, what: str, most_mb: int) -> bytes:
    try:
        if not path.is_file():
            raise BanditError("no such file")
        if path.stat().st_size > most_mb * MB:
            raise BanditError(f"{what} may be at most {most_mb} MB")
        return path.read_bytes()
    except OSError as error:
        raise BanditError(os_cause(error)) from None


def _from_script(content: bytes) -> CodeCell:
    try:
        return CodeCell(_without_magics(decode_source(content)))
    except (SyntaxError, ValueError, LookupError):
        raise BanditError(NOT_UTF8) from None


def _from_notebook(content: bytes) -> tuple[CodeCell, ...]:
    try:
        saved = json.loads(content.decode("utf-8-sig"))  # unlike msgspec, it takes the NaN that Jupyter writes
        notebook = msgspec.convert(saved, _Notebook)
    except UnicodeError:
        raise BanditError(NOT_UTF8) from None
    except (ValueError, RecursionError) as error:
        raise BanditError(f"this is not a notebook in Jupyter's format 4: {printable(parser_cause(error))}") from None
    cells = {number: "".join(cell.source) for number, cell in enumerate(notebook.cells, 1) if cell.cell_type == "code"}
    if sum(len(text) + 1 for text in cells.values()) > MOST_CODE_MB * MB:
        raise BanditError(f"a notebook may hold at most {MOST_CODE_MB} MB of code")
    return tuple(CodeCell(_python_in_cell(text), number) for number, text in cells.items())


def _python_in_cell(text: str) -> str:
    """Return a cell's Python, of which there is none under a cell magic such as %%bash."""
    magic = re.match(r"\s*%%(\S*)", text)
    if magic and magic[1] not in _RUN_THEIR_CODE:
        return ""
    return _without_magics(textwrap.dedent(text) if text[:1].isspace() else text)


def _without_magics(code: str) -> str:
    """Disarm each magic that Python stumbles on. A % that begins a line in a string or a formula is thus left alone."""
    lines = re.split(r"\r\n|\r|\n", code)  # splitlines() also breaks where Python does not
    if not any(map(_MAGIC.match, lines)):
        return code
    for _ in range(1 + _MOST_REPARSED // len(code)):
        at = _first_bad_line(lines)
        if at is None or not _MAGIC.match(lines[at]):
            break
        command = lines[at].lstrip()
        indent = lines[at].removesuffix(command)
        if _TIMED.search(command):
            lines[at] = indent + _TIMED.sub("", command, count=1)
            continue
        lines[at] = indent + "pass"
        while command.endswith("\\") and at + 1 < len(lines):
            at += 1
            command, lines[at] = lines[at], ""
    return "\n".join(lines)


def _first_bad_line(lines: list[str]) -> int | None:
    try:
        parse("\n".join(lines))
    except UNPARSABLE as error:
        if isinstance(error, SyntaxError) and error.lineno:
            return min(error.lineno, len(lines)) - 1
    return None


class IPythonStandIn:
    """What `get_ipython()` gives an exported notebook. It runs the code under a magic such as %%time, and no more."""

    def __init__(self, names: dict[str, object]) -> None:
        self._names = names

    def run_cell_magic(self, magic: str, *texts: str) -> None:
        if magic in _RUN_THEIR_CODE:
            exec(_without_magics(texts[-1]), self._names)

    def system(self, *_command: str) -> None:
        """Do nothing for a command such as !pip install."""

    run_line_magic = run_cell_magic
    magic = getoutput = system


class PythonFile(msgspec.Struct, frozen=True):
    """A file's text, read once so that editing it changes nothing half way. Errors leave its name to the caller."""

    path: str
    cells: tuple[CodeCell, ...]
    folders: tuple[str, ...]  # that it may import from
    # With a budget of seconds, a top-level statement that fails or outlasts it is reported, and the rest goes on.
    budget: float | None = None

    @classmethod
    def read(cls, path: Path, *more_folders: Path, budget: float | None = None) -> "PythonFile":
        cells = read_cells(path)
        path = path.resolve()
        return cls(str(path), cells, tuple(str(folder.resolve()) for folder in (path.parent, *more_folders)), budget)

    def name_of(self, cell: CodeCell) -> str:
        """Return the file name that tracebacks give to the code of this cell."""
        return self.path if cell.number is None else f"{self.path}#{cell.number}"

    def describe(self, error: BaseException, or_else: str = "") -> str:
        """Describe an error in a few words, with the line of the person's own code that it came from."""
        if isinstance(error, SyntaxError) and error.filename and error.lineno:
            return f"{type(error).__name__}: {error.msg} ({self.line_text(error.filename, error.lineno)})"
        return describe_failure(error) + (self._in_brackets(traceback.extract_tb(error.__traceback__)) or or_else)

    def place_of(self, thread: threading.Thread, outermost: bool = False) -> str:
        """Name, in brackets, the line of the person's own code that a thread is running."""
        frames = traceback.extract_stack(sys._current_frames()[thread.ident or 0])
        return self._in_brackets(frames[::-1] if outermost else frames)

    def line_text(self, file_name: str, line: int) -> str:
        if file_name == self.path:
            return f"line {line}"
        if cell := re.fullmatch(re.escape(self.path) + r"#(\d+)", file_name):
            return f"cell {cell[1]}, line {line}"
        return f"line {line} of {Path(file_name).name}"

    def owns(self, file_name: str) -> bool:
        """Tell whether a file is the person's own, and not a library's."""
        path = Path(file_name)
        if "site-packages" in path.parts or path.is_relative_to(_OUR_PACKAGE):
            return False
        return any(path.is_relative_to(folder) for folder in self.folders)

    def _in_brackets(self, frames: list[traceback.FrameSummary]) -> str:
        own = [frame for frame in frames if self.owns(frame.filename)]
        return f" ({self.line_text(own[-1].filename, own[-1].lineno or 1)})" if own else ""


class RunOfFile:
    """What running a file has left behind. Its code may be called only inside `imports`."""

    def __init__(self, file: PythonFile, quiet: bool) -> None:
        self.unfinished: list[str] = []  # what went wrong with each statement that did not run to its end
        self.set_again: set[str] = set()  # the names that a later statement gave another value
        self.file = file
        self._module = _empty_module(file)
        self._chosen: dict[str, Any] = {}
        self.own_modules = {MODULE: self._module}
        self._folders = list(file.folders)
        self._working_folder = Path.cwd()
        with self.imports(keeps_new_ones=True), prints_diverted(quiet), _as_a_script(file.path):
            for statement, code in list(self._compiled_statements()):
                self._run(statement, code)

    @property
    def names(self) -> dict[str, Any]:
        """What the file defines. An experiment's variable that is called `policy` does not choose the policy."""
        return {name: value for name, value in vars(self._module).items() if name != CHOSEN} | self._chosen

    @contextmanager
    def imports(self, keeps_new_ones: bool = False) -> Iterator[None]:
        """Let the file's own modules be found inside the block only. Libraries stay, as many cannot load twice."""
        path_before = list(sys.path)
        modules_before = set(sys.modules)
        sys.path[:0] = self._folders
        sys.modules.update(self.own_modules)
        try:
            with chdir(self._working_folder):  # or its os.chdir would move where the results are written
                yield
                self._working_folder = Path.cwd() if keeps_new_ones else self._working_folder
        finally:
            folders = [entry for entry in sys.path if entry not in path_before or entry in self._folders]
            imported = sys.modules.keys() - modules_before
            packages = self.own_modules.keys() | _found_in(folders, imported - self.own_modules.keys())
            own_modules = {name: sys.modules.pop(name) for name in imported if name.partition(".")[0] in packages}
            sys.path[:] = path_before
            if keeps_new_ones:
                self._folders, self.own_modules = folders, own_modules

    def _compiled_statements(self) -> Iterator[tuple[ast.stmt, CodeType]]:
        """Compile the top-level statements one by one. A cell that is not valid Python does not run at all."""
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        for cell in self.file.cells:
            name = self.file.name_of(cell)
            compiled = []
            try:
                for statement in _statements(ast.parse(cell.code, name)):
                    code = compile(ast.Module([statement], []), name, "exec", flags, dont_inherit=True)
                    flags |= code.co_flags & _FUTURE_ANNOTATIONS
                    compiled.append((statement, code))
            except UNPARSABLE as error:
                self._report(self.file.describe(error))
            else:
                yield from compiled

    def _run(self, statement: ast.stmt, code: CodeType) -> None:
        names = vars(self._module)
        before = dict(names)
        # A library that was stopped half way could not be imported again.
        budget = None if isinstance(statement, ast.Import | ast.ImportFrom) else self.file.budget
        place = f" ({self.file.line_text(code.co_filename, statement.lineno)})"
        try:
            with stopped_after(budget, code) if budget else nullcontext():
                _execute(code, names)
        except OutOfTime:
            self._report(f"a statement was stopped after {budget:.3g} s{place}")
        except FAILURES as error:
            self._report(self.file.describe(error, place))
        self.set_again |= {name for name, value in before.items() if names.get(name) is not value}
        chosen = names.get(CHOSEN)
        if chosen is not before.get(CHOSEN) and callable(chosen) and not _runs_a_loop(statement):
            self._chosen = {CHOSEN: chosen}

    def _report(self, cause: str) -> None:
        if self.file.budget is None:
            raise BanditError(f"loading it failed: {cause}") from None
        self.unfinished.append(cause)


def _empty_module(file: PythonFile) -> ModuleType:
    module = ModuleType(MODULE)
    module.__file__ = file.path
    folder = Path(file.path).parent
    if str(folder.parent) in file.folders:
        module.__package__ = folder.name  # for imports that begin with a dot
    vars(module)["get_ipython"] = partial(IPythonStandIn, vars(module))
    return module


def _statements(tree: ast.Module) -> Iterator[ast.stmt]:
    """Yield the top-level statements, with one for each module of `import a, b`."""
    for statement in tree.body:
        if isinstance(statement, ast.Import):
            yield from (ast.copy_location(ast.Import([alias]), statement) for alias in statement.names)
        else:
            yield statement


def _runs_a_loop(statement: ast.stmt) -> bool:
    is_a_definition = isinstance(statement, ast.FunctionDef | ast.ClassDef)
    return not is_a_definition and any(isinstance(node, ast.For | ast.While) for node in ast.walk(statement))


def _execute(code: CodeType, names: dict[str, Any]) -> None:
    if code.co_flags & inspect.CO_COROUTINE:  # it has an `await`, as a notebook may
        import asyncio

        asyncio.run(eval(code, names))
    else:
        exec(code, names)


@contextmanager
def _as_a_script(path: str) -> Iterator[None]:
    """Give a file no options, the same random numbers every time, and no window that would wait to be closed."""
    os.environ["MPLBACKEND"] = "agg"
    if matplotlib := sys.modules.get("matplotlib"):
        matplotlib.use("agg")
    arguments = sys.argv
    sys.argv = [path]
    try:
        with generators_put_back():
            seed_generators(0, Stage.PREPARING)
            yield
    finally:
        sys.argv = arguments
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


def _found_in(folders: list[str], modules: set[str]) -> set[str]:
    """Return those of the imported modules that lie directly in one of these folders."""
    found = set()
    for name in modules:
        spec = getattr(sys.modules[name], "__spec__", None)
        places = list(spec.submodule_search_locations or [spec.origin]) if spec and "." not in name else []
        if places and places[0] and os.path.realpath(Path(places[0]).parent) in map(os.path.realpath, folders):
            found.add(name)
    return found


@contextmanager
def prints_diverted(quiet: bool) -> Iterator[None]:
    """Send what is printed to stderr, so that it stays out of the results, or nowhere if `quiet`."""
    with redirect_stderr(_nowhere()) if quiet else nullcontext(), redirect_stdout(sys.stderr):
        yield


@cache
def _nowhere() -> TextIO:
    """Return a stream that drops all text. It is never closed, since a logger may hold on to it."""
    return os.fdopen(os.open(os.devnull, os.O_WRONLY), "w", encoding="utf-8", errors="replace", closefd=False)
