"""Draws the result of a game in the board's columns, and that of a set."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from bandit_tui.core.game import Game
from bandit_tui.game.board.cabinet import REGULAR, TALL, Cabinet, draw_cabinets
from bandit_tui.game.board.layout import chart_beside_its_title
from bandit_tui.game.board.model import SPIN_FRAMES, compare, figure_of_a_result, resting_symbols
from bandit_tui.game.board.pins import GUTTER, Columns, arrange
from bandit_tui.game.review.model.verdict import TableVerdict, Verdict
from bandit_tui.game.review.words.verdict import (
    Account,
    Ledger,
    key_to_the_marks,
    large_words,
    ledger_of,
    set_paragraphs,
    set_rows,
    table_paragraphs,
)
from bandit_tui.game.session.view import view_of
from bandit_tui.kit.charts.axes import EIGHTHS
from bandit_tui.kit.layout import at_most, centred, first_fit, fit, indent, padded, paragraphs, table
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed
from bandit_tui.kit.pixels import banner
from bandit_tui.kit.text import Line, Span, Text, bold, dim, joined, line
from bandit_tui.storage.session import Session

REVEAL_FRAMES = 2 * SPIN_FRAMES  # in which the machines come to rest, from left to right
_ROWS_FOR_A_BANNER = 29
_ROWS_FOR_TALL_MACHINES = 36
_FEWEST_CHART_ROWS = 4
_MOST_BAR_ROWS = 8
_WIDEST_BAR = 4
_WIDEST_TITLE = 20
_BEST = (bold(" best ", "gold reverse"), bold("best", "gold reverse"))

# While the machines come to rest, nothing else changes, and a long game's figures take a while.
_ledger_of = lru_cache(maxsize=1)(ledger_of)
_paragraphs_of = lru_cache(maxsize=1)(table_paragraphs)


def result_page(
    verdict: TableVerdict,
    above: Sequence[Text],
    below: Sequence[Text],
    size: tuple[int, int],
    focus: int = 0,
    frame: int = REVEAL_FRAMES,
) -> list[Line]:
    """Draw the verdict, each machine's share of both pseudo-regrets, and their curves.

    `above` and `below` are further sentences. Among many machines, those around `focus` are in sight.
    """
    width, height = size
    game = verdict.game
    ledger = _ledger_of(verdict.session)
    columns = result_columns(verdict.session, size, focus)
    top = centred(paragraphs([*_paragraphs_of(verdict), *above], width - 2), width)
    if height >= _ROWS_FOR_A_BANNER and not game.watched:
        large = large_words(verdict)
        top = [*centred([Span(row, large.style) for row in banner(large.text.upper())], width), [], *top, []]
    machines = [
        *_machines(ledger, columns, frame),
        columns.row(dim("gap Δ"), [columns.centred(ledger.gaps[machine]) for machine in columns.machines]),
        _for_both(ledger, columns, "", lambda each, _: Span(each.name[: columns.slot - 1], each.side)),
        _for_both(ledger, columns, ledger.pulls_label, lambda each, machine: Span(each.pulls[machine])),
    ]
    costs = _for_both(ledger, columns, "gap×pulls", lambda each, machine: bold(each.costs[machine], each.side))
    bottom = centred(paragraphs(below, width - 2), width)
    spare = height - len(top) - len(machines) - len(bottom) - 2
    bar_rows = max(min((spare - 1) // 3, spare - _FEWEST_CHART_ROWS, _MOST_BAR_ROWS), 0)
    chart_rows = max(spare - bar_rows, _FEWEST_CHART_ROWS)
    chart = _chart(game, width, chart_rows)
    return [*top, *machines, *_bars(ledger, columns, bar_rows), costs, _sums(ledger, width), *chart, *bottom]


@lru_cache(maxsize=2)
def _chart(game: Game, width: int, height: int) -> list[Line]:
    return indent(chart_beside_its_title(figure_of_a_result(game), Notation.of(game.settings), width - 2, height))


@lru_cache(maxsize=2)
def result_columns(session: Session, size: tuple[int, int], focus: int) -> Columns:
    width, height = size
    sizes = [TALL, REGULAR] if height >= _ROWS_FOR_TALL_MACHINES else [REGULAR]
    ledger = _ledger_of(session)
    figures = [figure for each in ledger.accounts for figure in ("You", *each.pulls, *each.costs)]
    comparison = compare(view_of(session.game, "all", hints=False))
    return arrange(comparison, width, sizes, focus, max(map(len, figures)) + 1, max(map(len, ledger.means)))


def _machines(ledger: Ledger, columns: Columns, frame: int) -> list[Line]:
    """Draw the cabinets. Each shows its true mean once its reels have stopped."""
    cabinets = []
    for place, machine in enumerate(columns.machines):
        its_frame = min(max(frame - SPIN_FRAMES * place // len(columns.machines), 0), SPIN_FRAMES)
        is_best = ledger.is_best[machine] and its_frame == SPIN_FRAMES
        mean = bold(ledger.means[machine], "gold" if is_best else "")
        cabinet = Cabinet(
            machine=machine,
            size=columns.cabinet,
            symbols=resting_symbols(machine, 0, won=ledger.is_best[machine], was_free=True),
            frame=its_frame,
            won=is_best,
            rows=((mean,) if its_frame == SPIN_FRAMES else (),),
            footer=tuple(first_fit(columns.cabinet.inner, *_BEST)) if is_best else (),
        )
        cabinets.append(cabinet)
    rows = draw_cabinets(cabinets, columns.pitch)
    labels: list[Text] = [""] * len(rows)
    labels[-2] = Span(ledger.mean_label, "gold")
    if len(columns.machines) < len(ledger.means):
        counts = [f"‹{len(columns.machines)}{between}{len(ledger.means)}›" for between in (" of ", "/")]
        labels[0] = first_fit(GUTTER - 1, *map(dim, counts))
    return [columns.row(label, [row]) for label, row in zip(labels, rows, strict=True)]


def _for_both(ledger: Ledger, columns: Columns, label: str, read: Callable[[Account, int], Span]) -> Line:
    """Draw a row with something for each player under each machine."""
    cells = [[fit(read(each, machine), columns.slot, "^") for each in ledger.accounts] for machine in columns.machines]
    return columns.row(dim(label), [columns.centred(line(*pair)) for pair in cells])


def _bars(ledger: Ledger, columns: Columns, rows: int) -> list[Line]:
    def piece(row: int, account: Account, machine: int) -> Span:
        eighths = math.ceil(8 * rows * account.bars[machine]) - 8 * row
        return Span(EIGHTHS[min(max(eighths, 0), 8)] * min(columns.slot - 1, _WIDEST_BAR), account.side)

    return [_for_both(ledger, columns, "", partial(piece, row)) for row in reversed(range(rows))]


def _sums(ledger: Ledger, width: int) -> Line:
    totals = joined((bold(f"{each.name} {each.total}", each.side) for each in ledger.accounts), ", ")
    glosses = ["Gap × pulls adds up to pseudo-regret, what worse machines cost: ", "These add up to pseudo-regret: "]
    text = first_fit(width - 2, *(line(dim(gloss), totals) for gloss in glosses))
    return fit(line(" ", text, " "), width, "^", Span("─", "frame"))


def set_page(verdict: Verdict, last: Sequence[Line], width: int, height: int) -> list[Line]:
    """Draw a set's score, a row for each table, and then the `last` lines."""
    body = [*centred(paragraphs(set_paragraphs(verdict), width), width), [], *centred(tables_list(verdict), width)]
    lines = [*body, [], *last]
    if verdict.score is not None:
        large = centred([Span(row, "gold") for row in banner(f"{fixed(verdict.score, 0)}/100")], width)
        if len(lines) + len(large) < height:
            lines = [*large, [], *lines]
    return [*padded([], (height - len(lines)) // 3), *lines]


def tables_list(verdict: Verdict) -> list[Line]:
    rows = table([[at_most(name, _WIDEST_TITLE), *cells] for name, *cells in set_rows(verdict)], "<<>>>", gap=3)
    key = key_to_the_marks(verdict)
    return [*rows, key] if key else rows


def same_game(session: Session) -> Text:
    if session.command_line is None:
        return ""
    return line(dim(f"To deal this {'set' if session.header.set else 'game'} again: "), session.command_line)
