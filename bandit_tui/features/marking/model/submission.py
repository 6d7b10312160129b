"""One student's hand-in: the files that make up their private copy, or the reason why nothing can be played."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath

import msgspec

from bandit_tui.core.errors import BanditError, FileError
from bandit_tui.core.text import first_few, printable
from bandit_tui.core.user_code.choice import Outline, outline_of
from bandit_tui.storage.assignments import Assignment
from bandit_tui.storage.hand_ins import CODE, Item, Site, TreeReader, leaves, why_too_much

OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".zst")
_DEEPEST_ZIP = 3
_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*\\]')


class Submission(msgspec.Struct, frozen=True):
    student: str
    id: str | None  # the course site's
    shown_as: str  # the student's folder, file or prefix, under the path that the lecturer typed
    files: dict[str, Path]  # by their relative POSIX names in the student's private copy
    shown_files: dict[str, str]  # the same files, as the lecturer knows them
    outlines: dict[str, Outline]  # of those that may be the one to run
    site: Site | None = None
    problem: str | None = None  # why nothing can be played
    doubts: tuple[str, ...] = ()  # reasons why bad play may not be the student's fault
    notes: tuple[str, ...] = ()
    other_attempts: "tuple[Submission, ...]" = ()  # that may just as well be the latest


class Draft(msgspec.Struct, frozen=True):
    """A student, and what they handed in under its original names."""

    student: str
    shown_as: str
    items: Sequence[Item]
    id: str | None = None
    site: Site | None = None
    notes: tuple[str, ...] = ()


class Reading:
    """What one search for hand-ins shares: its limits, its outlines and the names that the assignment gives."""

    def __init__(self, scratch: Path, assignment: Assignment) -> None:
        self.trees = TreeReader(scratch)
        self.given = {path.name for path in assignment.given}
        self.class_names = {task.class_name for task in assignment.tasks if task.class_name}
        self._interface = assignment.interface
        self._outlines: dict[Path, Outline] = {}

    def outline(self, file: Item) -> Outline:
        if file.path is None:
            return Outline(is_broken=True, fingerprint=hash(file.shown))
        if file.path not in self._outlines:
            self._outlines[file.path] = outline_of(file.path, self._interface)
        return self._outlines[file.path]

    def outlines(self, items: Iterable[Item]) -> list[Outline]:
        return [self.outline(file) for _, file in leaves(items) if file.ends_in(*CODE)]

    def is_code_as_text(self, file: Item) -> bool:
        """Tell whether a file holds a policy under a name such as policy.txt."""
        if file.path is None or not (file.ends_in(".txt") or "." not in file.name):
            return False
        outline = self.outline(file)
        return file.ends_in(".py.txt", ".ipynb.txt") or outline.may_hold_a_policy


def undividable(files: Sequence[Item]) -> BanditError:
    return BanditError(
        f"it cannot be told which of these files belong to one student, so nobody was marked: "
        f"{first_few([file.name for file in files])}. Put each student's files in a folder of their own"
    )


def own_files(draft: Draft, reading: Reading) -> dict[str, Item]:
    """Return a student's files by name, with the files of each zip in its place."""
    files: dict[str, Item] = {}
    folders: set[str] = set()
    for name, file in _opened(list(leaves(draft.items)), reading):
        if sys.platform == "win32":
            name = _NOT_ON_WINDOWS.sub("_", name)
        parents = {str(parent) for parent in PurePosixPath(name).parents}
        if name not in files and name not in folders and not any(parent in files for parent in parents):
            files[name] = file
            folders |= parents
        elif file.ends_in(*CODE) and (name not in files or reading.outline(file) != reading.outline(files[name])):
            files[f"{name} (another copy)"] = Item(file.name, file.shown, problem="another file has the same name")
    return files


def _opened(files: list[tuple[str, Item]], reading: Reading) -> Iterator[tuple[str, Item]]:
    """Yield the files outside zips first, so that they count where a zip has a file of the same name."""
    sizes: list[int] = []
    for depth in range(_DEEPEST_ZIP + 1):
        sizes += [file.size for _, file in files if depth == 0]
        from_zips: list[tuple[str, Item]] = []
        for name, file in files:
            if file.path is None or not file.ends_in(".zip") or why_too_much(sizes):
                yield name, file
            elif depth == _DEEPEST_ZIP:
                yield name, Item(file.name, file.shown, problem=f"zips are opened only {_DEEPEST_ZIP} deep")
            else:
                try:
                    items = reading.trees.unpack(file.path, file.shown, is_one_student=True)
                except FileError as error:
                    yield name, Item(file.name, file.shown, problem=error.reason)
                    continue
                inside = list(leaves(items, name.removesuffix(file.name)))
                sizes += [each.size for _, each in inside]
                from_zips += inside
        files = from_zips


def submission_of(draft: Draft, own: dict[str, Item], lent: dict[str, Item], reading: Reading) -> Submission:
    """Put together a student's own files and those that were `lent` from beside them."""
    notes = list(draft.notes)
    files = {}
    for name, file in (lent | own).items():
        if file.name in reading.given and file.ends_in(".py"):
            notes.append(f"the course's own {file.name} is used in place of the copy that was handed in")
        else:
            files[name] = file
    readable = {name: file for name, file in files.items() if file.path}
    unreadable = {name: file for name, file in files.items() if not file.path}
    own_readable = {name: file for name, file in readable.items() if name in own}
    problem = why_too_much([file.size for file in files.values()]) or _why_no_code(own_readable, unreadable, reading)
    left_out = [f"{name} ({file.problem})" for name, file in unreadable.items()]
    return Submission(
        student=printable(draft.student),
        id=printable(draft.id) if draft.id else None,
        shown_as=printable(draft.shown_as),
        files={name: file.path for name, file in readable.items() if file.path},
        shown_files={name: file.shown for name, file in readable.items()},
        outlines={name: reading.outline(file) for name, file in own_readable.items() if file.ends_in(*CODE)},
        site=draft.site,
        problem=printable(problem) if problem else None,
        doubts=(f"Left out: {first_few(left_out)}.",) if left_out else (),
        notes=tuple(map(printable, notes)),
    )


def _why_no_code(readable: dict[str, Item], unreadable: dict[str, Item], reading: Reading) -> str | None:
    outlines = reading.outlines(readable.values())
    if any(outline.may_hold_a_policy for outline in outlines):
        return None
    for name, file in unreadable.items():
        if not outlines or file.ends_in(*CODE, ".zip"):
            return f"{name} cannot be read: {file.problem}"
    for name, file in readable.items():
        if reading.is_code_as_text(file):
            return f"the code is in {name}, but a Python file's name must end in .py, and a notebook's in .ipynb"
    if outlines:
        return None
    for name, file in readable.items():
        if file.ends_in(*OTHER_ARCHIVES):
            return f"{name} is an archive that cannot be opened; hand in a .zip, or the files themselves"
    if readable:
        return f"there is no .py file or notebook, only {first_few(list(readable))}"
    return "no files of the student's own were handed in"
