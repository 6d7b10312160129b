"""Finds every student in a class's folders and zips, with their files. No code is run.

A course site's name on a file or folder says whose it is. Otherwise each subfolder is a student, and so is each loose
code file, document or archive, unless it is a helper with no policy that a student imports.
"""

import os
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path, PureWindowsPath
from typing import TypeAlias

import msgspec
from msgspec.structs import replace

from bandit_tui.core.errors import BanditError
from bandit_tui.core.user_code.choice import Outline
from bandit_tui.features.marking.model.layout import (
    Listing,
    check_is_divisible,
    may_be_a_hand_in,
    places_in,
    site_name_of,
    site_students,
    stem_of,
)
from bandit_tui.features.marking.model.submission import Draft, Reading, Submission, own_files, submission_of
from bandit_tui.storage.assignments import Assignment
from bandit_tui.storage.files import is_clutter
from bandit_tui.storage.hand_ins import CODE, MOST_FILES_OF_A_STUDENT, Item, leaves, read_site_name

MOST_SUBMISSIONS = 5_000


class FoundSubmissions(msgspec.Struct, frozen=True):
    submissions: list[Submission]  # one for each student, in order of path
    shared: list[str]  # helpers and data that were handed to the students who use them
    ignored: list[str]  # loose files that belong to nobody


def find_submissions(
    paths: Sequence[Path], scratch: Path, assignment: Assignment, one_student: bool = False
) -> FoundSubmissions:
    """Return each student once, with their files or the reason for none. Zips are unpacked into `scratch`.

    With `one_student`, all that a folder or a zip holds is one student's, whatever it looks like.
    """
    reading = Reading(scratch, assignment)
    places = list(places_in(paths, reading, one_student))
    loose = [item for place in places if not place.owner for item in place.items]
    of_sites = site_students([(name, item) for item in loose if (name := site_name_of(item))], reading)
    _check_count(len(of_sites))
    parts = []
    for place in places:
        if place.owner:
            parts.append(_one_student(place.owner, place.items, reading))
        else:
            keys = [name.key for name in map(site_name_of, place.items) if name]
            drafts = [of_sites.pop(key) for key in keys if key in of_sites]
            parts.append(_students_in(place, drafts, reading))
    submissions = sorted((each for part in parts for each in part.submissions), key=lambda each: each.shown_as)
    _check_count(len(submissions))
    shared = sorted(name for part in parts for name in part.shared)
    return FoundSubmissions(submissions, shared, sorted(name for part in parts for name in part.ignored))


def _check_count(students: int) -> None:
    if students > MOST_SUBMISSIONS:
        raise BanditError(f"at most {MOST_SUBMISSIONS:,} students can be marked at once")


def _one_student(folder: Item, items: Sequence[Item], reading: Reading) -> FoundSubmissions:
    own = [item for item in items if item.name not in reading.given]
    imported = {name for outline in reading.outlines(own) for name in outline.imports}
    apart = {stem_of(item) for item in own if may_be_a_hand_in(item)} - imported
    notes = (f"everything in {folder.shown} is taken for one student's work",) if len(apart) > 1 else ()
    draft = Draft(stem_of(folder), folder.shown, own, notes=notes)
    return FoundSubmissions([submission_of(draft, own_files(draft, reading), {}, reading)], [], [])


