"""Finds what a class handed in, in folders and zips, and reads the names that course sites give it."""

import os
import re
import stat
import tempfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Literal, TypeAlias

import msgspec

from bandit_tui.core.errors import BanditError, FileError, os_cause
from bandit_tui.core.limits import MB
from bandit_tui.core.text import printable
from bandit_tui.storage.archive import MAX_ZIP_ENTRIES, MAX_ZIP_MB, Member, folders_in, is_zip, open_zip
from bandit_tui.storage.files import is_clutter
from bandit_tui.storage.history import Rejected
from bandit_tui.storage.reader import read_member, read_session
from bandit_tui.storage.session import Session

MOST_FILES_OF_A_STUDENT = 1_000
MOST_MB_OF_A_STUDENT = 100
CODE = (".py", ".ipynb")

_MOST_FILES_OF_A_CLASS = 200_000
_DEEPEST = 30
_TOO_DEEP = f"it lies more than {_DEEPEST} folders deep"
_WINDOWS_JUNCTION = 0xA0000003
_LIBRARIES = ("site-packages", "dist-packages", "node_modules")
_PARTS_OF_A_VENV = ("pyvenv.cfg", "bin", "include", "lib", "lib64", "scripts", "share")

_ZipFolder: TypeAlias = dict[str, "_ZipFolder | Member"]
Site: TypeAlias = Literal["Moodle", "Canvas", "Blackboard", "Brightspace"]

_LONGEST_NAME = 255
# Ann Lee_1042_assignsubmission_file_, as a folder or in front of policy.py
_MOODLE = re.compile(r"(?P<prefix>(?P<student>.+?)_(?P<id>\d+))_assignsubmission_[a-z]*_?(?P<original>.*)")
# leeann_LATE_1042_9001_policy.py, or leeann_1042_text.html for text that was typed in
_CANVAS_END = r"_(?:(?P<upload>\d+)_|(?=(?:text|link)\.html$))(?P<original>.+)"
# Canvas takes spaces and dots out of a name, and the underscores around any number in it.
_CANVAS = re.compile(r"(?P<prefix>(?P<student>(?!\d+_)[^\s.]+?)(?P<late>_LATE|_late)?_(?P<id>\d+))" + _CANVAS_END)
_CANVAS_ANONYMOUS = re.compile(r"(?P<prefix>(?P<late>LATE_)?(?P<student>anon_(?P<id>[A-Za-z0-9]{5})))" + _CANVAS_END)
# Homework_alee_attempt_2026-10-01-09-00-00_policy.py, with a receipt that ends in -00.txt. "attempt" is translated.
_BLACKBOARD = re.compile(
    r"(?!(?!.*_attempt_)[^\s.]+?_\d{3,}_\d{3,}_)"  # as from Canvas, for a file with a date in its own name
    r"(?P<prefix>.+?_(?P<login>[^_]+))_(?P<word>attempt|[^_\d]+(?=_\d{4}(?:-\d\d){5}))"
    r"_(?P<date>\d{4}(?:-\d\d)+)(?:\.txt|_(?P<original>.+))?"
)
# 1042-67890 - Ann Lee - Oct 1, 2026 900 AM, as a folder or in front of " - policy.py"
_BRIGHTSPACE = re.compile(
    r"(?P<prefix>(?P<id>\d+)-\d+ - (?P<student>.+?)) ?- "
    r"(?P<date>[^-]*\b20\d\d\b(?:[^-]|-\d)*?)(?: - (?P<original>.+))?"
)
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_DATE_AND_TIME = re.compile(r"(?P<day>.+)\s(?P<hour>\d\d?)[_:.]?(?P<minute>\d\d)\s?(?P<half>[ap]m)?")
_ADDED_TO_A_REPEATED_NAME = re.compile(r"(?<=.)-\d{1,2}(?=\.\w+$)")
LINKS_FILE = "links.csv"  # in which a host lists its students' private links
_KEPT_BESIDE_GAMES = (LINKS_FILE, "profile.json")


class Item(msgspec.Struct, frozen=True):
    """A file, a folder, or something that cannot be read."""

    name: str
    shown: str  # its path as the lecturer knows it
    path: Path | None = None  # of a file that can be read
    size: int = 0
    inside: "tuple[Item, ...] | None" = None  # of a folder
    problem: str | None = None

    def ends_in(self, *endings: str) -> bool:
        return self.inside is None and self.name.lower().endswith(endings)


