"""The `learn` command."""

from pathlib import Path

import click

from bandit_tui.core.errors import BanditError, FileError
from bandit_tui.core.options import random_seed
from bandit_tui.features.course import handouts
from bandit_tui.features.course.handouts import HandoutSection
from bandit_tui.features.course.model.exercises.exercise import Exercise
from bandit_tui.features.course.model.sheet import CONVENTIONS, Sheet, TheoryQuestion, make_sheet, parse_lessons
from bandit_tui.features.course.model.summary import without_marks
from bandit_tui.features.course.model.syllabus import (
    EXAM,
    LESSON_NUMBERS,
    check_seed,
    contents_rows,
    lesson_number,
    progress_remark,
)
from bandit_tui.kit.cli.files import new_file_option, save_file
from bandit_tui.kit.cli.launch import Launch, require_terminal
from bandit_tui.kit.cli.options import WHOLE_NUMBER, at_most_one
from bandit_tui.kit.cli.output import print_json, print_lines, say
from bandit_tui.kit.layout import table
from bandit_tui.kit.text import dim
from bandit_tui.kit.ui.requests import Open, Place
from bandit_tui.storage.files import check_can_create
from bandit_tui.storage.profile import load_profile

_SUMMARY = "summary"
_WRITERS = {".md": handouts.as_markdown, ".tex": handouts.as_latex}


def _check_handout(path: Path) -> None:
    if path.suffix.lower() not in _WRITERS:
        raise FileError(path, "the name must end in .md for Markdown or in .tex for LaTeX")
    check_can_create(path)


@click.command()
@click.argument("lesson", required=False)
@click.option("--list", "as_list", is_flag=True, help="List the lessons, and which of them you have done.")
@click.option("--seed", type=WHOLE_NUMBER, metavar="S", help="Give a lesson or a sheet the same numbers every time.")
@click.option("--exercises", type=WHOLE_NUMBER, metavar="N", help="Print N computations, some theory, and solutions.")
@click.option("--lessons", metavar="5-8", help="Take the sheet's questions from these lessons only.")
@click.option("--json", "as_json", is_flag=True, help="Print the exercises as JSON.")
@new_file_option("--output", "Write the sheet to this new .md or .tex file.", _check_handout)
@new_file_option("--solutions", "Write the solutions apart, to this new .md or .tex file.", _check_handout)
@new_file_option("--summary", "Write every definition and result to this new .md or .tex file.", _check_handout)
def learn(
    lesson: str | None,
    as_list: bool,
    seed: int | None,
    exercises: int | None,
    lessons: str | None,
    as_json: bool,
    output: Path | None,
    solutions: Path | None,
    summary: Path | None,
) -> int | Launch:
    """Take the course, from two machines to the exam.

    LESSON is a number, a title, exam for a mock exam, or summary; without it, you choose from the list.
    """
    which = lesson if lesson is None or lesson in (EXAM, _SUMMARY) else lesson_number(lesson)
    if seed is not None:
        check_seed(seed)
    at_most_one(exercises=exercises is not None, summary=summary, list=as_list)
    at_most_one(json=as_json, output=output)
    at_most_one(json=as_json, solutions=solutions)
    if which == _SUMMARY and (as_json or output):
        raise BanditError("to write the summary to a file, give --summary FILE alone")
    if exercises is None and (as_json or output or solutions or lessons is not None):
        raise BanditError("--lessons, --json, --output and --solutions are for a sheet, so give --exercises N too")
    if lesson is not None and exercises is not None:
        raise BanditError("to choose a sheet's lessons, give them as in --lessons 5-8")
    if lesson is not None and summary:
        raise BanditError("the summary covers the whole course, so leave the lesson out")
    if exercises is not None:
        chosen = LESSON_NUMBERS if lessons is None else parse_lessons(lessons)
        sheet = make_sheet(exercises, random_seed() if seed is None else seed, chosen)
        if as_json:
            print_json(_report(sheet))
        else:
            _write_sheet(sheet, output, solutions)
    elif summary:
        _save_handout(summary, handouts.summary_sections())
    elif as_list:
        _list_lessons()
    else:
        require_terminal("bandit-tui learn --summary FILE" if which == _SUMMARY else "bandit-tui learn --list")
        if which == _SUMMARY:
            return Launch(Open(Place.SUMMARY))
        return Launch(Open(Place.COURSE, seed) if which is None else Open(Place.LESSON, which, seed))
    return 0


def _list_lessons() -> None:
    profile = load_profile()
    print_lines([[dim(progress_remark(profile))], *table(contents_rows(profile), "<><<", gap=1)])
    if profile.notice:
        say(f"Note: {profile.notice}")


def _write_sheet(sheet: Sheet, output: Path | None, solutions: Path | None) -> None:
    sections = [handouts.questions_section(sheet)]
    if solutions:
        _save_handout(solutions, [handouts.solutions_section(sheet)])
    else:
        sections.append(handouts.solutions_section(sheet))
    if output:
        _save_handout(output, sections)
    else:
        click.echo(handouts.as_text(sections), nl=False)


def _report(sheet: Sheet) -> dict[str, object]:
    def words(item: Exercise | TheoryQuestion) -> dict[str, str]:
        return {"question": without_marks(item.question), "solution": without_marks(" ".join(item.solution))}

    return {
        "seed": sheet.seed,
        "conventions": without_marks(CONVENTIONS),
        "exercises": [
            {"kind": each.kind, "given": each.working.given, "answer": each.working.answer, **words(each)}
            for each in sheet.exercises
        ],
        "theory": [words(each) for each in sheet.theory],
    }


def _save_handout(path: Path, sections: list[HandoutSection]) -> None:
    save_file(path, [_WRITERS[path.suffix.lower()](sections).encode()])
