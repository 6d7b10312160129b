"""Draws a puzzle before and after the choice, and the end of a run."""

from bandit_tui.features.puzzles import words
from bandit_tui.features.puzzles.model.puzzle import Position, Puzzle
from bandit_tui.features.puzzles.model.run import PuzzleRun
from bandit_tui.game.board.cabinet import NARROW, REGULAR, TALL, Cabinet, CabinetSize, draw_cabinet, resting_symbols
from bandit_tui.game.board.state import SPIN_FRAMES
from bandit_tui.game.board.words import pull_keys
from bandit_tui.kit.layout import centred, padded, paragraphs, sideways_table
from bandit_tui.kit.numbers import fixed, percent
from bandit_tui.kit.text import Line, Span, Text, bold, button, dim, joined, line

_MARKS = {True: Span("●", "good"), False: Span("×", "bad bold")}
_MOST_MARKS = 20
_ROWS_FOR_TALL_MACHINES = 30
_ANSWER_ROWS = 11
_WIDEST_TEXT = 76
_MOST_SPACING = 6


def progress_line(run: PuzzleRun) -> Line:
    count = len(run.puzzles)
    place = dim(f"{min(run.place + 1, count)} of {count}")
    if count > _MOST_MARKS:
        return line(place, dim(f", {sum(run.results)} right"))
    marks = [_MARKS[result] for result in run.results]
    return line(place, "  ", joined(marks + [dim("○")] * (count - len(marks)), " "))


def puzzle_page(run: PuzzleRun, width: int, height: int) -> list[Line]:
    if run.is_over:
        lines = _prose([*words.run_summary(run), " ", button("Enter", "More puzzles", "enter")], width)
    else:
        lines = _puzzle(run, width, tall=height >= _ROWS_FOR_TALL_MACHINES)
    return [*padded([], (height - len(lines)) // 2), *lines]


def _prose(texts: list[Text], width: int) -> list[Line]:
    return centred(paragraphs(texts, min(width - 2, _WIDEST_TEXT)), width)


def _puzzle(run: PuzzleRun, width: int, tall: bool) -> list[Line]:
    puzzle = run.puzzle
    if run.chosen is None:
        best = None
        press = line("Press ", Span(f" {pull_keys(len(puzzle.wins))} ", "key reverse"), " or click a machine.")
        below = _prose([*words.RULES, " ", press], width)
    else:
        best = puzzle.answer
        onward = button("Enter", "Next puzzle" if run.place + 1 < len(run.puzzles) else "Your score", "enter")
        answer: list[Text] = [words.right_or_wrong(puzzle, run.chosen), words.puzzle_reason(puzzle, run.chosen)]
        below = _price_table(puzzle, run.chosen, width)
        below += _prose([dim(words.PRICE_GLOSS), " ", *answer, " ", onward], width)
    return [
        *_prose([words.which_machine(puzzle.rounds_left), words.puzzle_origin(run)], width),
        *position_cabinets(puzzle, width, tall, run.chosen, best, pullable=best is None),
        *padded(below, max(len(below), _ANSWER_ROWS)),
    ]


def position_cabinets(
    position: Position,
    width: int,
    tall: bool = False,
    chosen: int | None = None,
    best: int | None = None,
    pullable: bool = True,
) -> list[Line]:
    arms = len(position.wins)
    sizes = (TALL, REGULAR) if tall else (REGULAR,)
    size = next((size for size in sizes if arms * size.pitch <= width), NARROW)
    pitch = min(width // arms, size.pitch + _MOST_SPACING)
    columns = []
    for machine in range(arms):
        cabinet = Cabinet(
            machine=machine,
            size=size,
            symbols=resting_symbols(machine, pulls=0, won=machine == best),
            frame=SPIN_FRAMES,
            selected=machine == chosen,
            pullable=pullable,
            won=machine == best,
            rows=_record(position, machine, size),
            footer=bold("best" if size is NARROW else " best ", "gold") if machine == best else Span(""),
        )
        columns.append(draw_cabinet(cabinet, pitch))
    return centred([line(*row) for row in zip(*columns, strict=True)], width)


def _record(position: Position, machine: int, size: CabinetSize) -> tuple[tuple[Span, ...], ...]:
    wins = position.wins[machine]
    losses = position.losses[machine]
    if not wins + losses:
        return (dim("new" if size is NARROW else "untried"),), ()
    if size is NARROW:
        return (bold(f"{wins} $", "good"),), (Span(f"{losses} ·"),)
    marks = (Span("$" * wins, "good"), dim("·" * losses))
    if position.seen.counts.max() > size.inner:  # one record is too long to draw, so none is drawn
        marks = (Span(""), Span(""))
    return (bold(f"{wins} of {wins + losses}"),), marks


def _price_table(puzzle: Puzzle, chosen: int, width: int) -> list[Line]:
    columns: list[list[Text]] = []
    for machine, price in enumerate(puzzle.prices):
        shown: Text = bold(fixed(price), "you") if machine == chosen else fixed(price)
        if machine == puzzle.answer:
            shown = bold("0", "good")
        columns.append([f"{machine + 1:>5}", percent(1 - puzzle.believed_means[machine]), shown])
    labels = [dim("Machine"), dim("Chance of a free pull"), dim("Price of pulling it")]
    return centred(sideways_table(labels, columns, width), width)