def leaves(items: Iterable[Item], folder: str = "") -> Iterator[tuple[str, Item]]:
    """Yield everything in a tree but its folders, each with its relative POSIX name."""
    for item in items:
        if item.inside is None:
            yield folder + item.name, item
        else:
            yield from leaves(item.inside, f"{folder}{item.name}/")


def why_too_much(sizes: Collection[int]) -> str | None:
    """Say why files of these sizes are too much for one student, if they are."""
    if len(sizes) > MOST_FILES_OF_A_STUDENT:
        return f"a hand-in may hold at most {MOST_FILES_OF_A_STUDENT:,} files"
    if sum(sizes) > MOST_MB_OF_A_STUDENT * MB:
        return f"a hand-in may hold at most {MOST_MB_OF_A_STUDENT} MB"
    return None


class FolderReader:
    """Reads a class's folders. A link is followed only if it was typed, or with `follows_links`, and then only once."""

    def __init__(self, follows_links: bool = False) -> None:
        self._follows_links = follows_links
        self._listed = 0
        self._entered: set[str] = set()

    def read(self, path: Path, is_typed: bool = False, depth: int = 0) -> Item | None:
        """Return a file or a folder, or None for a Python environment or a folder that has been read already."""
        name, shown = path.name, printable(str(path))
        self._listed += 1
        if self._listed > _MOST_FILES_OF_A_CLASS:
            raise BanditError(f"the hand-ins may hold at most {_MOST_FILES_OF_A_CLASS:,} files and folders")
        try:
            status = path.stat(follow_symlinks=is_typed or self._follows_links)
            names = os.listdir(path) if stat.S_ISDIR(status.st_mode) else []  # noqa: PTH208
        except OSError as error:
            return Item(name, shown, problem=os_cause(error))
        if stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _WINDOWS_JUNCTION:
            return Item(name, shown, problem="it is a link, and links are not followed")
        if stat.S_ISREG(status.st_mode):
            if not os.access(path, os.R_OK):
                return Item(name, shown, problem="permission denied")
            return Item(name, shown, path, status.st_size)
        if not stat.S_ISDIR(status.st_mode):
            return Item(name, shown, problem="it is a pipe or a device, not a file")
        if depth > _DEEPEST:
            return Item(name, shown, problem=_TOO_DEEP)
        if _is_environment(names) or (self._follows_links and not self._is_new(path, is_typed)):
            return None
        inside = (self.read(path / each, depth=depth + 1) for each in _wanted(names))
        return Item(name, shown, inside=tuple(filter(None, inside)))

    def _is_new(self, folder: Path, is_typed: bool) -> bool:
        """Tell whether a folder is met for the first time, and not by a link that leads back up."""
        real = os.path.realpath(folder)
        leads_up = not is_typed and Path(os.path.realpath(folder.parent)).is_relative_to(real)
        if leads_up or real in self._entered:
            return False
        self._entered.add(real)
        return True


class TreeReader(FolderReader):
    """Also unpacks zips, into `scratch`. All its zips together keep to the limits of one zip."""

    def __init__(self, scratch: Path) -> None:
        super().__init__()
        self._scratch = scratch
        self._unpacked_files = 0
        self._unpacked_bytes = 0

    def unpack(self, path: Path, shown: str, is_one_student: bool) -> tuple[Item, ...]:
        """Return what a zip holds, or refuse the whole of it with a `FileError` before anything is written."""
        with open_zip(path) as members:
            tree = _without_libraries(_as_tree(members))
            sizes = [member.entry.file_size for member in _members_in(tree)]
            if is_one_student and (reason := why_too_much(sizes)):
                raise FileError(path, reason)
            files, size = self._unpacked_files + len(sizes), self._unpacked_bytes + sum(sizes)
            if files > MAX_ZIP_ENTRIES or size > MAX_ZIP_MB * MB:
                raise FileError(
                    path,
                    f"all the zips together may unpack to at most {MAX_ZIP_ENTRIES:,} files and {MAX_ZIP_MB:,} MB; "
                    "mark the class in smaller groups",
                )
            self._unpacked_files, self._unpacked_bytes = files, size
            return _unpacked(tree, Path(tempfile.mkdtemp(dir=self._scratch)), shown)


