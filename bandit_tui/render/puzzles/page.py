"""A puzzle before and after the choice, and the end of a run."""

from bandit_tui.core.text import counted
from bandit_tui.play.puzzle_run import PuzzleRun
from bandit_tui.render.board.hints import pull_keys
from bandit_tui.render.lines import Line, Span, Text, bold, button, centred, dim, joined, line, padded, paragraphs
from bandit_tui.render.numbers import fixed
from bandit_tui.render.puzzles.position import position_cabinets, price_table, which_machine
from bandit_tui.render.puzzles.reason import puzzle_reason

_MARKS = {True: Span("●", "good"), False: Span("×", "bad bold")}
_MOST_MARKS = 20
_ROWS_FOR_TALL_MACHINES = 30
_ANSWER_ROWS = 10
_WIDEST_TEXT = 76


def progress_line(run: PuzzleRun) -> Line:
    count = len(run.puzzles)
    place = dim(f"{min(run.place + 1, count)} of {count}")
    if count > _MOST_MARKS:
        return line(place, dim(f", {sum(run.results)} right"))
    marks = [_MARKS[result] for result in run.results]
    return line(place, "  ", joined(marks + [dim("○")] * (count - len(marks)), " "))


def puzzle_page(run: PuzzleRun, width: int, height: int) -> list[Line]:
    if run.is_over:
        lines = _prose(_summary(run), width)
    else:
        lines = _puzzle(run, width, tall=height >= _ROWS_FOR_TALL_MACHINES)
    return [*padded([], (height - len(lines)) // 2), *lines]


def _prose(texts: list[Text], width: int) -> list[Line]:
    return centred(paragraphs(texts, min(width - 2, _WIDEST_TEXT)), width)


def _puzzle(run: PuzzleRun, width: int, tall: bool) -> list[Line]:
    puzzle = run.puzzle
    if run.chosen is None:
        best = None
        below = _prose(_instructions(len(puzzle.wins)), width)
    else:
        best = puzzle.answer
        below = _answer(run, run.chosen, width)
    return [
        *_prose([which_machine(puzzle.rounds_left), _origin(run)], width),
        *position_cabinets(puzzle, width, tall, run.chosen, best, pullable=best is None),
        *padded(below, max(len(below), _ANSWER_ROWS)),
    ]


def _origin(run: PuzzleRun) -> Text:
    if run.puzzle in run.own:
        return Span("From a game of your own.", "you")
    if twin := run.twin:
        return Span(f"The same machines as just now, when it was {counted(twin.rounds_left, 'round')}.", "you")
    return " "


def _instructions(arms: int) -> list[Text]:
    return [
        line(dim("Each shows how many of its pulls were free ("), Span("$", "good"), dim("). The others cost 1 (·).")),
        dim("Lose as little as you can, over all the rounds that are left."),
        " ",
        line("Press ", Span(f" {pull_keys(arms)} ", "key reverse"), " or click a machine."),
    ]


def _answer(run: PuzzleRun, chosen: int, width: int) -> list[Line]:
    puzzle = run.puzzle
    verdict = line(bold("Right. ", "good"))
    if chosen != puzzle.answer:
        price = f" Machine {chosen + 1} gives away {fixed(puzzle.prices[chosen])}. "
        verdict = line(bold(f"Machine {puzzle.answer + 1} is better.", "bad"), price)
    onward = "Next puzzle" if run.place + 1 < len(run.puzzles) else "Your score"
    words: list[Text] = [verdict, puzzle_reason(puzzle, chosen), " ", button("Enter", onward, "enter")]
    return [*price_table(puzzle, chosen, width), [], *_prose(words, width)]


def _summary(run: PuzzleRun) -> list[Text]:
    missed = [puzzle for puzzle, right in zip(run.puzzles, run.results, strict=True) if not right]
    texts: list[Text] = [bold(f"{sum(run.results)} of {len(run.puzzles)} right", "gold"), " "]
    if exploring := sum(puzzle.calls_for_exploring for puzzle in missed):
        texts.append(f"You missed {exploring} in which it was right to explore.")
    if settling := len(missed) - exploring:
        texts.append(f"You missed {settling} in which it was right not to explore.")
    if own := sum(puzzle in run.own for puzzle in missed):
        texts.append(f"{own} of them came from your own games, and will come back.")
    return [*texts, " ", button("Enter", "More puzzles", "enter")]
