"""The table of contents, for the screen and for print."""

from bandit_tui.features.course.syllabus import LESSONS, next_lesson, text_of
from bandit_tui.kit.layout import table
from bandit_tui.kit.text import Line, Span, Text, bold, dim


def contents_lines(done: frozenset[int]) -> list[Line]:
    rows: list[list[Text]] = []
    for number in range(1, len(LESSONS) + 1):
        text = text_of(number)
        rows.append([Span("●", "good") if number in done else dim("○"), str(number), bold(text.title), text.question])
    return table(rows, "<><<", gap=1)


def progress_line(done: frozenset[int]) -> Span:
    count = len(done & set(range(1, len(LESSONS) + 1)))
    return dim(f"Why UCB works, in {len(LESSONS)} lessons of a few minutes. {count} done.")


def where_you_stand(done: frozenset[int]) -> str:
    number = next_lesson(done)
    if number in done:
        return f"all {len(LESSONS)} lessons done"
    return f"lesson {number} of {len(LESSONS)}: {text_of(number).title}"