def _is_environment(names: Collection[str]) -> bool:
    """Tell a venv or a conda environment from a folder of work, which may itself have been made a venv."""
    return "conda-meta" in names or ("pyvenv.cfg" in names and not any(name.lower().endswith(CODE) for name in names))


def _wanted(names: Collection[str]) -> list[str]:
    left_out = _LIBRARIES + _PARTS_OF_A_VENV if "pyvenv.cfg" in names else _LIBRARIES
    return sorted(name for name in names if not is_clutter(name) and name.lower() not in left_out)


def _as_tree(members: list[Member]) -> _ZipFolder:
    tree: _ZipFolder = {}
    for parts in folders_in(members[0].archive) if members else ():
        _folder_at(tree, parts)
    for member in members:
        *folders, name = member.entry.filename.split("/", _DEEPEST)
        _folder_at(tree, folders).setdefault(name, member)
    return tree


def _folder_at(tree: _ZipFolder, parts: Collection[str]) -> _ZipFolder:
    for part in list(parts)[:_DEEPEST]:
        inside = tree.get(part)
        if not isinstance(inside, dict):
            inside = tree[part] = {}
        tree = inside
    return tree


def _without_libraries(tree: _ZipFolder) -> _ZipFolder:
    kept: _ZipFolder = {}
    for name in _wanted(tree):
        inside = tree[name]
        if isinstance(inside, Member):
            kept[name] = inside
        elif not _is_environment(inside):
            kept[name] = _without_libraries(inside)
    return kept


def _members_in(tree: _ZipFolder) -> Iterator[Member]:
    for inside in tree.values():
        if isinstance(inside, Member):
            yield inside
        else:
            yield from _members_in(inside)


def _unpacked(tree: _ZipFolder, folder: Path, shown_folder: str) -> tuple[Item, ...]:
    items = []
    for name, inside in tree.items():
        shown = printable(f"{shown_folder}{os.sep}{name}")
        if not isinstance(inside, Member):
            items.append(Item(name, shown, inside=_unpacked(inside, folder, shown)))
        elif "/" in name:
            items.append(Item(name.rpartition("/")[2], shown, problem=_TOO_DEEP))
        else:
            try:
                items.append(Item(name, shown, inside.unpack(folder), inside.entry.file_size))
            except FileError as error:
                items.append(Item(name, shown, problem=error.reason))
    return tuple(items)


class SiteName(msgspec.Struct, frozen=True):
    """What a course site says in the name of one file or folder."""

    site: Site
    key: str  # the same for all the files of one student
    prefix: str
    student: str
    id: str
    original: str  # the student's own name for the file, or "" for a folder or a receipt
    attempt: str = ""  # its date, as the site wrote it
    order: tuple[int, ...] = ()  # larger for a later attempt or upload, and empty if that cannot be told
    is_late: bool = False
    word: str = ""  # Blackboard's for "attempt", which is the same in a whole download


class Receipt(msgspec.Struct, frozen=True):
    """What Blackboard says in the text file that it adds to each attempt."""

    student: str | None = None
    id: str | None = None
    originals: dict[str, str] = {}  # the student's name for each file, by its name in the download


def read_site_name(name: str) -> SiteName | None:
    """Return what a file's or folder's name says, or None if no course site made it."""
    if len(name) > _LONGEST_NAME:
        return None
    if found := _MOODLE.fullmatch(name):
        return SiteName("Moodle", found["prefix"], found["prefix"], found["student"], found["id"], found["original"])
    if found := _BLACKBOARD.fullmatch(name):
        prefix, login, word, date = found.group("prefix", "login", "word", "date")
        order = tuple(map(int, date.split("-")))
        return SiteName("Blackboard", prefix, prefix, login, login, found["original"] or "", date, order, word=word)
    if found := _BRIGHTSPACE.fullmatch(name):
        prefix, student, number, date = found.group("prefix", "student", "id", "date")
        return SiteName("Brightspace", number, prefix, student, number, found["original"] or "", date, _moment(date))
    if found := _CANVAS_ANONYMOUS.fullmatch(name) or _CANVAS.fullmatch(name):
        prefix, student, number, original = found.group("prefix", "student", "id", "original")
        order = (int(found["upload"] or 0),)
        return SiteName(
            "Canvas", f"{student}_{number}", prefix, student, number, original, "", order, bool(found["late"])
        )
    return None


