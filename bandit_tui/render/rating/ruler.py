"""A ruler of accuracy from 0 to 100, with the rivals' own means in rated games."""

from bandit_tui.analysis.rating.ladder import RIVAL_LEVELS, RivalLevel, next_to_pass
from bandit_tui.analysis.rating.rating import Rating
from bandit_tui.core.policies.builtin.greedy import Greedy
from bandit_tui.core.policies.builtin.thompson import Thompson
from bandit_tui.core.policies.builtin.ucb import UCB
from bandit_tui.core.policies.builtin.uniform import UniformPlay
from bandit_tui.core.rated import RATED_ROUNDS
from bandit_tui.render.axes import column_of, labelled
from bandit_tui.render.lines import Line, Span, bold, button, dim, line, paragraphs
from bandit_tui.render.rating.words import rating_text

SETTLING_LESSON = 4
_LANDMARKS = (Greedy, UCB, UniformPlay, Thompson)  # they get a label before the others do


def rating_ruler(rating: Rating | None, width: int, label_rows: int = 2) -> list[Line]:
    """Your rating above it, with its standard error to each side, and the rivals below."""
    if rating is None:
        return [[dim("The rivals' mean accuracy in rated games")], *rivals_ruler(width, label_rows)]
    track, *labels = rivals_ruler(width, label_rows, next_to_pass(rating))
    error = rating.standard_error or 0
    for column in range(column_of(rating.value - error, width), column_of(rating.value + error, width) + 1):
        track[column] = Span("┯" if track[column].text == "┬" else "━", "you")
    column = column_of(rating.value, width)
    track[column] = Span("▼", "you")
    yours = labelled([(column, bold(f"You {rating_text(rating)}", "you"))], width, Span(" "))
    return [yours, track, *labels]


def rivals_ruler(
    width: int, label_rows: int = 2, target: RivalLevel | None = None, levels: list[RivalLevel] = RIVAL_LEVELS
) -> list[Line]:
    """The track, with a span for each cell, and then the labels of as many rivals as fit."""
    track = [Span(cell, "frame") for cell in f"├{'─' * (width - 2)}┤"]
    rows: list[dict[int, Span]] = [{} for _ in range(label_rows)]
    for level in sorted(levels, key=lambda level: _urgency(level, target)):
        column = column_of(level.accuracy, width)
        label = Span(f"{level.policy.title} {level.accuracy}", "gold bold" if level == target else "dim")
        if _place(label, column, rows, width) and 0 < column < width - 1:
            track[column] = Span("┬", "gold" if level == target else "frame")
    return [track, *(_written(row) for row in rows if row)]


def _urgency(level: RivalLevel, target: RivalLevel | None) -> tuple[bool, bool, bool, int]:
    return level != target, level.policy is not Greedy, level.policy not in _LANDMARKS, -level.accuracy


def _place(label: Span, column: int, rows: list[dict[int, Span]], width: int) -> bool:
    """Under its tick, and as near to centred as the labels that are already there allow."""
    length = len(label.text)
    starts = range(max(column - length + 1, 0), min(column, width - length) + 1)
    for row in rows:
        for start in sorted(starts, key=lambda start: abs(start + length // 2 - column)):
            if all(start + length + 1 < at or at + len(other.text) + 1 < start for at, other in row.items()):
                row[start] = label
                return True
    return False


def _written(row: dict[int, Span]) -> Line:
    spans: Line = []
    used = 0
    for start, label in sorted(row.items()):
        spans += line(" " * (start - used), label)
        used = start + len(label.text)
    return spans


def why_greedy_stands_high(width: int) -> list[Line]:
    reason = dim(f"{RATED_ROUNDS} rounds favour settling early, which is why {Greedy.title} stands so high.")
    return paragraphs([reason, button("l", f"Lesson {SETTLING_LESSON} shows what longer games ask for.")], width)
