"""A gradebook and a tournament, for print and for files."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from bandit_tui.core.settings import Settings
from bandit_tui.core.text import counted
from bandit_tui.features.marking.model.gradebook import Gradebook, StudentMarks, TaskMark
from bandit_tui.features.marking.model.tournament import CLEAR_DIFFERENCE, Entrant, RankedPolicy, Tournament
from bandit_tui.features.marking.words import student_feedback, task_feedback, total
from bandit_tui.features.simulate.words import SCORE_GLOSS, with_error
from bandit_tui.kit.captions import machines_sentence, runs_sentence
from bandit_tui.kit.figure import Entry, Figure
from bandit_tui.kit.layout import at_most, indent, paragraphs, table, wrap
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.tables import csv_text, short_paths
from bandit_tui.kit.text import Line, Span, Text, bold, dim, line

_WIDEST_NAME = 30
_LONGEST_FILE_NAME = 50  # characters, of up to four bytes each
_NOT_APART = "≈"
_ADDED_BY_MOODLE = re.compile(r"_\d+_assignsubmission_file_?$")
_COLUMNS = ("rank", "file", "policy", "pseudo_regret", "standard_error", "apart_from_next", "seed", "runs", "remark")


def gradebook_text(book: Gradebook, width: int) -> list[Line]:
    """Draw the points, the reason for each that was lost, and what is undecided. A lone student gets their feedback."""
    if len(book.students) == 1:
        return [line(text) for text in student_feedback(book, book.students[0])]
    headings = ("student", "id", *(task.name for task in book.students[0].tasks), f"of {book.out_of:g}")
    rows: list[list[Text]] = [[dim(heading) for heading in headings]]
    remarks: list[Line] = []
    for marks in book.students:
        points = (_cell(task.points) for task in marks.tasks)
        rows.append([at_most(marks.student, _WIDEST_NAME), marks.id or "", *points, bold(_cell(marks.points))])
        if said := [*marks.notes, *_reasons([task for task in marks.tasks if task.points == 0])]:
            remarks += _about(marks, said, width)
    points_table = table(rows, "<<" + ">" * (len(headings) - 2))
    return [[bold(book.title)], *points_table, *remarks, *to_look_at(book, width)]


def to_look_at(book: Gradebook, width: int) -> list[Line]:
    """List the tasks that are undecided, student by student, with the reasons."""
    undecided = [marks for marks in book.students if marks.points is None]
    if not undecided:
        return []
    how_many = f"{len(undecided):,} of {counted(len(book.students), 'student')}"
    heading = f"Undecided, for you to look at: {how_many}"
    lines = [[], *wrap(bold(heading), width)]
    for marks in undecided:
        lines += _about(marks, _reasons([task for task in marks.tasks if task.points is None]), width)
    return lines


def _cell(points: float | None) -> str:
    return "" if points is None else f"{points:g}"


def _reasons(tasks: list[TaskMark]) -> list[str]:
    """Give each reason once, after the names of the tasks that it holds for."""
    reasons = dict.fromkeys(task.reason for task in tasks)
    return [f"{', '.join(task.name for task in tasks if task.reason == reason)}: {reason}" for reason in reasons]


def _about(marks: StudentMarks, said: list[str], width: int) -> list[Line]:
    return [[], [Span(marks.student, "warn")], *(row for text in said for row in indent(wrap(text, width - 2), 2))]


def gradebook_rows(book: Gradebook) -> Iterator[Sequence[object]]:
    task_names = (csv_text(task.name) for task in book.students[0].tasks)
    yield "student", "id", *task_names, "points", "file", "remark"
    for marks in book.students:
        remarks = [*marks.notes, *(f"{task.name}: {task.reason}" for task in marks.tasks)]
        points = (task.points for task in marks.tasks)
        who = csv_text(marks.student), csv_text(marks.id or "")
        yield *who, *points, marks.points, csv_text(marks.file), csv_text(" | ".join(remarks))


def gradescope_results(book: Gradebook) -> dict[str, object]:
    """Return the results.json of a Gradescope autograder, for the only student.

    Gradescope has no undecided and needs a total. So such a task gets no score, and the total says that it is open.
    """
    (marks,) = book.students
    tests = []
    for task in marks.tasks:
        test: dict[str, object] = {"name": task.name, "output": "\n".join(task_feedback(task))}
        if task.points is None:
            test["name"] = f"{task.name} (undecided)"
        else:
            test |= {"score": task.points, "max_score": task.out_of, "status": "passed" if task.points else "failed"}
        tests.append(test)
    score = sum(task.points or 0 for task in marks.tasks)
    formats = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
    return {"score": score, "output": "\n".join([total(marks, book.out_of), *marks.notes]), **formats, "tests": tests}


def feedback_files(book: Gradebook) -> dict[str, str]:
    """Return each student's feedback, by a file name that every system allows and that no other student has."""
    files: dict[str, str] = {}
    for number, marks in enumerate(book.students, 1):
        name = re.sub(r"\W+", "_", f"{marks.student} {marks.id or ''}").strip("_")[:_LONGEST_FILE_NAME]
        files[f"{number:03}-{name}.txt"] = "\n".join(student_feedback(book, marks)) + "\n"
    return files


