"""Tells whose the files are: by the names that a course site gave them, or else by how the folders are laid out."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from pathlib import Path, PureWindowsPath
from typing import TypeAlias

import msgspec
from msgspec.structs import replace

from bandit_tui.core.errors import FileError
from bandit_tui.core.text import printable
from bandit_tui.features.marking.model.submission import OTHER_ARCHIVES, Draft, Reading, undividable
from bandit_tui.storage.archive import open_zip
from bandit_tui.storage.files import is_clutter
from bandit_tui.storage.hand_ins import (
    CODE,
    Item,
    Receipt,
    SiteName,
    leaves,
    read_receipt,
    read_site_name,
    without_repeat_number,
)

_MOST_WRAPPERS = 8
_MOST_FILES_BESIDE_ONE_POLICY = 200
_MOST_ENDS_COMPARED = 10
_FILES_PER_PAIR = 8  # a few such pairs in a large class are only names, as in wang_li and zhang_li
_ARCHIVES = (".zip", *OTHER_ARCHIVES)
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".tex", ".md", ".html", ".txt", ".pptx")
_OTHER_CODE = (".pyc", ".pyw", ".r", ".rmd", ".m", ".jl", ".java", ".c", ".cpp", ".js")
_OF_NOBODY = re.compile(r"(readme|license|requirements|index)(\.(md|txt|html|pdf))?", re.IGNORECASE)
_ENDING = re.compile(r"(?<=.)(\.tar|\.py|\.ipynb)?\.\w+$", re.IGNORECASE)
# A file of such a name is called after the work, so it is its folder that is called after the student.
_NAME_OF_WORK = re.compile(
    r"(my_?)?(policy|policies|solution|submission|agents?|bandits?|main|run|src|ucb|thompson|hw|homework|lab|assignment)"
    r"[_-]?\d?",
    re.IGNORECASE,
)
_BESIDE_ONES_OWN_WORK = ("tests", "template", "starter")


class Listing(msgspec.Struct, frozen=True):
    """Files and folders that lie side by side."""

    items: Sequence[Item]
    owner: Item | None = None  # their folder or zip, if they are all one student's
    folder: Path | None = None  # where they lie, if the lecturer typed them one by one


def stem_of(item: Item) -> str:
    """Return a folder's name, or a file's without an ending such as .py or .tar.gz."""
    return item.name if item.inside is not None else _ENDING.sub("", item.name)


def may_be_a_hand_in(item: Item) -> bool:
    """Tell whether a loose item is of a kind that a student hands in, unlike data or a README."""
    if item.inside is not None:
        return True
    if _OF_NOBODY.fullmatch(item.name):
        return False
    return item.problem is not None or item.ends_in(*CODE, *_OTHER_CODE, *_DOCUMENTS, *_ARCHIVES)


def places_in(paths: Sequence[Path], reading: Reading, one_student: bool = False) -> Iterator[Listing]:
    """Yield what each folder or zip holds, and then the files that were typed, folder by folder."""
    typed: dict[Path, list[Item]] = defaultdict(list)
    for path in {os.path.realpath(path): path for path in paths}.values():
        if not os.path.lexists(path):
            raise FileError(path, "no such file or folder")
        item = reading.trees.read(path, is_typed=True)
        if item is None:
            continue
        item = replace(item, name=Path(os.path.abspath(path)).name)  # noqa: PTH100 (it names "." and keeps links)
        try:
            inside = None if site_name_of(item) else _contents(item, reading)
        except FileError as error:
            inside = None
            item = Item(item.name, item.shown, problem=error.reason)
        if item.problem and len(paths) == 1:
            raise FileError(printable(str(path)), item.problem)
        if inside is None:
            typed[path.parent].append(item)
        elif one_student:
            yield Listing(inside, owner=item)
        else:
            yield _below_wrappers(item, inside, reading)
    for folder, items in typed.items():
        yield Listing(items, folder=folder)


def _contents(item: Item, reading: Reading) -> Sequence[Item] | None:
    if item.path and item.ends_in(".zip"):
        return reading.trees.unpack(item.path, item.shown, is_one_student=False)
    return item.inside


def _below_wrappers(folder: Item, items: Sequence[Item], reading: Reading) -> Listing:
    """Go down through the folders and zips that only wrap the students, as in a zip of a folder."""
    beside: list[Item] = []
    for _ in range(_MOST_WRAPPERS):
        kept = [item for item in items if may_be_a_hand_in(item) and item.name not in reading.given]
        if len(kept) != 1 or site_name_of(kept[0]):
            break
        try:
            inside = _contents(kept[0], reading)
        except FileError:
            break
        if inside is None or not _has_several_hand_ins(inside):
            break
        beside += [item for item in items if item is not kept[0]]
        folder, items = kept[0], inside
    if _is_one_students(items, reading):
        return Listing([*items, *beside], owner=folder)
    return Listing([each for item in [*items, *beside] for each in _ungrouped(item)])


def _has_several_hand_ins(items: Sequence[Item]) -> bool:
    """Tell whether a lone folder may hold a class: one with a single file, or with no code, is just a student."""
    files = [file for _, file in leaves(items) if may_be_a_hand_in(file)]
    if any(map(site_name_of, items)) or any(file.ends_in(".zip") for file in files):
        return True
    return len(files) > 1 and any(file.ends_in(*CODE) for file in files)


def _is_one_students(items: Sequence[Item], reading: Reading) -> bool:
    """Tell whether these files and folders are the parts of one project, and nothing looks like another's work."""
    if len(items) > _MOST_FILES_BESIDE_ONE_POLICY:
        return False
    if any(item.ends_in(*_ARCHIVES) or (site_name_of(item) and reading.outlines([item])) for item in items):
        return False
    holders = [item for item in items if item.name not in reading.given and _may_hold_a_policy(item, reading)]
    for main in items:
        if _NAME_OF_WORK.fullmatch(stem_of(main)) and (outlines := reading.outlines([main])):
            its_own = {stem_of(main)}.union(*(outline.imports for outline in outlines))
            beside = {stem_of(item) for item in holders} - its_own
            if len(beside) < len(holders) and beside <= {f"test_{stem_of(main)}", *_BESIDE_ONES_OWN_WORK}:
                return True
    return _share_out_the_tasks(holders, reading)


