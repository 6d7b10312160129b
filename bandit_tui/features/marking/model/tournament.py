"""A tournament: each student's Python file, found without running any, and the ranking of their policies."""

import ast
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from bandit_tui.core.arrays import Floats
from bandit_tui.core.limits import MB
from bandit_tui.core.regret import compare
from bandit_tui.core.runs.results import standard_error
from bandit_tui.core.text import printable
from bandit_tui.storage.archive import is_zip, unpack_zip
from bandit_tui.storage.files import FileError
from bandit_tui.storage.hand_ins import files_under
from bandit_tui.storage.history import Rejected

MOST_SUBMISSIONS = 5_000
_MOST_MB = 1
_INSTEAD_OF_PYTHON = {
    ".ipynb": "a notebook cannot be marked; hand in the policy as a .py file",
    ".zip": "a zip inside the submissions is not opened; hand in the .py files themselves",
    ".py.txt": "the file's name must end in .py",
}
DEFAULT_RUNS = 200
CLEAR_DIFFERENCE = 2  # standard errors


class Submission(msgspec.Struct, frozen=True):
    name: str  # its path as the lecturer knows it
    path: Path
    folder: Path  # the student's own, which it may also import from
    is_imported: bool = False  # by another file, so it need not hold a policy


class _Outline(msgspec.Struct, frozen=True):
    """What a Python file imports and defines, as read from its text."""

    path: Path
    imports: frozenset[str] = frozenset()
    classes: frozenset[str] = frozenset()  # those with a select method
    bases: frozenset[str] = frozenset()
    names_a_policy: bool = False
    is_broken: bool = False


def find_submissions(paths: Sequence[Path], scratch: Path) -> list[Submission | Rejected]:
    """Return each student's policy file, or why there is none. Zips are unpacked into `scratch`."""
    found: list[Submission | Rejected] = []
    for number, path in enumerate({os.path.realpath(path): path for path in paths}.values()):
        if not os.path.lexists(path):
            raise FileError(path, "no such file or folder")
        if is_zip(path):
            folder = scratch / str(number)
            folder.mkdir()
            found += [Rejected.of(error.path, error.reason) for error in unpack_zip(path, folder)]
            found += _in_class_folder(folder, shown_as=path)
        elif path.is_dir():
            found += _in_class_folder(path, shown_as=path)
        else:
            imported = _imported_by([_outline(other) for other in paths if other.parent == path.parent])
            found.append(Submission(printable(str(path)), path, path.parent, path.stem in imported))
        if len(found) > MOST_SUBMISSIONS:
            raise FileError(path, f"a tournament takes at most {MOST_SUBMISSIONS:,} submissions")
    return found


def _in_class_folder(folder: Path, shown_as: Path) -> Iterator[Submission | Rejected]:
    def shown(path: Path) -> str:
        return printable(str(shown_as / path.relative_to(folder)))

    files, unreadable = files_under(folder)
    yield from unreadable
    top = _without_wrappers(folder, files)
    outlines = {file: _outline(file) for file in files if _is_python(file)}
    imported = _imported_by([outline for file, outline in outlines.items() if file.parent == top])
    students: dict[Path, list[Path]] = {}
    for file in files:
        if file.is_relative_to(top):
            students.setdefault(top / file.relative_to(top).parts[0], []).append(file)

    for student, its_files in students.items():
        python = [outlines[file] for file in its_files if file in outlines]
        if student in outlines:
            yield Submission(shown(student), student, top, student.stem in imported)
        elif python:
            candidates = _candidates(python)
            if len(candidates) == 1:
                is_a_package = student.name in imported and student / "__init__.py" in outlines
                yield Submission(shown(candidates[0]), candidates[0], student, is_a_package)
            else:
                yield Rejected(shown(student), _several(candidates, student))
        elif reason := _why_no_python(its_files, is_a_folder=student not in its_files):
            yield Rejected(shown(student), reason)


def _without_wrappers(folder: Path, files: list[Path]) -> Path:
    """Return the folder that holds the students, below any folders that only wrap it, as in a zip of a folder."""
    loose = [file for file in files if file.parent == folder]
    subfolders = {file.relative_to(folder).parts[0] for file in files if file.parent != folder}
    if len(subfolders) != 1 or any(map(_is_python, loose)) or _why_no_python(loose, is_a_folder=False):
        return folder
    inside = [file for file in files if file.parent != folder]
    if len(inside) < 2:
        return folder
    return _without_wrappers(folder / subfolders.pop(), inside)


def _is_python(path: Path) -> bool:
    return path.suffix.lower() == ".py"


def _why_no_python(files: list[Path], is_a_folder: bool) -> str | None:
    for file in files:
        for ending, reason in _INSTEAD_OF_PYTHON.items():
            if file.name.lower().endswith(ending):
                return reason
    if is_a_folder:
        return "the folder holds no .py file"
    return None


