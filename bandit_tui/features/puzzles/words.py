"""The sentences of a puzzle: the question, why the answer is right, and how a run went."""

from collections.abc import Sequence

from bandit_tui.core.text import counted
from bandit_tui.features.puzzles.model.puzzle import Puzzle, PuzzleRun
from bandit_tui.game.board.words import A_STAKE, a_pull, the_aim
from bandit_tui.game.review.words.moves import deciding_reason
from bandit_tui.game.review.words.verdict import Rows, price_rows
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed
from bandit_tui.kit.text import Line, Span, Text, bold, dim, line


def puzzle_rules(puzzle: Puzzle, with_marks: bool = True) -> list[Text]:
    aim = f"{the_aim(Notation()).removesuffix('.')}, over all the rounds that are left."
    rules = [a_pull(Notation(), with_marks), "Each shows how many of its pulls were free.", aim]
    return [dim(rule) for rule in ([*rules, A_STAKE] if puzzle.stakes else rules)]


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
    price = f"machine {chosen + 1} has a price of {fixed(puzzle.prices[chosen])}."
    return line(bold("Wrong.", "bad"), f" Machine {puzzle.answer + 1} is the best pull, and {price}")


def puzzle_reason(puzzle: Puzzle, chosen: int) -> str:
    """Explain why the answer beats the chosen machine or, after a right choice, the most tempting other one."""
    return deciding_reason(puzzle.trade_off, chosen)


def puzzle_prices(puzzle: Puzzle, chosen: int, bar: int = 0) -> Rows:
    return price_rows(puzzle.seen, puzzle.trade_off.prices, chosen, Notation(), puzzle.trade_off, bar=bar)


def run_summary(run: PuzzleRun) -> list[Text]:
    texts: list[Text] = [bold(f"{sum(run.results)} of {len(run.puzzles)} right", "gold"), " "]
    if exploring := sum(puzzle.calls_for_exploring for puzzle in run.missed):
        texts.append(f"You missed {counted(exploring, 'puzzle')} in which it was right to explore.")
    if settling := len(run.missed) - exploring:
        texts.append(f"You missed {counted(settling, 'puzzle')} in which it was right not to explore.")
    if own := sum(puzzle in run.own for puzzle in run.missed):
        texts.append(f"You missed {counted(own, 'puzzle')} from your own games, which you will be asked again.")
    return texts