def _share_out_the_tasks(holders: list[Item], reading: Reading) -> bool:
    """Tell whether several files have classes that the tasks name, and no two of them have the same one."""
    defined = [reading.outline(item).defined for item in holders if item.inside is None]
    with_a_task = [names for names in defined if names & reading.class_names]
    none_twice = all(sum(name in names for names in defined) <= 1 for name in reading.class_names)
    return none_twice and len(with_a_task) > 1 and len(defined) == len(holders)


def check_is_divisible(loose: Sequence[Item]) -> None:
    """Refuse loose files such as ann_ucb.py, ann_helper.py, bo_ucb.py and bo_helper.py, where a file is no student."""
    code = [item for item in loose if item.ends_in(*CODE)]
    starts_by_end: dict[str, dict[str, Item]] = defaultdict(dict)
    for item in code:
        stem = stem_of(item)
        for gap in re.finditer(r"[\W_]+", stem):
            starts_by_end[stem[gap.end() :]][stem[: gap.start()]] = item
    commonest = sorted(starts_by_end.values(), key=len, reverse=True)[:_MOST_ENDS_COMPARED]
    for one, other in combinations(commonest, 2):
        shared = sorted(one.keys() & other.keys())
        if len(shared) > 1 and _FILES_PER_PAIR * len(shared) >= len(code):
            raise undividable([files[start] for start in shared for files in (one, other)])


def _may_hold_a_policy(item: Item, reading: Reading) -> bool:
    outlines = (reading.outline(file) for _, file in leaves([item]) if file.ends_in(*CODE))
    return any(each.may_hold_a_policy for each in outlines) or reading.is_code_as_text(item)


def _ungrouped(item: Item) -> list[Item]:
    """Return the students in a folder that holds a course site's download, such as Monday's, or else the item."""
    if item.inside is None or site_name_of(item):
        return [item]
    inside = [each for child in item.inside for each in _ungrouped(child)]
    names = [site_name_of(each) for each in inside if may_be_a_hand_in(each)]
    students = {name.key for name in names if name}
    # A student's own run_1_2_plot.pdf looks like a name from Canvas, and a dated log like one from Blackboard.
    is_certain = any(name.site in ("Moodle", "Brightspace") for name in names if name) or all(names)
    if students and is_certain and any(file.ends_in(*CODE, *_ARCHIVES) for _, file in leaves(inside)):
        return inside
    return [item]


# One student from all the files that a course site named after them, with the files' own names restored

Named: TypeAlias = tuple[SiteName, Item]

_LONGEST_RECEIPT = 100_000  # characters


def site_name_of(item: Item) -> SiteName | None:
    """Return what a course site says in an item's name. Canvas makes no folders."""
    found = read_site_name(item.name)
    if found and found.site == "Canvas" and item.inside is not None:
        return None
    return found


