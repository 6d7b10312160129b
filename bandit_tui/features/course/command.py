"""The `learn` command."""

import click

from bandit_tui.features.course.model.syllabus import check_seed, contents_rows, lesson_number, progress_remark
from bandit_tui.kit.cli.launch import Launch, require_terminal
from bandit_tui.kit.cli.options import WHOLE_NUMBER
from bandit_tui.kit.cli.output import print_lines, say
from bandit_tui.kit.layout import table
from bandit_tui.kit.text import dim
from bandit_tui.kit.ui.requests import Open, Place
from bandit_tui.storage.profile import load_profile


@click.command()
@click.argument("lesson", required=False)
@click.option("--list", "as_list", is_flag=True, help="List the lessons, and which of them you have done.")
@click.option("--seed", type=WHOLE_NUMBER, metavar="S", help="Give the lesson the same random draws every time.")
def learn(lesson: str | None, as_list: bool, seed: int | None) -> int | Launch:
    """Take the course: why UCB works, in ten short lessons.

    LESSON is a number or a title; without it, you choose from the list.
    """
    number = None if lesson is None else lesson_number(lesson)
    if seed is not None:
        check_seed(seed)
    if as_list:
        profile = load_profile()
        contents = table(contents_rows(profile.lessons_done), "<><<", gap=1)
        print_lines([[dim(progress_remark(profile.lessons_done))], *contents])
        if profile.notice:
            say(f"Note: {profile.notice}")
        return 0
    require_terminal("bandit-tui learn --list")
    if number is None:
        return Launch(Open(Place.COURSE, seed))
    return Launch(Open(Place.LESSON, number, seed))