def _candidates(outlines: list[_Outline]) -> list[Path]:
    """Return those of one student's files that may hold the policy."""
    if broken := [outline.path for outline in outlines if outline.is_broken]:
        return broken[:1]  # it may be the very one, and running it will say what is wrong
    classes = frozenset().union(*(outline.classes for outline in outlines))
    with_a_class = [outline for outline in outlines if outline.classes or outline.bases & classes]
    named = [outline for outline in outlines if outline.names_a_policy]
    imported = _imported_by(with_a_class)
    with_a_class = [outline for outline in with_a_class if outline.path.stem not in imported] or with_a_class
    if len(with_a_class) > 1 and len(named) == 1:
        return [named[0].path]
    if candidates := with_a_class or named:
        return [outline.path for outline in candidates]
    # No file shows a policy. Running the likeliest will say why.
    return [max(outlines, key=lambda outline: len(outline.imports)).path]


def _several(candidates: list[Path], student: Path) -> str:
    names = ", ".join(str(path.relative_to(student)) for path in candidates[:5])
    return printable(f"several files have a policy ({names}). In one only, add a last line: policy = YourClass")


def _imported_by(outlines: Sequence[_Outline]) -> set[str]:
    imported = {name for outline in outlines for name in outline.imports if name != outline.path.stem}
    return imported - sys.stdlib_module_names - set(sys.modules)


def _outline(path: Path) -> _Outline:
    try:
        if not path.is_file() or path.stat().st_size > _MOST_MB * MB:
            return _Outline(path)
        tree = ast.parse(path.read_bytes())
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return _Outline(path, is_broken=True)
    nodes = list(ast.walk(tree))
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
    return _Outline(
        path,
        imports=frozenset(name for node in nodes for name in _names_imported(node)),
        classes=frozenset(each.name for each in classes if "select" in _names_defined(each.body)),
        bases=frozenset(ast.unparse(base).rpartition(".")[2] for each in classes for base in each.bases),
        names_a_policy="policy" in _names_defined(tree.body),
    )


def _names_imported(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [part for alias in node.names for part in alias.name.split(".")]
    if isinstance(node, ast.ImportFrom):
        return (node.module or "").split(".")
    return []


def _names_defined(statements: list[ast.stmt]) -> set[str]:
    names = set()
    for statement in statements:
        if isinstance(statement, ast.FunctionDef):
            names.add(statement.name)
        elif isinstance(statement, ast.Assign):
            names |= {target.id for target in statement.targets if isinstance(target, ast.Name)}
    return names


class Played(msgspec.Struct, frozen=True, eq=False):
    file: str | None  # a baseline has none
    policy: str
    pseudo_regret: Floats  # of each run
    notes: tuple[str, ...] = ()


# The fields of the rest are the keys of the JSON.


class Baseline(msgspec.Struct, frozen=True):
    policy: str
    pseudo_regret: float
    standard_error: float | None
    place: int  # among entries and baselines together, from 1
    apart_from_next: bool | None  # None in the last place


class Entrant(Baseline, frozen=True):
    rank: int
    file: str
    notes: tuple[str, ...]


class Tournament(msgspec.Struct, frozen=True):
    seed: int
    runs: int
    entries: list[Entrant]
    baselines: list[Baseline]
    failed: list[Rejected]

    @property
    def in_order(self) -> list[Baseline]:
        return sorted([*self.entries, *self.baselines], key=lambda row: row.place)


def rank_policies(seeds: range, played: Sequence[Played], failed: list[Rejected]) -> Tournament:
    in_order = sorted(played, key=lambda each: each.pseudo_regret.mean())
    entries: list[Entrant] = []
    baselines = []
    for place, each in enumerate(in_order, 1):
        mean = float(each.pseudo_regret.mean())
        apart = _are_apart(each, in_order[place]) if place < len(in_order) else None
        row = Baseline(each.policy, mean, standard_error(each.pseudo_regret), place, apart)
        if each.file is None:
            baselines.append(row)
        else:
            rank = _rank_after(entries, mean)
            entries.append(Entrant(**msgspec.structs.asdict(row), rank=rank, file=each.file, notes=each.notes))
    return Tournament(seeds[0], len(seeds), entries, baselines, failed)


def _rank_after(better: list[Entrant], mean: float) -> int:
    """Return the rank of the entry that follows `better`. Equal scores share a rank."""
    if better and compare(mean, better[-1].pseudo_regret) == 0:
        return better[-1].rank
    return len(better) + 1


def _are_apart(better: Played, worse: Played) -> bool:
    """Tell whether two policies clearly differ. Their runs are compared in pairs, since both met the same seeds."""
    error = standard_error(worse.pseudo_regret - better.pseudo_regret)
    if error is None:
        return False
    return bool(compare(worse.pseudo_regret.mean(), better.pseudo_regret.mean() + CLEAR_DIFFERENCE * error) > 0)