def tournament_text(found: Tournament, settings: Settings, width: int) -> list[Line]:
    names = _names(found)
    notation = Notation.of(settings)
    rows: list[list[Text]] = [[dim(heading) for heading in ("rank", "file", "policy", "pseudo-regret ± s.e.", "")]]
    for row in found.in_order:
        score = with_error(row.pseudo_regret, row.standard_error, notation)
        tie = _NOT_APART if row.apart_from_next is False else ""
        if isinstance(row, Entrant):
            rows.append([str(row.rank), names[row.file], row.policy, bold(score), tie])
        else:
            rows.append(["", Span("baseline", "rival"), Span(row.policy, "rival"), score, tie])
    remarks = [dim(SCORE_GLOSS)]
    if any(row.apart_from_next is False for row in found.in_order):
        rule = f"seed by seed, the two differ by at most {CLEAR_DIFFERENCE} standard errors. More --runs may part them"
        remarks.append(dim(f"{_NOT_APART} marks a row that cannot be told apart from the next: {rule}."))
    return [
        *wrap(f"{machines_sentence(settings)} {runs_sentence(settings, found.runs)}", width),
        [],
        *table(rows, "><<><"),
        [],
        *paragraphs(remarks, width),
        *_remarks("Notes", [(names[row.file], note) for row in found.entries for note in row.notes], "warn", width),
        *_remarks("Failed", [(names[row.file], row.reason) for row in found.failed], "bad", width),
        *_remarks("Undecided", [(names[row.file], row.reason) for row in found.undecided], "warn", width),
    ]


def _remarks(heading: str, remarks: list[tuple[str, str]], style: str, width: int) -> list[Line]:
    lines: list[Line] = [[], [bold(heading)]] if remarks else []
    for name, remark in remarks:
        lines += [line(Span(name, style)), *indent(wrap(remark, width - 2), 2)]
    return lines


def _labels(found: Tournament) -> dict[str, str]:
    """Label each entry by its folder or file, without what Moodle adds, unless two labels would then be the same."""
    names = _names(found)
    labels = {file: _ADDED_BY_MOODLE.sub("", PurePath(name).parts[0]) for file, name in names.items()}
    return labels if len(set(labels.values())) == len(labels) else names


def tournament_figure(found: Tournament) -> Figure:
    names = _labels(found)

    def entry(row: RankedPolicy) -> Entry:
        error = row.standard_error or 0
        if isinstance(row, Entrant):
            return Entry(names[row.file], row.pseudo_regret, error)
        return Entry(row.policy, row.pseudo_regret, error, is_baseline=True)

    entries = [entry(row) for row in found.in_order]
    return Figure.ranking("The tournament: lower is better", "mean pseudo-regret ± its standard error", entries)


def tournament_rows(found: Tournament) -> Iterator[Sequence[object]]:
    """Yield the CSV rows. A baseline has no rank or file, and an unranked entry has only its file and the reason."""
    yield _COLUMNS
    for row in found.in_order:
        scores = (csv_text(row.policy), row.pseudo_regret, row.standard_error, row.apart_from_next)
        if isinstance(row, Entrant):
            yield row.rank, csv_text(row.file), *scores, found.seed, found.runs, csv_text(" | ".join(row.notes))
        else:
            yield None, None, *scores, found.seed, found.runs, "baseline"
    for unranked in found.failed + found.undecided:
        remark = f"Undecided: {unranked.reason}" if unranked in found.undecided else unranked.reason
        yield None, csv_text(unranked.file), None, None, None, None, found.seed, found.runs, csv_text(remark)


def _names(found: Tournament) -> dict[str, str]:
    return short_paths([row.file for row in found.entries] + [row.file for row in found.failed + found.undecided])
