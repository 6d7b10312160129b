"""Which lesson of the course is about a mistake."""

from bandit_tui.game.review.model.move import NEGLIGIBLE, Kind, Move
from bandit_tui.kit.text import Line, OpenLesson, Span, clickable, dim, line

AVERAGES, COSTS, SETTLING, BELIEFS, CLOCK = 2, 3, 4, 11, 12
LESSON_TITLES = {
    AVERAGES: "Averages lie",
    COSTS: "What it cost",
    SETTLING: "When to stop looking",
    BELIEFS: "What to believe",
    CLOCK: "The clock",
}
_BY_KIND = {
    Kind.NO_SECOND_CHANCE: AVERAGES,
    Kind.LEFT_AFTER_ONE_BAD_PULL: AVERAGES,
    Kind.NOT_EXPLORING: SETTLING,
    Kind.LEFT_A_GOOD_MACHINE: COSTS,
    Kind.STAYED_ON_A_POOR_MACHINE: COSTS,
    Kind.WORSE_BET: BELIEFS,
}


def lesson_for(move: Move) -> int | None:
    """Return the number of the lesson that is about a costly move, or None for a good one."""
    if move.price < NEGLIGIBLE or (move.stakes and move.grade == 0):
        return None
    if move.grade and move.pull == move.ucb_pull:
        return CLOCK
    if move.has_a_misleading_average and move.game.settings.kind == "bernoulli":
        return BELIEFS
    if move.stakes:
        return CLOCK
    return _BY_KIND.get(move.kind, CLOCK)  # the other kinds explored when too few rounds were left to pay for it


def lesson_link(move: Move) -> Line:
    number = lesson_for(move)
    if number is None:
        return []
    return clickable(
        line(Span("i", "key"), dim(f" opens lesson {number}, {LESSON_TITLES[number]}.")), OpenLesson(number)
    )
