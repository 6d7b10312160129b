"""What the list of games says about each game, and about a record."""

from collections.abc import Mapping
from pathlib import PurePath

from bandit_tui.core.machines.catalog import DEFAULT_FAMILY
from bandit_tui.core.regret import Result
from bandit_tui.core.text import counted
from bandit_tui.game.review.model.verdict import Verdict
from bandit_tui.game.review.words.verdict import verdict_paragraphs
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed
from bandit_tui.kit.text import Line, Span, Text, bold, dim, joined, line
from bandit_tui.storage.history import History, Rejected, Summary

_RESULT_STYLES = {"won": "good", "lost": "bad"}
NO_RECORD = "Only finished first attempts without help count."


def count_line(history: History) -> Line:
    parts = [dim(counted(len(history.sessions), "game"))]
    if history.rejected:
        parts.append(Span(f"{len(history.rejected):,} damaged, listed last", "bad"))
    return joined(parts, "  ")


def entry_details(entry: Summary | Rejected, verdict: Verdict | None) -> list[Text]:
    if isinstance(entry, Rejected):
        return [Span(entry.reason, "bad")]
    seed = [] if entry.seed is None else [f"seed {entry.seed}"]
    facts = dim(", ".join([entry.player, f"{entry.started.astimezone():%Y-%m-%d}", *seed, *notes_on(entry)]))
    if verdict is None:
        return [facts, dim(f"Id: {entry.id}")]
    return [*verdict_paragraphs(verdict), facts]


def record_line(like: Summary, record: Mapping[Result, int] | None) -> Line:
    """Give the wins and losses among the games that differ from this one only in their seed."""
    machines = PurePath(like.scenario).stem if like.scenario else f"{like.arms} {like.family} machines"
    size = counted(like.tables, "table") if like.tables else counted(like.rounds, "round")
    kind = f"{machines}, {size}, {like.rival}, {like.show}"
    if record is None:
        return line(bold("You have no record in this kind of game"), f" ({kind}). ", dim(NO_RECORD))
    return line(
        bold(f"{record['won']} won, {record['tied']} tied, {record['lost']} lost"),
        f" without help in this kind of game ({kind})",
    )


def game_cell(summary: Summary) -> str:
    if summary.scenario:
        return PurePath(summary.scenario).stem
    size = f"{summary.arms}×{summary.rounds:,}"
    if summary.family in (None, DEFAULT_FAMILY):
        return size
    return f"{size} {str(summary.family)[:5]}."


def result_cell(summary: Summary) -> Span:
    if summary.result is None and summary.tables:
        return Span(f"table {summary.table} of {summary.tables}", "warn")
    if summary.result is None or summary.rival_total_loss is None:
        return Span(f"round {min(summary.played + 1, summary.rounds):,}", "warn")
    if summary.watched:
        return dim("watched")
    if summary.result == "tied":
        return bold("tied")
    margin = Notation().amount(abs(summary.total_loss - summary.rival_total_loss))
    return bold(f"{summary.result} by {margin}", _RESULT_STYLES[summary.result])


def score_cell(verdict: Verdict | None) -> Text:
    if verdict is None or verdict.score is None:
        return ""
    return line(Span(fixed(verdict.score, 0), "you"), dim(" of 100"))


def notes_on(summary: Summary) -> list[str]:
    level = {"blind": ["blind"], "open": [], "all": ["means shown"]}[summary.show]
    if summary.rated:
        level = ["daily" if summary.daily else "rated"]
    return [mark for mark in summary.marks if mark != "unfinished"] + level
