"""Draws a puzzle before and after the choice, and the end of a run."""

from enum import IntEnum, auto
from typing import TypeAlias

from bandit_tui.features.puzzles import words
from bandit_tui.features.puzzles.model.puzzle import Position, Puzzle, PuzzleRun
from bandit_tui.game.board.cabinet import NARROW, REGULAR, TALL, Cabinet, CabinetSize, centred_cabinets, size_that_fits
from bandit_tui.game.board.machines import stakes_line
from bandit_tui.game.board.model import resting_symbols
from bandit_tui.game.board.words import pull_keys
from bandit_tui.game.review.words.moves import TRADE_OFF_GLOSS
from bandit_tui.kit.layout import centred, first_fit, fit, padded, paragraphs, table, width_of
from bandit_tui.kit.numbers import percent
from bandit_tui.kit.text import Line, Span, Text, bold, button, dim, joined, line

_MARKS = {True: Span("●", "good"), False: Span("×", "bad bold")}
_MOST_MARKS = 20
_ROWS_FOR_TALL_MACHINES = 30
_ANSWER_ROWS = 13
_WIDEST_TEXT = 76
_WIDEST_STAKES = 64
_LONGEST_BAR = 10


class _Need(IntEnum):
    """The order in which the parts of a puzzle are given room on a low screen."""

    ALWAYS = auto()
    MACHINES = auto()
    QUESTION = auto()
    NOTE = auto()
    SPACE = auto()


_Part: TypeAlias = tuple[_Need, list[Line]]
_GAP: _Part = (_Need.SPACE, [[]])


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
        lines = _puzzle(run, width, height)
    return [*padded([], (height - len(lines)) // 2), *lines]


def _prose(texts: list[Text], width: int) -> list[Line]:
    return centred(paragraphs(texts, min(width - 2, _WIDEST_TEXT)), width)


def _puzzle(run: PuzzleRun, width: int, height: int) -> list[Line]:
    puzzle = run.puzzle
    best = None if run.chosen is None else puzzle.answer
    tall = height >= _ROWS_FOR_TALL_MACHINES
    stakes = [stakes_line(puzzle.stakes, 0, min(width - 2, _WIDEST_STAKES))] if puzzle.stakes else []
    above = [
        (_Need.QUESTION, _prose([words.puzzle_question(puzzle)], width)),
        (_Need.NOTE, _prose([words.puzzle_origin(run)], width)),
        (_Need.ALWAYS, centred(stakes, width)),
        (_Need.MACHINES, position_cabinets(puzzle, width, tall, run.chosen, best, pullable=best is None)),
    ]
    below = _invitation(puzzle, width) if run.chosen is None else _answer(run, run.chosen, width)
    # Room is kept for the answer, so that the machines do not move when it comes.
    spare = _ANSWER_ROWS - sum(len(lines) for _, lines in below)
    return _what_fits([*above, *below, *[_GAP] * spare], height)


def _invitation(puzzle: Puzzle, width: int) -> list[_Part]:
    press = line("Press ", Span(f" {pull_keys(len(puzzle.wins))} ", "key reverse"), " or click a machine.")
    return [(_Need.NOTE, _prose(words.puzzle_rules(puzzle), width)), _GAP, (_Need.ALWAYS, _prose([press], width))]


def _answer(run: PuzzleRun, chosen: int, width: int) -> list[_Part]:
    puzzle = run.puzzle
    onward = button("Enter", "Next puzzle" if run.place + 1 < len(run.puzzles) else "How you did", "enter")
    return [
        (_Need.ALWAYS, _price_table(puzzle, chosen, width)),
        (_Need.NOTE, _prose([dim(TRADE_OFF_GLOSS)], width)),
        _GAP,
        (_Need.ALWAYS, _prose([words.right_or_wrong(puzzle, chosen), words.puzzle_reason(puzzle, chosen)], width)),
        _GAP,
        (_Need.ALWAYS, _prose([onward], width)),
    ]


def _what_fits(parts: list[_Part], height: int) -> list[Line]:
    """Return the lines of the parts in order, leaving out the least needed parts if there is no room for all."""
    kept: list[list[Line]] = [[] for _ in parts]
    for place, (need, lines) in sorted(enumerate(parts), key=lambda entry: entry[1][0]):
        if need is _Need.ALWAYS or sum(map(len, kept)) + len(lines) <= height:
            kept[place] = lines
    return [row for lines in kept for row in lines]


def position_cabinets(
    position: Position,
    width: int,
    tall: bool = False,
    chosen: int | None = None,
    best: int | None = None,
    pullable: bool = True,
) -> list[Line]:
    arms = len(position.wins)
    size = size_that_fits((TALL, REGULAR) if tall else (REGULAR,), arms, width)
    cabinets = [
        Cabinet(
            machine=machine,
            size=size,
            symbols=resting_symbols(machine, pulls=0, won=machine == best),
            selected=machine == chosen,
            pullable=pullable,
            won=machine == best,
            rows=_record(position, machine, size),
            footer=(bold("✓" if size is NARROW else " answer ", "gold"),) if machine == best else (),
        )
        for machine in range(arms)
    ]
    return centred_cabinets(cabinets, width)


def _record(position: Position, machine: int, size: CabinetSize) -> tuple[tuple[Span, ...], ...]:
    wins = position.wins[machine]
    losses = position.losses[machine]
    if not wins + losses:
        return (dim("new" if size is NARROW else "untried"),), ()
    if size is NARROW:
        free = first_fit(size.inner, *(bold(text, "good") for text in (f"{wins} $", f"{wins}$", str(wins))))
        return tuple(free), tuple(first_fit(size.inner, f"{losses} ·", f"{losses}·", str(losses)))
    record = f"{wins} of {wins + losses}"
    if len(record) > size.inner:
        return (bold(str(wins)),), (bold(f"of {wins + losses}"),)
    marks = (Span("$" * wins, "good"), dim("·" * losses))
    if position.seen.counts.max() > size.inner:  # one record is too long to draw, so none is drawn
        marks = (Span(""), Span(""))
    return (bold(record),), marks


def _price_table(puzzle: Puzzle, chosen: int, width: int) -> list[Line]:
    """Draw each machine's cost now, what it saves later, and its price, after the belief that its record gives."""
    chances: list[Text] = [dim("free next"), *(percent(1 - mean) for mean in puzzle.believed_means)]
    priced = words.puzzle_prices(puzzle, chosen, min((width - 50) // 3, _LONGEST_BAR))
    rows: list[list[Text]] = [
        [name, chance, *figures] for chance, (name, _, *figures) in zip(chances, priced, strict=True)
    ]
    lines = table(rows, "<>><>")
    return centred([fit(text, max(map(width_of, lines))) for text in lines], width)