def site_students(named: Sequence[Named], reading: Reading) -> dict[str, list[Draft]]:
    """Return each student by their key, with the attempt that counts, or with each that may count."""
    # Names such as hw_2_1001_policy.py and ml_hw_ann_2026-10-01-09-00-00_policy.py only look like a site's.
    policies = [(name, item) for name, item in named if _may_hold_a_policy(item, reading)]
    uploads = {name.order for name, _ in policies if name.site == "Canvas"}
    has_one_name = len({name.student for name, _ in named}) == 1
    if (has_one_name and len(uploads) > 1) or len({name.word for name, _ in policies if name.word}) > 1:
        raise undividable([item for _, item in policies])
    attempts: dict[str, dict[str, list[Named]]] = defaultdict(lambda: defaultdict(list))
    for name, item in named:
        attempts[name.key][name.attempt].append((name, item))
    return {key: _attempts_that_count(list(each.values()), reading) for key, each in attempts.items()}


def _attempts_that_count(attempts: list[list[Named]], reading: Reading) -> list[Draft]:
    """Return the latest attempt that holds code, or all that do if their order cannot be read."""
    if len(attempts) == 1:
        return [_draft(attempts[0], [])]
    attempts.sort(key=lambda files: files[0][0].order)
    with_code = [
        files for files in attempts if any(_may_hold_code(file, reading) for _, file in leaves(dict(files).values()))
    ] or attempts[-1:]
    if len(with_code) > 1 and not all(files[0][0].order for files in with_code):
        note = f"the order of its {len(with_code)} attempts with code cannot be read, so each of them was played"
        return [_draft(files, [note]) for files in with_code]
    latest, _ = with_code[-1][0]
    which = "the latest" if len(with_code) == len(attempts) else "the latest with code"
    return [_draft(with_code[-1], [f"of {len(attempts)} attempts, {which} counts ({latest.attempt})"])]


def _may_hold_code(file: Item, reading: Reading) -> bool:
    """Tell whether a file is code, a zip that holds some, or anything that cannot be looked into."""
    if file.path and file.ends_in(".zip"):
        with suppress(FileError), open_zip(file.path) as members:
            return any(member.path.suffix.lower() in (*CODE, *_ARCHIVES) for member in members)
    return file.path is None or file.ends_in(*CODE, *_ARCHIVES) or reading.is_code_as_text(file)


def _draft(attempt: list[Named], notes: list[str]) -> Draft:
    """Put the files of one attempt together."""
    last, last_item = max(attempt, key=lambda each: each[0].order)
    if last.is_late:
        notes.append("Canvas marked it as late")
    receipt = next((_receipt_in(item) for name, item in attempt if _is_a_receipt(name, item)), Receipt())
    items: list[Item] = []
    for name, item in sorted(attempt, key=lambda each: each[0].order, reverse=True):
        if item.inside is not None:
            items += item.inside
        elif not _is_a_receipt(name, item) and not is_clutter(name.original):
            items.append(_with_own_name(item, name, receipt))
    if last.site == "Canvas":
        # It calls a second upload of policy.py policy-1.py. The number may be the student's own, so that name stays.
        newest = {without_repeat_number(file.name): file for file in reversed(items)}
        renamed = {name: file for name, file in newest.items() if name != file.name}
        notes += [f"{file.name} is taken for the latest upload of {name}" for name, file in renamed.items()]
        items = [file for file in items if file.name not in renamed]
        items += [replace(file, name=name) for name, file in renamed.items()]
    shown_as = last_item.shown
    if last_item.inside is None:
        shown_as = shown_as.removesuffix(printable(last_item.name)) + last.prefix
    return Draft(receipt.student or last.student, shown_as, items, receipt.id or last.id, last.site, tuple(notes))


def _is_a_receipt(name: SiteName, item: Item) -> bool:
    return name.site == "Blackboard" and not name.original and item.ends_in(".txt")


def _receipt_in(file: Item) -> Receipt:
    if file.path:
        with suppress(OSError), file.path.open(encoding="utf-8-sig", errors="replace") as text:
            return read_receipt(text.read(_LONGEST_RECEIPT))
    return Receipt()


def _with_own_name(file: Item, name: SiteName, receipt: Receipt) -> Item:
    """Restore a file's name. A receipt's is taken only if it is a plain name for the same kind of file."""
    stated = PureWindowsPath(receipt.originals.get(file.name, ""))
    is_plain = stated.name and not is_clutter(stated.name) and len(stated.name) <= len(file.name)
    if is_plain and stated.suffix == PureWindowsPath(file.name).suffix:
        return replace(file, name=stated.name)
    return replace(file, name=name.original or file.name)
