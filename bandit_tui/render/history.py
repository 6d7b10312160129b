"""Past games as a table."""

from collections.abc import Sequence
from pathlib import PurePath

from bandit_tui.core.text import counted
from bandit_tui.render.lines import Line, Span, Text, at_most, bold, dim, joined, line, table, wrap
from bandit_tui.render.notation import Notation
from bandit_tui.storage.history import History, Rejected, Summary

_COLUMNS = ("date", "game", "seed", "rival", "result", "state")
_RESULT_INKS = {"won": "good", "lost": "bad", "tied": ""}


def count_line(history: History) -> Line:
    parts = [dim(counted(len(history.sessions), "game"))]
    if history.rejected:
        parts.append(Span(f"{len(history.rejected):,} damaged, listed last", "bad"))
    return joined(parts, "  ")


def record_line(history: History) -> Line:
    if not history.record:
        return [dim("No record yet: it counts finished first attempts, played without help.")]
    against = [
        line(Span(rival, "rival"), f"\N{NO-BREAK SPACE}{tally['won']}–{tally['tied']}–{tally['lost']}")
        for rival, tally in history.record.items()
    ]
    return line(bold("Record"), dim(" (won–tied–lost)  "), joined(against, "  "))


def history_rows(history: History) -> list[Line]:
    """For the screen: a header, a line for each game, and one for each damaged file."""
    rows = [[dim(name) for name in _COLUMNS], *(_cells(summary) for summary in history.sessions)]
    damaged = [line(Span("damaged  ", "bad"), PurePath(entry.file).name) for entry in history.rejected]
    return table(rows, "<" * len(_COLUMNS)) + damaged


def history_text(history: History, width: int) -> list[Line]:
    """For print, with the ids that other commands take."""
    if not history.sessions:
        return [line("No saved games yet. Play one with: bandit-tui")]
    rows: list[list[Text]] = [[dim(name) for name in ("id", *_COLUMNS)]]
    rows += [[summary.id, *_cells(summary)] for summary in history.sessions]
    return [*table(rows, "<" * len(rows[0])), [], *wrap(record_line(history), width)]


def entry_details(entry: Summary | Rejected) -> Span:
    if isinstance(entry, Rejected):
        return Span(entry.reason, "bad")
    marks = ", ".join((f"show {entry.show}", *entry.marks))
    return dim(f"{entry.player}, {counted(entry.rounds, 'round')}, {marks}. Id: {entry.id}")


def rejected_lines(rejected: Sequence[Rejected]) -> list[Line]:
    return [line(Span(entry.file, "bad"), f": {entry.reason}") for entry in rejected]


def _cells(summary: Summary) -> Sequence[Text]:
    game = PurePath(summary.scenario or "").stem or f"{summary.arms} {summary.family or 'mixed'}"
    date = f"{summary.started.astimezone():%Y-%m-%d %H:%M}"
    return date, at_most(game, 12), str(summary.seed), at_most(summary.rival, 14), _result(summary), _state(summary)


def _result(summary: Summary) -> Line:
    notation = Notation(summary.reward_offset)
    yours = notation.total(summary.total_loss, summary.played)
    theirs = "?"
    if summary.rival_total_loss is not None:
        theirs = notation.total(summary.rival_total_loss, summary.played)
    if summary.result is None:
        return line(f"{yours} : {theirs}")
    return line(bold(f"{summary.result} ", _RESULT_INKS[summary.result]), f"{yours} : {theirs}")


def _state(summary: Summary) -> Line:
    state = dim("finished")
    if summary.result is None:
        state = Span(f"{summary.played:,}/{summary.rounds:,}", "warn")
    marks = [dim(mark) for mark in (summary.show, *summary.marks) if mark not in ("open", "unfinished")]
    return joined([state, *marks], " ")
