"""Makes one student of all the files that a course site named after them, and restores the files' own names."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import PureWindowsPath
from typing import TypeAlias

from msgspec.structs import replace

from bandit_tui.core.text import printable
from bandit_tui.features.marking.model.file_tree import CODE, Item, leaves
from bandit_tui.features.marking.model.submission import Draft, Reading
from bandit_tui.storage.course_sites import Receipt, SiteName, read_receipt, read_site_name, without_repeat_number
from bandit_tui.storage.files import is_clutter

Named: TypeAlias = tuple[SiteName, Item]

_LONGEST_RECEIPT = 100_000  # characters


def site_name_of(item: Item) -> SiteName | None:
    """Return what a course site says in an item's name. Canvas makes no folders."""
    found = read_site_name(item.name)
    if found and found.site == "Canvas" and item.inside is not None:
        return None
    return found


def site_students(named: Sequence[Named], reading: Reading) -> dict[str, Draft]:
    """Return each student by their key, with the files of their latest attempt."""
    students: dict[str, list[Named]] = defaultdict(list)
    for name, item in named:
        students[name.key].append((name, item))
    return {key: _student(each, reading) for key, each in students.items()}


def _student(named: list[Named], reading: Reading) -> Draft:
    last, last_item = max(named, key=lambda each: (each[0].order, each[0].attempt))
    latest = [(name, item) for name, item in named if name.attempt == last.attempt]
    notes = _about_attempts(named, last)
    if last.is_late:
        notes.append("Canvas marked it as late")
    receipt = next((_receipt_in(item) for name, item in latest if _is_a_receipt(name, item)), Receipt())
    items: list[Item] = []
    for name, item in sorted(latest, key=lambda each: each[0].order, reverse=True):
        if item.inside is not None:
            items += item.inside
        elif not _is_a_receipt(name, item) and not is_clutter(name.original):
            items.append(_with_own_name(item, name, receipt))
    if last.site == "Canvas":
        items, repeats = _without_repeats(items, reading)
        notes += repeats
    shown_as = last_item.shown
    if last_item.inside is None:
        shown_as = shown_as.removesuffix(printable(last_item.name)) + last.prefix
    return Draft(receipt.student or last.student, shown_as, items, receipt.id or last.id, tuple(notes))


def _about_attempts(named: list[Named], last: SiteName) -> list[str]:
    attempts = {name.attempt for name, _ in named}
    if len(attempts) == 1:
        return []
    if not all(name.order for name, _ in named):
        return [f"the dates of the {len(attempts)} attempts cannot all be read; that of {last.attempt} counts"]
    notes = [f"the latest of {len(attempts)} attempts counts ({last.attempt})"]
    with_code = {name.attempt for name, item in named for _, file in leaves([item]) if file.ends_in(*CODE, ".zip")}
    if with_code and last.attempt not in with_code:
        notes.append("only an earlier attempt holds code")
    return notes


def _is_a_receipt(name: SiteName, item: Item) -> bool:
    return name.site == "Blackboard" and not name.original and item.ends_in(".txt")


def _receipt_in(file: Item) -> Receipt:
    if file.path is None:
        return Receipt()
    try:
        with file.path.open(encoding="utf-8-sig", errors="replace") as text:
            return read_receipt(text.read(_LONGEST_RECEIPT))
    except OSError:
        return Receipt()


def _with_own_name(file: Item, name: SiteName, receipt: Receipt) -> Item:
    """Restore a file's name. A receipt's is taken only if it is a plain name for the same kind of file."""
    stated = PureWindowsPath(receipt.originals.get(file.name, ""))
    is_plain = stated.name and not is_clutter(stated.name) and len(stated.name) <= len(file.name)
    if is_plain and stated.suffix == PureWindowsPath(file.name).suffix:
        return replace(file, name=stated.name)
    return replace(file, name=name.original or file.name)


def _without_repeats(newest_first: list[Item], reading: Reading) -> tuple[list[Item], list[str]]:
    """Take off the number that Canvas adds to a name that it has seen before, as in policy-1.py."""
    groups: dict[str, list[Item]] = defaultdict(list)
    for file in newest_first:
        groups[without_repeat_number(file.name)].append(file)
    files = []
    notes = []
    for name, (newest, *older) in groups.items():
        if not newest.ends_in(*CODE, ".zip"):  # the number may be the student's own, so both names are kept
            files += [replace(newest, name=name), newest, *older]
        elif all(_is_a_version_of(newest, each, reading) for each in older):
            files.append(replace(newest, name=name))
            if older:
                notes.append(f"the latest of {len(older) + 1} uploads of {name} counts")
            elif newest.name != name:
                notes.append(f"{newest.name} is taken for a later upload of {name}")
        else:
            files += [newest, *older]
    return files, notes


def _is_a_version_of(newer: Item, older: Item, reading: Reading) -> bool:
    """Tell two uploads of policy.py from task-1.py and task-2.py, which hold different classes."""
    if newer.ends_in(".zip") or older.name == without_repeat_number(older.name):
        return True
    first, second = reading.outline(newer), reading.outline(older)
    return first.is_broken or second.is_broken or first.classes == second.classes
