"""Draws the result of a table with stakes, and that of a set."""

from collections.abc import Sequence

from bandit_tui.core.game import Game
from bandit_tui.game.board.model.curves import figure_with_best_play
from bandit_tui.game.result.views import machines_table
from bandit_tui.game.review.model.verdict import TableVerdict, Verdict
from bandit_tui.game.review.words.moves import mark_of, price_heading, reason
from bandit_tui.game.review.words.subject import Subject
from bandit_tui.game.review.words.verdict import set_paragraphs, table_paragraphs
from bandit_tui.kit.charts import braille
from bandit_tui.kit.layout import at_most, beside, centred, indent, padded, paragraphs, table, width_of, window
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed
from bandit_tui.kit.pixels import banner
from bandit_tui.kit.text import Line, SelectMove, Span, Text, bold, clickable, dim, joined, line, styled

_WIDEST = 110
_ROWS_FOR_A_REASON = 5  # so that nothing jumps from move to move
_LEAST_CHART = (27, 5)  # width and height
_TALLEST_CHART = 18
_WIDEST_TITLE = 20
_MOST_MARKS = 12


def table_page(verdict: Verdict, chosen: int, texts: Sequence[Text], width: int, height: int) -> list[Line]:
    """Draw the score and the totals, the verdict on the `chosen` move, the true odds, and the curves."""
    assert verdict.table
    margin = max(width - _WIDEST, 0) // 2
    width = min(width, _WIDEST)
    move = verdict.table.moves[chosen]
    explanation = paragraphs([line(price_heading(move), "."), reason(move)], width)
    parts = [
        centred(paragraphs([*table_paragraphs(verdict), *texts], width), width),
        [_moves(verdict.table, chosen, width), *padded(explanation, max(len(explanation), _ROWS_FOR_A_REASON))],
    ]
    lines = [text for part in parts for text in ([], *part)]
    lines += [[], *_odds_and_curves(verdict, verdict.table, width, min(height - len(lines) - 1, _TALLEST_CHART))]
    return indent(lines, margin)


def _moves(judged: TableVerdict, chosen: int, width: int) -> Line:
    """Draw a mark and a stake for as many moves around the chosen one as fit."""
    cells = []
    for move in judged.moves:
        cell = line(" ", mark_of(move), f" {move.stake:,} ")
        cells.append(clickable(styled(cell, "reverse") if move.number == chosen else cell, SelectMove(move.number)))
    label = dim("Moves ")
    room = max((width - width_of(label)) // max(width_of(cell) + 1 for cell in cells), 1)
    return line(label, joined([cells[place] for place in window(len(cells), room, chosen)], " "))


def _odds_and_curves(verdict: Verdict, judged: TableVerdict, width: int, height: int) -> list[Line]:
    game = verdict.game
    odds = machines_table(game, width, engine_pulls=judged.engine_pulls)
    used = max(map(width_of, odds)) + 3
    least_width, least_height = _LEAST_CHART
    if width - used >= least_width and height >= least_height:
        return beside(odds, used, _curves(game, judged, width - used, height))
    if height - len(odds) > least_height:
        return [*odds, [], *_curves(game, judged, width, height - len(odds) - 1)]
    return odds


def _curves(game: Game, judged: TableVerdict, width: int, height: int) -> list[Line]:
    figure = figure_with_best_play(game, judged.engine_pulls)
    names = [each.label for each in figure.series]
    return [[bold(figure.title)], *braille.draw(figure, width, height - 1, names=names)]


def set_page(verdict: Verdict, last: Sequence[Line], width: int, height: int) -> list[Line]:
    """Draw a set's score, a row for each table, and then the `last` lines."""
    body = [*centred(paragraphs(set_paragraphs(verdict), width), width), [], *centred(tables_list(verdict), width)]
    lines = [*body, [], *last]
    if verdict.set_score is not None:
        large = centred([Span(row, "gold") for row in banner(fixed(verdict.set_score, 0))], width)
        if len(lines) + len(large) < height:
            lines = [*large, [], *lines]
    return [*padded([], (height - len(lines)) // 3), *lines]


def tables_list(verdict: Verdict) -> list[Line]:
    """Draw each table's marks, its score, and both totals."""
    you = Subject.of(verdict.tables[0].game).label
    rival = verdict.game.settings.rival_policy.title
    noun = Notation.of(verdict.game.settings).words.noun
    rows: list[list[Text]] = [[dim(name) for name in ("table", "moves", "score", f"{noun}: {you}", rival, "")]]
    for number, each in enumerate(verdict.tables, 1):
        game = each.game
        notation = Notation.of(game.settings)
        rows.append(
            [
                at_most(f"{number}  {each.session.header.table_title}".strip(), _WIDEST_TITLE),
                [mark_of(move) for move in each.moves[:_MOST_MARKS]] if each.table else "",
                "" if each.score is None else bold(fixed(each.score, 0)),
                Span(notation.total(game.total_loss("you"), game.played), "you"),
                Span(notation.total(game.total_loss("rival"), game.played), "rival"),
                dim(game.result if game.finished else "unfinished"),
            ]
        )
    return table(rows, "<<>>><", gap=3)
