"""The sentences of a puzzle: the question, why the answer is right, and how a run went."""

from collections.abc import Sequence

from bandit_tui.core.text import counted
from bandit_tui.features.puzzles.model.puzzle import Puzzle
from bandit_tui.features.puzzles.model.run import PuzzleRun
from bandit_tui.game.review.words.stakes import stake_reason
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed
from bandit_tui.kit.text import Line, Span, Text, bold, dim, line

_A_PULL = line(
    dim("A pull is free ("), Span("$", "good"), dim(") or costs 1 (·). Each machine shows how many were free.")
)
_A_STAKE = dim("A stake is that many pulls of one machine. You choose again after each.")
_THE_AIM = dim("Lose as little as you can, over all the rounds that are left.")


def puzzle_rules(puzzle: Puzzle) -> list[Text]:
    return [_A_PULL, _A_STAKE, _THE_AIM] if puzzle.stakes else [_A_PULL, _THE_AIM]


def puzzle_question(puzzle: Puzzle) -> Line:
    return which_machine_gets_the_stake(puzzle.stakes) if puzzle.stakes else which_machine(puzzle.rounds_left)


def which_machine_gets_the_stake(stakes: Sequence[int]) -> Line:
    left = "This is the last stake." if len(stakes) == 1 else f"{len(stakes)} stakes are left."
    return line(bold(left, "gold"), bold(" Which machine gets this stake?"))


def which_machine(rounds_left: int) -> Line:
    left = "This is the last round." if rounds_left == 1 else f"{rounds_left} rounds are left."
    return line(bold(left, "gold"), bold(" Which machine do you pull?"))


def puzzle_origin(run: PuzzleRun) -> Text:
    if run.puzzle in run.own:
        return Span("From a game of your own.", "you")
    if twin := run.twin:
        left = f"stakes {', '.join(map(str, twin.stakes))}" if twin.stakes else counted(twin.rounds_left, "round")
        return Span(f"The last puzzle had these machines too, with {left} left.", "you")
    return " "


def right_or_wrong(puzzle: Puzzle, chosen: int) -> Line:
    if chosen == puzzle.answer:
        return [bold("Right.", "good")]
    price = f" Pulling machine {chosen + 1} has a price of {fixed(puzzle.prices[chosen])}."
    return line(bold(f"Machine {puzzle.answer + 1} is the best pull.", "bad"), price)


def puzzle_reason(puzzle: Puzzle, chosen: int) -> str:
    """Explain why the answer beats the chosen machine or, after a right choice, the most tempting other one."""
    if puzzle.stakes:
        reason = stake_reason(puzzle.weighing, chosen, Notation())
        return f"Explore. {reason}" if puzzle.calls_for_exploring and len(puzzle.stakes) > 1 else reason
    if puzzle.rounds_left == 1:
        likeliest = f"machine {puzzle.answer + 1} is likeliest to be free"
        return f"In the last round, learning is worth nothing. Only this pull counts, and {likeliest}."
    other = puzzle.compared_with(chosen)
    trade = _now_against_later(puzzle, other)
    if puzzle.calls_for_exploring:
        return f"Explore. {_why_it_explores(puzzle, puzzle.answer)} {trade}"
    if puzzle.explores(other):
        return f"Do not explore machine {other + 1}. {trade}"
    return trade


def _why_it_explores(puzzle: Puzzle, machine: int) -> str:
    seen = puzzle.seen
    if not seen.counts[machine]:
        return f"Machine {machine + 1} is untried."
    favourite = puzzle.favourite_over(machine)
    if seen.sums[machine] / seen.counts[machine] <= seen.sums[favourite] / seen.counts[favourite]:
        return f"Machine {machine + 1}'s record is too short to trust, so machine {favourite + 1} looks better."
    return f"Machine {machine + 1} is less known than machine {favourite + 1}, which looks better."


def _now_against_later(puzzle: Puzzle, machine: int) -> str:
    """Split a machine's price into what the next pull costs and what is learned for the later rounds."""
    best = f"machine {puzzle.answer + 1}"
    other = f"machine {machine + 1}"
    now = round(float(puzzle.believed_means[machine] - puzzle.believed_means[puzzle.answer]), 2)
    later = round(round(puzzle.prices[machine], 2) - now, 2)  # so that the two add up to the price shown
    after = "in the last round" if puzzle.rounds_left == 2 else f"in the other {puzzle.rounds_left - 1} rounds"
    saves = f"what you learn from {best} saves {fixed(later)} more {after}"
    if now < 0:
        return f"On average the next pull is {fixed(-now)} cheaper on {other}, but {saves}."
    if now == 0:
        return f"On average the next pull costs the same on {other} as on {best}, but {saves}."
    cheaper = f"On average the next pull is {fixed(now)} cheaper on {best}"
    if later < 0:
        return f"{cheaper}, and what you learn from {other} would save only {fixed(-later)} more {after}."
    if later == 0:
        return f"{cheaper} than on {other}, and what you learn from either is worth the same {after}."
    return f"{cheaper} than on {other}, and {saves}."


def run_summary(run: PuzzleRun) -> list[Text]:
    texts: list[Text] = [bold(f"{sum(run.results)} of {len(run.puzzles)} right", "gold"), " "]
    if exploring := sum(puzzle.calls_for_exploring for puzzle in run.missed):
        texts.append(f"You missed {counted(exploring, 'puzzle')} in which it was right to explore.")
    if settling := len(run.missed) - exploring:
        texts.append(f"You missed {counted(settling, 'puzzle')} in which it was right not to explore.")
    if own := sum(puzzle in run.own for puzzle in run.missed):
        texts.append(f"You missed {counted(own, 'puzzle')} from your own games, which you will be asked again.")
    return texts