def site_name_in(path: Path) -> SiteName | None:
    """Return what the first name from a course site in a file's path says. Canvas names only files."""
    for folder in path.parent.parts:
        if (found := read_site_name(folder)) and found.site != "Canvas":
            return found
    return read_site_name(path.name)


def without_repeat_number(name: str) -> str:
    """Return policy.py for policy-1.py, which is what Canvas calls a second upload of that name."""
    return _ADDED_TO_A_REPEATED_NAME.sub("", name)


def read_receipt(text: str) -> Receipt:
    """Read a receipt in any language. It begins "Name: Ann Lee (alee)", and ends with two names for each file."""
    values = [re.split("[:：]", line, maxsplit=1)[-1].strip() for line in text.splitlines()]
    originals = {second: first for first, second in pairwise(values)}
    found = re.fullmatch(r"(.+?)(?: ?\(([^()]+)\))?", values[0][:_LONGEST_NAME]) if values else None
    if found is None:
        return Receipt(originals=originals)
    return Receipt(found[1], found[2], originals)


def _moment(date: str) -> tuple[int, ...]:
    """Return the year, month, day, hour and minute of an English or ISO date, or nothing for any other."""
    found = _DATE_AND_TIME.fullmatch(date.lower())
    if found is None:
        return ()
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + (12 if found["half"] == "pm" else 0)
    time = (hour, int(found["minute"]))
    numbers = [int(number) for number in re.findall(r"\d+", found["day"])]
    words = re.findall(r"[^\W\d]+", found["day"])
    months = [number for number, month in enumerate(_MONTHS, 1) if words in ([month], [month[:3]])]
    if len(months) == 1 and len(numbers) == 2:
        return (max(numbers), months[0], min(numbers), *time)
    if re.fullmatch(r"\d{4}-\d\d-\d\d", found["day"]):
        return (*numbers, *time)
    return ()


def _files_under(paths: Sequence[Path]) -> tuple[list[Path], list[Rejected]]:
    """Return each file under the paths once, and what cannot be read. Mail renames files, so any ending counts."""
    reader = FolderReader(follows_links=True)
    by_real_path: dict[str, Path] = {}
    unreadable = []
    for path in paths:
        for _, item in leaves(filter(None, [reader.read(path, is_typed=True)])):
            if item.path is None:
                unreadable.append(Rejected.of(item.shown, item.problem or ""))
            elif item.path == path or item.name not in _KEPT_BESIDE_GAMES:
                by_real_path[os.path.realpath(item.path)] = item.path
    return list(by_real_path.values()), unreadable


def holds_many(path: Path) -> bool:
    return os.path.isdir(path) or is_zip(path)  # noqa: PTH112 (Path.is_dir raises on a name that is too long)


def class_sessions(paths: Sequence[Path], any_losses: bool = False) -> Iterator[tuple[Session | Rejected, float]]:
    """Yield each session or rejected file, with the share of the work done. A lone zip that is refused raises."""
    files, unreadable = _files_under(paths)
    for rejected in unreadable:
        yield rejected, 0
    for done, file in enumerate(files):
        try:
            for read, share in _sessions_in(file, any_losses):
                yield read, (done + share) / len(files)
        except FileError as error:
            if is_zip(file) and [file] == list(paths):
                raise
            yield Rejected.of(file, error.reason), (done + 1) / len(files)


def _sessions_in(file: Path, any_losses: bool) -> Iterator[tuple[Session | Rejected, float]]:
    if not is_zip(file):
        yield read_session(file, any_losses), 1
        return
    with open_zip(file) as members:
        for done, member in enumerate(members, 1):
            yield _session_of(member, any_losses), done / len(members)


def _session_of(member: Member, any_losses: bool) -> Session | Rejected:
    if is_zip(member.path):
        return Rejected.of(member.path, "a zip inside a zip is not opened; unpack the outer one first")
    try:
        return read_member(member, any_losses)
    except FileError as error:
        return Rejected.of(member.path, error.reason)
