"""A class's marks, whose fields are the keys of their JSON, and how they are filled into a course site's own export.

Canvas and Moodle both take a decimal point and commas between the cells, whatever their language.
"""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import msgspec

from bandit_tui.core.errors import FileError, quoted
from bandit_tui.core.text import counted, first_few, folded
from bandit_tui.features.marking.model.submission import Submission
from bandit_tui.storage.spreadsheet import read_rows

_MOST_MB = 20
_NUMBER = re.compile(r"\s*\d+([.,]\d+)?\s*")
_CANVAS_ASSIGNMENT = re.compile(r"(?P<title>.+) \(\d+\)")
_CANVAS_TOTAL = re.compile(r"(Current|Final|Override) (Score|Points|Grade)")  # Canvas imports no such column
_EXCUSED = "EX"
_MOODLE_IDENTIFIER = re.compile(r"\D+(?P<number>\d+)\s*")  # "Participant 501", in any language
_MOODLE_GRADE = ("grade", "bewertung")


class TaskMark(msgspec.Struct, frozen=True):
    name: str
    points: float | None  # all of them if it passed, 0 if it failed, and None if it is undecided
    out_of: float
    reason: str
    feedback: tuple[str, ...] = ()  # lines that explain the reason


class StudentMarks(msgspec.Struct, frozen=True):
    student: str
    id: str | None  # on the course site
    file: str
    points: float | None  # None while any task is undecided
    tasks: tuple[TaskMark, ...]
    notes: tuple[str, ...]


class Gradebook(msgspec.Struct, frozen=True):
    """The marks of a class."""

    title: str
    seed: int
    out_of: float
    students: list[StudentMarks]


class SiteGradebook(msgspec.Struct, frozen=True):
    """Canvas's gradebook or Moodle's grading worksheet, and the place in it of each student's mark."""

    site: Literal["Canvas", "Moodle"]
    rows: list[list[str]]  # with the headings first
    column: int
    row_by_id: dict[str, int]
    out_of: float | None

    def row_of(self, submission: Submission) -> int | None:
        row = self.row_by_id.get(submission.id or "") if submission.site == self.site else None
        if row is None or self.site == "Canvas":
            return row
        # A Moodle folder may have the number of a group, which some stranger has too. So the name must fit as well.
        name = _letters(submission.student)
        cells = [_letters(cell) for cell in self.rows[row][: self.column]]
        is_anonymous = cells[0] == name + (submission.id or "")
        return row if is_anonymous or any(cell and name.endswith(cell) for cell in cells) else None

    def filled_in(self, book: Gradebook, submissions: Sequence[Submission]) -> tuple[list[list[str]], list[str]]:
        """Return the rows with every decided mark in its cell, and what the lecturer should know before the import."""
        rows = [list(row) for row in self.rows]
        places = [self.row_of(submission) for submission in submissions]
        claims = Counter(places)
        unplaced, excused, replaced = [], [], []
        for marks, place in zip(book.students, places, strict=True):
            if place is None or claims[place] > 1:
                unplaced.append(f"{marks.student} ({'undecided' if marks.points is None else f'{marks.points:g}'})")
            elif rows[place][self.column].upper() == _EXCUSED:
                excused.append(marks.student)
            elif marks.points is not None:
                if _number_in(rows[place][self.column]) not in (None, marks.points):
                    replaced.append(marks.student)
                rows[place][self.column] = f"{marks.points:.10g}"
        lists = {"Left out, with no row of their own in the export": unplaced, "Left as excused": excused}
        remarks = [f"The marks are in the column {quoted(rows[0][self.column])}."]
        remarks += [f"{heading}: {', '.join(names)}." for heading, names in lists.items() if names]
        if replaced:
            remarks.append(f"The import will replace {counted(len(replaced), 'earlier mark')}: {first_few(replaced)}.")
        if self.out_of not in (None, book.out_of):
            remarks.append(
                f"The marks are out of {book.out_of:g}, but {self.site} has this assignment out of {self.out_of:g}. "
                "They were not scaled."
            )
        return rows, remarks


def read_site_gradebook(path: Path, title: str) -> SiteGradebook:
    """Read an export. Among several of Canvas's assignments, the one with this title gets the marks."""
    rows = [row for _, row in read_rows(path, "gradebook", _MOST_MB)]
    if len(rows) > 1 and {"ID", "Section"} <= set(rows[0]) and rows[0][0] in ("Student", "LastName"):
        return _of_canvas(path, rows, title)
    identifiers = [_MOODLE_IDENTIFIER.fullmatch(row[0]) for row in rows[1:]]
    if identifiers and all(identifiers):
        numbers = [found["number"] for found in identifiers if found]
        return _of_moodle(path, rows, {number: row for row, number in enumerate(numbers, 1)})
    raise FileError(
        path,
        "this is neither Canvas's gradebook (Grades, Export) nor Moodle's grading worksheet (in the assignment, "
        "Download grading worksheet). Give it as the site wrote it, with the headings in its first line",
    )


def _of_canvas(path: Path, rows: list[list[str]], title: str) -> SiteGradebook:
    """Keep only the students and one assignment: Canvas would set the other marks back to those of the export."""
    headings = rows[0]
    about_students = headings.index("Section") + 1
    titles = {
        column: found["title"]
        for column, heading in enumerate(headings)
        if (found := _CANVAS_ASSIGNMENT.fullmatch(heading)) and not _CANVAS_TOTAL.search(heading)
    }
    columns = [column for column in titles if folded(title) in (folded(titles[column]), folded(headings[column]))]
    if len(columns or titles) != 1:
        found_titles = first_few([headings[column] for column in columns or titles]) or "none"
        raise FileError(
            path,
            f"it cannot be told which of its assignments is {quoted(title)}. Give your assignment the title of one "
            f"of them. It has {found_titles}",
        )
    (column,) = columns or titles
    kept = [[*row[:about_students], row[column]] for row in rows]
    ids = {row[headings.index("ID")].strip(): number for number, row in enumerate(rows) if number}
    out_of = next((_number_in(row[-1]) for row in kept if row[0].strip() == "Points Possible"), None)
    return SiteGradebook("Canvas", kept, about_students, ids, out_of)


def _of_moodle(path: Path, rows: list[list[str]], row_by_id: dict[str, int]) -> SiteGradebook:
    """Find the grades by their heading, or in another language as the numbers left of the same maximum in each row."""
    headings, *students = rows
    columns = [set(cells) for cells in zip(*students, strict=True)]
    maximums = [_number_in(*cells) if len(cells) == 1 else None for cells in columns] + [None, None]
    named = [column for column, heading in enumerate(headings) if folded(heading) in _MOODLE_GRADE]
    shaped = [
        column
        for column, cells in enumerate(columns)
        if maximums[column + 1] and not maximums[column + 2] and all(map(_NUMBER.fullmatch, cells - {""}))
    ]
    if len(named or shaped) != 1:
        raise FileError(path, "its column of grades cannot be told. The assignment must be graded in points")
    (column,) = named or shaped
    if any("\n" in cell for cell in students[0][column + 1 : column + 2]):
        raise FileError(path, "this assignment is graded on a scale, so Moodle would take no points for it")
    return SiteGradebook("Moodle", rows, column, row_by_id, maximums[column + 1])


def _number_in(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def _letters(name: str) -> str:
    """Reduce a name to what is left of it in any file name."""
    return "".join(filter(str.isalnum, folded(name)))
