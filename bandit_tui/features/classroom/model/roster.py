"""Reads who is in a class from a course site's CSV, and writes a private link for each of them."""

import re
from collections.abc import Collection, Sequence
from itertools import islice, product
from pathlib import Path

import msgspec

from bandit_tui.core import limits
from bandit_tui.core.errors import FileError, quoted
from bandit_tui.core.text import folded, printable
from bandit_tui.features.classroom.model.record import MOST_SEATS, Seat
from bandit_tui.kit.tables import csv_lines, csv_text
from bandit_tui.storage.files import replace_file, writing_to
from bandit_tui.storage.hand_ins import LINKS_FILE
from bandit_tui.storage.spreadsheet import read_rows

_MOST_MB = 4
_MOST_ROWS = 10 * MOST_SEATS  # a student may have a row for each of their sections
_MOST_HEADINGS_LISTED = 12
# Headings as Canvas, Blackboard, Brightspace and Moodle (also in German and French) write them, the most wanted first.
_IDS = (
    *("id number", "id-nummer", "matrikelnummer", "numéro d'identification", "numéro d'étudiant"),
    *("student id", "student number", "sis user id", "org defined id", "id", "identifier", "identifiant"),
    *("username", "anmeldename", "nom d'utilisateur", "sis login id", "login"),
)
_NAMES = (  # each is the headings of a name's parts
    *product(("first name", "given name"), ("last name", "surname", "family name", "name")),
    *product(("vorname",), ("nachname", "name")),
    *product(("prénom",), ("nom de famille", "nom")),
    *product(("full name", "vollständiger name", "nom complet", "name", "nom", "student", "student name")),
)
_EMAILS = ("email address", "email", "e-mail-adresse", "adresse de courriel")
_EMAIL = re.compile(r"[^@\s]+@[^@\s.]+(\.[^@\s.]+)+")
_WITHOUT_A_LETTER = re.compile(r"[\W\d_]+")
_A_WORD_WITH_A_DIGIT = re.compile(r"(?=.*\d)\S+")
_NOT_STUDENTS = ("points possible", "student, test", "test student")  # rows that Canvas adds


class Enrolled(msgspec.Struct, frozen=True):
    id: str
    name: str
    email: str


def read_roster(path: Path, seated_ids: Collection[str] = ()) -> list[Enrolled]:
    """Return each student of a roster once. A class that has `seated_ids` keeps the column that holds those."""
    sheet = _Sheet(path)
    names = _names_in(sheet)
    if len(set(names.values())) > MOST_SEATS:
        raise FileError(path, f"it lists more than {MOST_SEATS} students, which is all the seats that a host has")
    emails = _emails_in(sheet, names)
    students: dict[str, Enrolled] = {}
    for line, student_id in _ids_in(sheet, emails, seated_ids).items():
        student = Enrolled(student_id, names[line][: limits.MAX_NAME], emails[line])
        if not student.id:
            raise FileError(path, "this student has no id", line)
        if len(student.id) > limits.MAX_NAME:
            raise FileError(path, f"an id may have at most {limits.MAX_NAME} characters", line)
        listed = students.get(student.id, student)
        if listed.name != student.name:
            raise FileError(path, f"two students have the id {quoted(student.id)}", line)
        students[student.id] = listed if listed.email else student
    return list(students.values())


class _Sheet:
    """A roster's headings, and its other rows by their line numbers."""

    def __init__(self, path: Path) -> None:
        rows = list(islice(read_rows(path, "roster", _MOST_MB), _MOST_ROWS + 2))
        if not rows:
            raise FileError(path, "it lists no student")
        self.path = path
        self.headings = [_tidy(heading) for heading in rows[0][1]]
        self.rows = dict(rows[1:])
        self._keys = [_key(heading) for heading in self.headings]
        if len(self.rows) > _MOST_ROWS:
            raise FileError(path, f"it has more than {_MOST_ROWS:,} rows, but a host has {MOST_SEATS} seats")

    def has(self, heading: str) -> bool:
        return _key(heading) in self._keys

    def column(self, heading: str) -> dict[int, str]:
        """Return the cells under a heading, by their line numbers."""
        places = [place for place, key in enumerate(self._keys) if key == _key(heading)]
        if any(row[place] != row[places[0]] for row in self.rows.values() for place in places):
            raise FileError(self.path, f"several columns are headed {quoted(heading)}; rename all but one of them")
        return {line: _tidy(row[places[0]]) for line, row in self.rows.items()}

    def missing(self, what: str, heading: str) -> FileError:
        """Return the error for a column that was not found, which says what to rename."""
        headings = [quoted(heading) for heading in self.headings if heading]
        listed = ", ".join(headings[:_MOST_HEADINGS_LISTED])
        more = " and more" if len(headings) > _MOST_HEADINGS_LISTED else ""
        advice = f"Rename the column of {what} to '{heading}', or add one"
        return FileError(self.path, f"no {what} were found. Its first row has the headings {listed}{more}. {advice}")


