"""Why a puzzle's answer is right: what a pull costs now, against what it teaches for later."""

from bandit_tui.features.puzzles.model.puzzle import Contrast, Puzzle, contrast
from bandit_tui.kit.numbers import fixed


def puzzle_reason(puzzle: Puzzle, chosen: int) -> str:
    """Explain why the answer beats the chosen machine or, after a right choice, the most tempting other one."""
    parts = contrast(puzzle, chosen)
    if puzzle.rounds_left == 1:
        best = f"machine {puzzle.answer + 1}"
        return (
            f"In the last round, learning is worth nothing. Only this pull counts, and {best} is likeliest to be free."
        )
    if puzzle.calls_for_exploring:
        return f"Explore. {_now_against_later(puzzle, parts)}"
    if puzzle.explores(parts.other):
        return f"Do not explore. {_now_against_later(puzzle, parts)}"
    return _now_against_later(puzzle, parts)


def _now_against_later(puzzle: Puzzle, parts: Contrast) -> str:
    best = f"machine {puzzle.answer + 1}"
    other = f"machine {parts.other + 1}"
    now = round(parts.now, 2)
    later = round(round(puzzle.prices[parts.other], 2) - now, 2)  # so that the two add up to the price shown
    after = f"in the {puzzle.rounds_left - 1} rounds after"
    if puzzle.rounds_left == 2:
        after = "in the round after"
    if now < 0:
        return (
            f"This one pull is {fixed(-now)} cheaper on {other}, "
            f"but what {best} teaches you saves {fixed(later)} more {after}."
        )
    if now == 0:
        return (
            f"This one pull costs the same on {other}, but what {best} teaches you saves {fixed(later)} more {after}."
        )
    cheaper = f"This one pull is {fixed(now)} cheaper on {best}"
    if later < 0:
        return f"{cheaper}, and what {other} teaches you would save only {fixed(-later)} more {after}."
    if later == 0:
        return f"{cheaper} than on {other}, and what the two would teach you is worth the same {after}."
    return f"{cheaper} than on {other}, and what {best} teaches you also saves {fixed(later)} more {after}."
