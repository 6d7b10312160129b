"""The review's parts put together, for the screen and for print."""

from bandit_tui.core.game import FINISH, by_autopilot
from bandit_tui.core.text import counted
from bandit_tui.game.review.model.move import Move, Run, ucb_pull_at
from bandit_tui.game.review.model.verdict import Verdict
from bandit_tui.game.review.views.ledger import ledger
from bandit_tui.game.review.views.margin import margin_page
from bandit_tui.game.review.views.moves import position_table, timeline
from bandit_tui.game.review.words.moves import price_heading, reason, run_heading, run_reason, why_ucb_differs
from bandit_tui.game.review.words.verdict import verdict_paragraphs
from bandit_tui.kit.layout import at_most, beside, indent, padded, paragraphs, wrap
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed
from bandit_tui.kit.text import GoToRound, Line, Span, Text, bold, clickable, dim, joined, line

LEADING_RUNS = 3

_WIDEST_PROSE = 110
_ROWS_FOR_A_COMMENT = 9  # so that the timeline stands still from move to move
_LEAST_CHART = 10
_LEAST_CHART_WIDTH = 60
_TIMELINE_KEY = "Each line shows the pulls of one machine. The truly best machine is on top."
_PRICE = "A move's price is how much worse a total it should lead to, on what was known then."


def costliest_page(verdict: Verdict, width: int) -> list[Line]:
    """The verdict, and then the moves that cost most; or, without prices, the hindsight figures."""
    width = min(width, _WIDEST_PROSE)
    lines = paragraphs(verdict_paragraphs(verdict), width)
    if verdict.prices is None:
        return [*lines, [], *ledger(verdict.game, width)] if verdict.is_complete else lines
    if not verdict.runs:
        return [*lines, [], line("No move gave away as much as 0.01.")]
    for number, run in enumerate(verdict.runs[:LEADING_RUNS], 1):
        lines += [[], *_remark(number, run, width)]
    return [*lines, [], *paragraphs(_footnotes(verdict), width)]


def costliest_screen(verdict: Verdict, width: int, height: int) -> list[Line]:
    """A large screen has room for the margin too."""
    lines = costliest_page(verdict, width)
    beside_it = width - _WIDEST_PROSE - 2
    below_it = height - len(lines) - 1
    if verdict.is_complete and beside_it >= _LEAST_CHART_WIDTH:
        return beside(lines, _WIDEST_PROSE + 2, margin_page(verdict, beside_it, height))
    if verdict.is_complete and below_it >= _LEAST_CHART:
        return [*lines, [], *margin_page(verdict, width, below_it)]
    return lines


def _remark(number: int, run: Run, width: int) -> list[Line]:
    heading = line(Span(f"{number}", "key"), "  ", run_heading(run))
    body = _explanation(run.costliest, run_reason(run), width - 3)
    return [*wrap(clickable(heading, GoToRound(run.costliest.row + 1)), width), *indent(body, 3)]


def _explanation(move: Move, sentence: str, width: int) -> list[Line]:
    lines = [*wrap(sentence, width), *position_table(move, width)]
    if ucb := why_ucb_differs(move):
        lines += wrap(Span(ucb, "rival"), width)
    return lines


def _footnotes(verdict: Verdict) -> list[Text]:
    notes: list[Text] = []
    if others := verdict.runs[LEADING_RUNS:]:
        moves = counted(sum(len(run.moves) for run in others), "other move")
        notes.append(f"{moves} gave away {fixed(sum(run.price for run in others))} in all.")
    return [*notes, dim(_PRICE)]


def moves_page(verdict: Verdict, row: int, width: int, height: int) -> list[Line]:
    comment = _comment(verdict, row, min(width, _WIDEST_PROSE))
    lines = timeline(verdict, width, height - _ROWS_FOR_A_COMMENT - 1, row)
    lines += [at_most(dim(_TIMELINE_KEY), width), *padded(comment, max(len(comment), _ROWS_FOR_A_COMMENT))]
    if height - len(lines) >= _LEAST_CHART:
        lines += margin_page(verdict, width, height - len(lines), mark=row + 1)
    return lines


def _comment(verdict: Verdict, row: int, width: int) -> list[Line]:
    if not verdict.moves:
        ucb = f"{verdict.game.settings.ucb_title} would have pulled machine {ucb_pull_at(verdict.game, row) + 1}."
        heading = joined([bold(f"Round {row + 1:,}"), *_marks(verdict, row)], "  ")
        return paragraphs([heading, _hindsight(verdict, row), ucb], width)
    move = verdict.moves[row]
    heading = joined([price_heading(move), *_marks(verdict, row)], "  ")
    return [
        *wrap(heading, width),
        *_explanation(move, reason(move), width),
        *wrap(dim(_hindsight(verdict, row)), width),
    ]


def _marks(verdict: Verdict, row: int) -> list[Span]:
    by = verdict.game.by[row]
    marks = []
    if by_autopilot(by):
        marks.append(f"autopilot {by}")
    if by == FINISH:
        marks.append("finish key")
    if verdict.game.show[row] == "all":
        marks.append("means revealed")
    return [Span(mark, "warn") for mark in marks]


def _hindsight(verdict: Verdict, row: int) -> str:
    game = verdict.game
    notation = Notation.of(game.settings)
    machine = game.pulls["you"][row]
    outcome = f"The pull of machine {machine + 1} {notation.pull_outcome(game.losses[row, machine])}."
    if game.gaps[machine] == 0:
        return f"{outcome} In hindsight it was the best machine."
    return f"{outcome} In hindsight it is {notation.gap(game.gaps[machine])} worse than the best."


def review_text(verdict: Verdict, width: int) -> list[Line]:
    return [
        *costliest_page(verdict, width),
        [],
        *margin_page(verdict, width, 14),
        [],
        *timeline(verdict, width, 22, None),
    ]
