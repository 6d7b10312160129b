"""The review's parts put together, for the screen and for print."""

from bandit_tui.core.text import counted
from bandit_tui.game.board.curves import regret_panel
from bandit_tui.game.review.model.move import Move, MoveRun
from bandit_tui.game.review.model.review import LEADING_RUNS
from bandit_tui.game.review.model.verdict import Verdict
from bandit_tui.game.review.views.ledger import ledger
from bandit_tui.game.review.views.moves import position_table, timeline
from bandit_tui.game.review.words.lessons import lesson_link
from bandit_tui.game.review.words.moves import (
    circumstances,
    hindsight,
    price_heading,
    reason,
    run_heading,
    run_reason,
    why_ucb_differs,
)
from bandit_tui.game.review.words.verdict import verdict_details, verdict_paragraphs
from bandit_tui.game.session.view import view_of
from bandit_tui.kit.layout import at_most, indent, padded, paragraphs, wrap
from bandit_tui.kit.numbers import fixed
from bandit_tui.kit.text import Line, SelectMove, Span, Text, bold, clickable, dim, joined, line

_WIDEST_PROSE = 110
_ROWS_FOR_A_COMMENT = 9  # so that the timeline stands still from move to move
_TIMELINE_KEY = "Each line shows the pulls of one machine. The truly best machine is on top."
_PRICE = (
    "A move's price is how much worse a total you should expect for having made it and not the best move, "
    "on what was known then."
)


def costliest_page(verdict: Verdict, width: int) -> list[Line]:
    """Draw the verdict on a game or a set, and then the moves that cost most or, without prices, the pseudo-regret."""
    width = min(width, _WIDEST_PROSE)
    lines = paragraphs([*verdict_paragraphs(verdict), *verdict_details(verdict)], width)
    if not any(table.moves for table in verdict.tables):
        return [*lines, [], *ledger(verdict.game, width)] if verdict.is_complete and not verdict.earlier else lines
    runs = [(table.session.header, run) for table in verdict.tables for run in table.runs]
    runs.sort(key=lambda each: -each[1].price)
    if not runs:
        return [*lines, [], line("No move had a price of as much as 0.01.")]
    for place, (header, run) in enumerate(runs[:LEADING_RUNS]):
        table = f"Table {header.table}. " if header.table else ""
        heading = line(Span(f"{place + 1}", "key"), "  ", table, run_heading(run))
        body = _explanation(run.costliest, run_reason(run), width - 3)
        lines += [[], *wrap(clickable(heading, SelectMove(place)), width), *indent(body, 3)]
    return [*lines, [], *paragraphs(_footnotes([run for _, run in runs[LEADING_RUNS:]]), width)]


def _explanation(move: Move, sentence: str, width: int) -> list[Line]:
    lines = [*wrap(joined([sentence, lesson_link(move)], " "), width), *position_table(move, width)]
    if ucb := why_ucb_differs(move):
        lines += wrap(Span(ucb, "rival"), width)
    return lines


def _footnotes(others: list[MoveRun]) -> list[Text]:
    notes: list[Text] = []
    if others:
        moves = counted(sum(len(run.moves) for run in others), "other move")
        notes.append(f"{moves} had a total price of {fixed(sum(run.price for run in others))}.")
    return [*notes, dim(_PRICE)]


def moves_page(verdict: Verdict, row: int, width: int, height: int) -> list[Line]:
    comment = _comment(verdict, row, min(width, _WIDEST_PROSE))
    lines = timeline(verdict, width, height - _ROWS_FOR_A_COMMENT - 1, row)
    lines += [at_most(dim(_TIMELINE_KEY), width), *padded(comment, max(len(comment), _ROWS_FOR_A_COMMENT))]
    return lines


def _comment(verdict: Verdict, row: int, width: int) -> list[Line]:
    if not verdict.moves:
        settings = verdict.game.settings
        pick = settings.ucb.choose(verdict.game.prefix(row).observed("you"))[0]
        ucb = f"{settings.ucb_title} would have pulled machine {pick + 1}."
        heading = joined([bold(f"Round {row + 1:,}"), *circumstances(verdict.game, row)], "  ")
        return paragraphs([heading, hindsight(verdict.game, row), ucb], width)
    move = verdict.move_at(row)
    heading = joined([price_heading(move), *circumstances(verdict.game, row)], "  ")
    return [
        *wrap(heading, width),
        *_explanation(move, reason(move), width),
        *wrap(dim(hindsight(verdict.game, row)), width),
    ]


def review_text(verdict: Verdict, width: int) -> list[Line]:
    if verdict.earlier:
        return costliest_page(verdict, width)
    return [
        *costliest_page(verdict, width),
        [],
        *regret_panel(view_of(verdict.game, "all"), width, 14, framed=False),
        [],
        *timeline(verdict, width, 22, None),
    ]