def _tidy(cell: str) -> str:
    return printable(" ".join(cell.split()))


def _key(heading: str) -> str:
    """Reduce a heading to its letters and digits, which all its spellings share."""
    return "".join(filter(str.isalnum, folded(heading)))


def _names_in(sheet: _Sheet) -> dict[int, str]:
    """Return each student's name by their line number. Rows that are no student's are left out."""
    headings = next((headings for headings in _NAMES if all(map(sheet.has, headings))), ())
    parts = [sheet.column(heading) for heading in headings]
    names = {line: " ".join(part[line] for part in parts).strip() for line in sheet.rows}
    if not parts or _are_ids([name for name in names.values() if name], headings):
        raise sheet.missing("names", "name")
    other_columns = [sheet.column(heading) for heading in (*_IDS, *_EMAILS) if sheet.has(heading)]
    for line, name in names.items():
        if not name and any(column[line] for column in other_columns):
            raise FileError(sheet.path, "this student has no name", line)
    students = {line: name for line, name in names.items() if name and name.casefold() not in _NOT_STUDENTS}
    if not students:
        raise FileError(sheet.path, "it lists no student")
    return students


def _are_ids(cells: list[str], headings: tuple[str, ...]) -> bool:
    """Tell whether a column holds ids. Under "name", as opposed to "student", such as P1 and P2 are meant as names."""
    an_id = _WITHOUT_A_LETTER if headings == ("name",) else _A_WORD_WITH_A_DIGIT
    return bool(cells) and all(map(an_id.fullmatch, cells))


def _emails_in(sheet: _Sheet, names: dict[int, str]) -> dict[int, str]:
    """Return each student's email, from the column so headed, or else from the one whose cells look like emails."""
    for heading in filter(sheet.has, _EMAILS):
        cells = sheet.column(heading)
        emails = {line: _as_email(cells[line]) for line in names}
        if any(emails.values()):
            return emails
    found: dict[str, dict[int, str]] = {}  # by heading
    half_the_class = len(set(names.values())) / 2
    for place, heading in enumerate(sheet.headings):
        emails = {line: _as_email(sheet.rows[line][place]) for line in names}
        # A column of tutors' addresses, or of remarks, has few different ones.
        if len(set(emails.values()) - {""}) > half_the_class and emails not in found.values():
            found[f"{quoted(heading)} (column {place + 1})"] = emails
    if len(found) > 1:
        listed = " and ".join(islice(found, _MOST_HEADINGS_LISTED))
        raise FileError(sheet.path, f"it has emails under {listed}. Rename the students' own column to 'email'")
    return next(iter(found.values()), dict.fromkeys(names, ""))


def _as_email(cell: str) -> str:
    return _tidy(cell) if _EMAIL.fullmatch(cell.strip()) else ""


def _ids_in(sheet: _Sheet, emails: dict[int, str], seated_ids: Collection[str]) -> dict[int, str]:
    """Return each student's id, from the column with the most seated ids, or else from the first that is full."""
    columns = {}
    for heading in filter(sheet.has, _IDS):
        cells = sheet.column(heading)
        columns[heading] = {line: cells[line].removeprefix("#") for line in emails}  # as Brightspace marks them
    columns["email"] = emails
    used = [ids for ids in columns.values() if any(ids.values())]
    if not used:
        raise sheet.missing("ids", "id")
    kept = max(used, key=lambda ids: sum(each in seated_ids for each in ids.values()))
    if not any(each in seated_ids for each in kept.values()):
        return next((ids for ids in used if all(ids.values())), used[0])
    chosen = {}
    for line, own in kept.items():
        # A guest may have no id in that column. Their other id goes by its heading, so that it is no one else's.
        others = [f"{heading} {ids[line]}" for heading, ids in columns.items() if ids[line]]
        seated = [each for each in (own, *others) if each in seated_ids]
        chosen[line] = next(filter(None, (*seated, own, *others)), "")
    return chosen


def write_links(folder: Path, seats: Sequence[Seat], url: str) -> Path:
    """Write everyone's private link to a file for a mail merge, and return its path."""
    rows = [("id", "name", "email", "link")]
    for seat in seats:
        link = f"{url}#seat={seat.link_key}"
        rows.append((csv_text(seat.student_id), csv_text(seat.name), csv_text(seat.email), link))
    text = "".join(csv_lines(rows))
    path = folder / LINKS_FILE
    with writing_to(path):
        replace_file(path, text.encode("utf-8" if text.isascii() else "utf-8-sig"))  # Excel needs the mark
    return path
