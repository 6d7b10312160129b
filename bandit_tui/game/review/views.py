"""Draws a review: the board before a move with every machine's price, over the whole game's chart and timeline."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from bandit_tui.core.game import SIDES
from bandit_tui.core.text import counted
from bandit_tui.game.board import words as board_words
from bandit_tui.game.board.cabinet import REGULAR
from bandit_tui.game.board.layout import chart_beside_its_title
from bandit_tui.game.board.machines import bands, machines_in_columns, stakes_line
from bandit_tui.game.board.model import BoardState, Comparison, compare, has_bands, regret_figure
from bandit_tui.game.board.pins import GUTTER, Columns, arrange, figure_rows, pin_rows
from bandit_tui.game.review.model.move import Move, costly_runs
from bandit_tui.game.review.model.review import COSTLIEST_MOVES, Review
from bandit_tui.game.review.model.verdict import Verdict
from bandit_tui.game.review.words.moves import (
    about_the_move,
    cell_of,
    gloss_of_the_prices,
    heading_of_a_run,
    lesson_link,
    reason,
    records_before,
    timeline,
    why_ucb_agrees,
)
from bandit_tui.game.review.words.verdict import ledger_of, ledger_rows, prices_of_a_move, verdict_paragraphs
from bandit_tui.game.session.view import View
from bandit_tui.game.session.words import game_label
from bandit_tui.kit.figure import Axis, Mark
from bandit_tui.kit.layout import apart, at_most, first_fit, fit, indent, padded, paragraphs, table, width_of, wrap
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed
from bandit_tui.kit.text import Line, Span, Text, bold, dim, joined, line, plain
from bandit_tui.storage.session import Session

_ROWS_TO_TALK = 3
_ROWS_FOR_MORE_WORDS = 28
_ROWS_FOR_CABINETS = 32
_USUAL_CHART_ROWS = 5  # with its ruler
_FEWEST_CHART_ROWS = 4
_FEWEST_PIN_ROWS = 3
_LONGEST_BAR = 12
_WIDEST_PROSE = 110


def review_page(review: Review, with_luck: bool, width: int, height: int) -> list[Line]:
    view = review.board()
    move = review.move.moves[0] if review.move else None
    sentences = [*about_the_move(review), lesson_link(move) if move else ""]
    gloss = gloss_of_the_prices(move) if move and not has_bands(view) else ""
    comparison = compare(view)
    columns = arrange(comparison, width, [REGULAR], review.chosen or 0)
    if move and not has_bands(view) and move.best_pull not in columns.machines:
        sentences.insert(-1, records_before(move))
    stakes = [stakes_line(view.stakes, view.move, width - 2)] if view.stakes else []
    top = indent([_heading(review, view, width - 2), *stakes, *_talk(sentences, gloss, width - 2)])
    room = height - len(top) - len(view.players)
    if has_bands(view):
        middle = _table_with_bands(view, move, width, room - _USUAL_CHART_ROWS)
    else:
        middle = _columns(view, comparison, columns, review.chosen, move, (width, height), room)
    return [*top, *middle, *indent(_course(review, with_luck, width - 2, room - len(middle)))]


def _heading(review: Review, view: View, width: int) -> Line:
    place = line(dim("round "), bold(f"{min(view.played + 1, view.rounds):,}"), dim(f"/{view.rounds:,}"))
    if view.finished:
        place = line(bold("the end"))
    totals = board_words.totals(view)
    badge = Span(" Review ", "brand")
    wordings = [joined([badge, place, game_label(review.session.header)], "  "), line(badge, " ", place)]
    return apart(first_fit(width - width_of(totals) - 1, *wordings), totals, width)


def _talk(sentences: Sequence[Text], gloss: Text, width: int) -> list[Line]:
    """Draw as many whole sentences as fit in the rows that are kept for them, and the gloss in a row that is left."""
    sentences = [sentence for sentence in sentences if plain(sentence)]
    while len(lines := wrap(joined(sentences, " "), width)) > _ROWS_TO_TALK and len(sentences) > 2:
        sentences = sentences[:-1]
    if len(lines) < _ROWS_TO_TALK and width_of(gloss) <= width:
        return [*padded(lines, _ROWS_TO_TALK - 1), line(gloss)]
    return padded(lines, max(len(lines), _ROWS_TO_TALK))


def _table_with_bands(view: View, move: Move | None, width: int, room: int) -> list[Line]:
    """Draw the prices of a move with a stake and, if there is room, the bands of its board."""
    prices = [*price_table(move, width - 2), at_most(gloss_of_the_prices(move), width - 2)] if move else []
    lines = padded(prices, view.arms + 2)
    odds = bands(view, min(width, _WIDEST_PROSE) - 2)
    gap: list[Line] = [[]] if room >= len(lines) + len(odds) + 2 else []
    return indent([*lines, *gap, *odds, *gap] if room >= len(lines) + len(odds) or not move else lines)


def price_table(move: Move, width: int) -> list[Line]:
    """Draw what was known before a move and every machine's price, with any bars as long as there is room for."""
    bar = min(max((width - 62) // 2, 1), _LONGEST_BAR)
    return table(prices_of_a_move(move, bar=bar), "<>><>" if move.stakes else "<>>")


def _columns(
    view: View,
    comparison: Comparison,
    columns: Columns,
    chosen: int | None,
    move: Move | None,
    size: tuple[int, int],
    room: int,
) -> list[Line]:
    """Draw the machines, their pins and figures, and under those what the judge knew and found."""
    width, height = size
    labels = board_words.labels_of(view)
    machines = [_numbers(view, columns, chosen)]
    if height >= _ROWS_FOR_CABINETS:
        machines = machines_in_columns(view, BoardState(chosen), columns)
    figures = figure_rows(comparison, columns, labels, with_bars=height >= _ROWS_FOR_MORE_WORDS)
    if move:
        _, *rows = zip(*prices_of_a_move(move, columns.machines), strict=True)
        figures += [
            columns.row(
                first_fit(GUTTER - 1, label, dim("later")),
                [columns.centred(_squeezed(cell, columns)) for cell in cells],
            )
            for label, *cells in rows
        ]
    has_room_for_words = room - len(machines) - len(figures) > _FEWEST_PIN_ROWS + _FEWEST_CHART_ROWS
    if height >= _ROWS_FOR_MORE_WORDS or (has_room_for_words and not move):
        reasons = [first_fit(width - 2, *each.wordings) for each in board_words.reasoning(view)]
        key = first_fit(width - 2, *board_words.pin_key(view, board_words.index_values(view, is_in_play=True)))
        figures += indent([key, *padded(reasons, 1)])
    spare = room - len(machines) - len(figures)
    if spare <= _FEWEST_PIN_ROWS:  # the timeline needs its ruler
        return [*machines, *figures]
    rows_of_pins = max(min(spare // 2 + 1, spare - _USUAL_CHART_ROWS), _FEWEST_PIN_ROWS)
    return [*machines, *pin_rows(comparison, columns, rows_of_pins - 1 + rows_of_pins % 2, labels), *figures]


def _squeezed(cell: Text, columns: Columns) -> Text:
    """Shorten a record such as "16 free of 24" to "16 of 24" or "16/24", where a column is narrow."""
    shorter = re.sub("free |paid |average ", "", plain(cell))
    shortest = shorter.replace(" of ", "/").partition(" in ")[0].replace("untried", "–")
    return first_fit(columns.players * columns.slot, cell, shorter, shortest)


def _numbers(view: View, columns: Columns, chosen: int | None) -> Line:
    """Draw the machines' numbers in place of their cabinets, with the chosen one lit."""
    room = columns.players * columns.slot
    cells = []
    for machine in columns.machines:
        number: Text = bold(f" {machine + 1} ")
        if machine == chosen:
            number = first_fit(room, *(bold(f" {machine + 1} {word}", "you reverse") for word in ("chosen ", "")))
        cells.append(columns.centred(fit(number, room, "^", Span("─", "frame"))))
    return columns.row(dim(f"of {view.arms}" if len(columns.machines) < view.arms else "machine"), cells)


def _course(review: Review, with_luck: bool, width: int, chart_rows: int) -> list[Line]:
    """Draw the whole game's chart, with both players' pulls above its ruler, and a mark at the move on show."""
    view = review.whole_game()
    if not view.played:
        return []
    figure = replace(regret_figure(view, with_luck), x_axis=Axis("round", 0, view.played, whole_numbers=True))
    if not review.is_at_the_end:
        figure = replace(figure, marks=(Mark("", review.played + 0.01),))
    series = tuple(replace(each, x=each.x[: view.played + 1], y=each.y[: view.played + 1]) for each in figure.series)
    *plot, ruler = chart_beside_its_title(
        replace(figure, series=series), Notation.of(view), width, max(chart_rows, _FEWEST_CHART_ROWS)
    )
    gutter = plain(ruler).index("└") + 1
    cells = len(plain(ruler)) - gutter
    lanes = []
    for side, lane in zip(SIDES, timeline(review, cells), strict=False):
        label = fit(Span(f"{view.short_name(side)} chose", side), gutter - 1)
        key = line(" ", Span("flagged", "bad reverse")) if any("reverse" in cell.style for cell in lane) else []
        lanes.append(at_most(line(label, Span("│", "frame"), lane, key), width))
    ruler = line(dim("round".ljust(gutter - 1)), dim(plain(ruler)[gutter - 1 :]))
    if not review.is_at_the_end:
        here = gutter + cell_of(review.played, view.played, cells)
        ruler = line(dim(plain(ruler)[:here]), bold("▲", "gold"), dim(plain(ruler)[here + 1 :]))
    return [*plot, *lanes, ruler] if chart_rows >= _FEWEST_CHART_ROWS else [*lanes, ruler]


def review_text(verdict: Verdict, width: int) -> list[Line]:
    """Draw a review for print: the verdict, a single game's ledger, and the moves that cost most."""
    width = min(width, _WIDEST_PROSE)
    lines = paragraphs(verdict_paragraphs(verdict), width)
    if len(verdict.tables) == 1:
        lines += [[], *ledger_table(verdict.session)]
    runs = [(run, each.session.header.table) for each in verdict.tables for run in costly_runs(each.moves)]
    runs.sort(key=lambda each: -each[0].price)
    for run, number in runs[:COSTLIEST_MOVES]:
        move = run.costliest
        when = f"Its costliest was round {move.row + 1:,}." if len(run.moves) > 1 else ""
        sentences: list[Text] = [
            f"Table {number}." if number else "",
            heading_of_a_run(run),
            when,
            reason(move),
            why_ucb_agrees(move),
        ]
        lines += [[], *wrap(joined(sentences, " "), width), *indent(price_table(move, width - 3), 3)]
    if others := [move for run, _ in runs[COSTLIEST_MOVES:] for move in run.moves]:
        total = fixed(sum(move.price for move in others))
        lines += [[], line(f"{counted(len(others), 'other move')} had a total price of {total}.")]
    return [*lines, [], *wrap(gloss_of_the_prices(runs[0][0].costliest), width)] if runs else lines


def ledger_table(session: Session) -> list[Line]:
    """Draw a game's ledger for print, and under it both regrets with their luck."""
    game = session.game
    regrets = [Notation.of(game.settings).regret(game.score(side).regret) for side in SIDES]
    *rows, (_, *totals) = ledger_rows(ledger_of(session))
    return table([*rows, ["pseudo-regret", *totals], ["regret", "", "", *regrets]], "<>>>>")
