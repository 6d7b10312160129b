"""Past games as a table."""

from collections.abc import Sequence
from pathlib import PurePath

from bandit_tui.render.lines import Line, Span, Text, bold, dim, fit, joined, line, table, width_of, wrap
from bandit_tui.render.notation import Notation
from bandit_tui.storage.history import History, Rejected, Summary

_RESULT_INKS = {"won": "good", "lost": "bad", "tied": ""}


def record_lines(history: History, width: int) -> list[Line]:
    if not history.record:
        return wrap(dim("No record yet: it counts finished first attempts, played without help."), width)
    against = [
        line(Span(rival, "rival"), f"\N{NO-BREAK SPACE}{tally['won']}–{tally['tied']}–{tally['lost']}")
        for rival, tally in history.record.items()
    ]
    return wrap(line(bold("Record"), dim(" (won–tied–lost)  "), joined(against, "  ")), width)


def session_rows(sessions: Sequence[Summary], with_ids: bool = False) -> list[Line]:
    """A header, then a line for each session."""
    rows: list[list[Text]] = [[dim(name) for name in ("id", "date", "game", "seed", "rival", "result", "state")]]
    for s in sessions:
        game = PurePath(s.scenario or "").stem or f"{s.arms} {s.family or 'mixed'}"
        date = f"{s.started.astimezone():%Y-%m-%d %H:%M}"
        rows.append([s.id, date, _at_most(game, 12), str(s.seed), _at_most(s.rival, 14), _result(s), _state(s)])
    return table([row[not with_ids :] for row in rows], "<<<<<<<")


def _at_most(text: str, width: int) -> Line:
    return fit(text, min(width, width_of(text)))


def _result(s: Summary) -> Line:
    notation = Notation(s.reward_offset)
    yours = notation.total(s.total_loss, s.played)
    theirs = "?" if s.rival_total_loss is None else notation.total(s.rival_total_loss, s.played)
    return line(bold(f"{s.result} ", _RESULT_INKS[s.result]) if s.result else "", f"{yours} : {theirs}")


def _state(s: Summary) -> Line:
    state = dim("finished") if s.result else Span(f"{s.played:,}/{s.rounds:,}", "warn")
    marks = [mark for mark in (s.show, *s.marks) if mark not in ("open", "unfinished")]
    return joined([state, *map(dim, marks)], " ")


def rejected_lines(rejected: Sequence[Rejected]) -> list[Line]:
    return [line(Span(entry.file, "bad"), f": {entry.reason}") for entry in rejected]


def history_text(history: History, width: int) -> list[Line]:
    if not history.sessions:
        return [line("No saved games yet. Play one with: bandit-tui")]
    return [*session_rows(history.sessions, with_ids=True), [], *record_lines(history, width)]