def _students_in(place: Listing, of_sites: list[list[Draft]], reading: Reading) -> FoundSubmissions:
    """Make a student of each item that is not lent to one, and of each draft from a course site."""
    by_stem: dict[str, list[Item]] = defaultdict(list)  # ann.py and ann.pdf are one student's
    for item in place.items:
        if item.name not in reading.given and not site_name_of(item):
            by_stem[stem_of(item)].append(item)
    groups = [group for group in by_stem.values() if any(_is_a_hand_in(item, reading) for item in group)]
    _check_count(len(groups) // 2)  # so far past the limit that helpers cannot explain it
    others = [item for group in by_stem.values() for item in group]
    check_is_divisible(others)
    modules = [item for item in others if _is_a_helper(item, reading)]
    data = [item for item in others if _is_data(item, reading)]
    lender = _lender_of(modules, data)
    lendable = {item.shown for item in modules + data}
    if place.folder:
        withheld = {item.name.casefold() for item in place.items if item.shown not in lendable}
        lender = _lender_in(place.folder, withheld, reading)

    submissions = []
    lent: set[str] = set()

    def with_what_it_borrows(draft: Draft) -> Submission:
        own = own_files(draft, reading)
        borrowed = _borrowed_files(own, lender, reading)
        lent.update(name.partition("/")[0] for name in borrowed)
        return submission_of(draft, own, borrowed, reading)

    for attempts in of_sites:
        first, *other_attempts = map(with_what_it_borrows, attempts)
        submissions.append(replace(first, other_attempts=tuple(other_attempts)))
    # What may be lent comes last, and last of all if something imports it, so that its users have asked for it by then.
    imported = {name for outline in reading.outlines(modules) for name in outline.imports}
    groups.sort(key=lambda group: (all(item.shown in lendable for item in group), stem_of(group[0]) in imported))
    with_a_row = set()
    for group in groups:
        if not all(item.name in lent or not _is_a_hand_in(item, reading) for item in group):
            submissions.append(with_what_it_borrows(_draft_of(group)))
            with_a_row |= {item.name for item in group}
    rest = [item for item in others if item.name not in with_a_row]
    shared = [item.shown for item in rest if item.name in lent]
    return FoundSubmissions(submissions, shared, [item.shown for item in rest if item.name not in lent])


def _draft_of(group: list[Item]) -> Draft:
    first = min(group, key=lambda item: (item.inside is None, not item.ends_in(*CODE), not may_be_a_hand_in(item)))
    items = [each for item in group for each in ([item] if item.inside is None else item.inside)]
    return Draft(stem_of(first), first.shown, items)


def _is_a_hand_in(item: Item, reading: Reading) -> bool:
    return may_be_a_hand_in(item) or reading.is_code_as_text(item)


def _is_a_helper(item: Item, reading: Reading) -> bool:
    """Tell whether this is a module or a package that surely holds no policy."""
    files = [file for _, file in leaves([item])]
    if not any(file.ends_in(".py") for file in files) or any(file.ends_in(".zip") for file in files):
        return False
    return not any(outline.may_hold_a_policy or outline.is_broken for outline in reading.outlines(files))


def _is_data(item: Item, reading: Reading) -> bool:
    """Tell whether this file, or every file in this folder, is data and not anyone's work."""
    files = [file for _, file in leaves([item])]
    return bool(files) and all(
        file.path and (file.ends_in(".txt") or not may_be_a_hand_in(file)) and not reading.is_code_as_text(file)
        for file in files
    )


# Lending: the modules and data files that lie beside a hand-in, and that its code asks for

# Given the parts of a relative path and whether it is imported, a lender returns the files there, by name.
Lender: TypeAlias = Callable[[tuple[str, ...], bool], dict[str, Item]]

_LIBRARIES = sys.stdlib_module_names | {"bandit_tui", "matplotlib", "numpy", "pandas", "scipy"}


def _borrowed_files(own: dict[str, Item], lender: Lender, reading: Reading) -> dict[str, Item]:
    """Return what a student's code imports or names and does not have itself, and in turn what that asks for."""
    if len(own) > MOST_FILES_OF_A_STUDENT:
        return {}
    names = {part for name in own for part in name.split("/")} | reading.given
    has_itself = {name.removesuffix(".py") for name in names}
    lent: dict[str, Item] = {}
    waiting = list(own.values())
    while waiting and len(lent) <= MOST_FILES_OF_A_STUDENT:
        for outline in reading.outlines([waiting.pop()]):
            for parts, is_imported in _wanted_by(outline):
                if parts[0].removesuffix(".py") not in has_itself:
                    new = {name: file for name, file in lender(parts, is_imported).items() if name not in lent}
                    lent |= new
                    waiting += new.values()
    return lent


def _wanted_by(outline: Outline) -> Iterator[tuple[tuple[str, ...], bool]]:
    for module in sorted(outline.imports - _LIBRARIES):
        yield (f"{module}.py",), True
        yield (module,), True
    for text in sorted(outline.strings):
        path = PureWindowsPath(text)  # which takes both kinds of slash
        if path.parts and text.isprintable() and not path.anchor and not any(map(is_clutter, path.parts)):
            yield path.parts, False


def _lender_of(modules: Iterable[Item], data: Iterable[Item]) -> Lender:
    """Return a lender of these files and folders. A folder is lent whole."""
    by_name = {(item.name, True): item for item in modules} | {(item.name, False): item for item in data}

    def lend(parts: tuple[str, ...], is_imported: bool) -> dict[str, Item]:
        item = by_name.get((parts[0], is_imported))
        return dict(leaves([item])) if item else {}

    return lend


def _lender_in(folder: Path, withheld: set[str], reading: Reading) -> Lender:
    """Return a lender of a folder's modules, packages and data files. It reads only what is asked for."""

    def lend(parts: tuple[str, ...], is_imported: bool) -> dict[str, Item]:
        path = folder.joinpath(*parts)
        if parts[0].casefold() in withheld or not os.path.lexists(path):
            return {}
        if Path(os.path.realpath(path.parent)) != Path(os.path.realpath(folder), *parts[:-1]):
            return {}  # a link is on the way
        if is_imported and read_site_name(parts[0]):
            return {}  # it is a classmate's
        if not is_imported and (os.path.isdir(path) or path.name.lower().endswith(CODE)):  # noqa: PTH112
            return {}
        item = reading.trees.read(path)
        files = dict(leaves([item], "".join(f"{part}/" for part in parts[:-1]))) if item else {}
        if is_imported and not any(file.ends_in(".py") for file in files.values()):
            return {}
        return files

    return lend
