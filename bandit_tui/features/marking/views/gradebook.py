"""A class's marks: for print, for a spreadsheet, for Gradescope, and as a file for each student."""

import re
from collections.abc import Iterator, Sequence

from bandit_tui.features.marking.model.marks import Gradebook
from bandit_tui.features.marking.words import student_feedback, task_feedback
from bandit_tui.kit.layout import at_most, indent, table, wrap
from bandit_tui.kit.tables import csv_text
from bandit_tui.kit.text import Line, Span, Text, bold, dim, line

_WIDEST_NAME = 30
_LONGEST_FILE_NAME = 50  # characters, of up to four bytes each


def gradebook_text(book: Gradebook, width: int) -> list[Line]:
    """Draw the points and then the reason for each that was lost. A lone student gets their whole feedback."""
    if len(book.students) == 1:
        return [line(text) for text in student_feedback(book, book.students[0])]
    headings = ("student", "id", *(task.name for task in book.students[0].tasks), f"of {book.out_of:g}")
    rows: list[list[Text]] = [[dim(heading) for heading in headings]]
    remarks: list[Line] = []
    for marks in book.students:
        points = (f"{task.points:g}" for task in marks.tasks)
        rows.append([at_most(marks.student, _WIDEST_NAME), marks.id or "", *points, bold(f"{marks.points:g}")])
        said = [*marks.notes, *(f"{task.name}: {task.reason}" for task in marks.tasks if not task.points)]
        if said:
            remarks += [[], [Span(marks.student, "warn")]]
            remarks += [row for text in said for row in indent(wrap(text, width - 2), 2)]
    return [[bold(book.title)], *table(rows, "<<" + ">" * (len(headings) - 2)), *remarks]


def gradebook_rows(book: Gradebook) -> Iterator[Sequence[object]]:
    task_names = (csv_text(task.name) for task in book.students[0].tasks)
    yield "student", "id", *task_names, "points", "file", "remark"
    for marks in book.students:
        remarks = [*marks.notes, *(f"{task.name}: {task.reason}" for task in marks.tasks)]
        points = (task.points for task in marks.tasks)
        who = csv_text(marks.student), csv_text(marks.id or "")
        yield *who, *points, marks.points, csv_text(marks.file), csv_text(" | ".join(remarks))


def gradescope_results(book: Gradebook) -> dict[str, object]:
    """Return the results.json of a Gradescope autograder, for the only student."""
    (marks,) = book.students
    tests = [
        {
            "name": task.name,
            "score": task.points,
            "max_score": task.out_of,
            "status": "passed" if task.points else "failed",
            "output": "\n".join(task_feedback(task)),
        }
        for task in marks.tasks
    ]
    formats = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
    return {"score": marks.points, "output": "\n".join(marks.notes), **formats, "tests": tests}


def feedback_files(book: Gradebook) -> dict[str, str]:
    """Return each student's feedback, by a file name that every system allows and that no other student has."""
    files: dict[str, str] = {}
    for number, marks in enumerate(book.students, 1):
        name = re.sub(r"\W+", "_", f"{marks.student} {marks.id or ''}").strip("_")[:_LONGEST_FILE_NAME]
        files[f"{number:03}-{name}.txt"] = "\n".join(student_feedback(book, marks)) + "\n"
    return files
