"""Past games as a table."""

from collections.abc import Mapping, Sequence
from pathlib import PurePath

from bandit_tui.core.machines.catalog import DEFAULT_FAMILY
from bandit_tui.core.policies.catalog import CATALOG
from bandit_tui.core.regret import Result
from bandit_tui.core.text import counted
from bandit_tui.game.review.model.verdict import Verdict
from bandit_tui.game.review.words.verdict import rounded_split, verdict_paragraphs
from bandit_tui.kit.layout import at_most, fit, table
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed, signed
from bandit_tui.kit.text import Line, Span, Text, bold, dim, joined, line
from bandit_tui.storage.history import History, Rejected, Summary, records_by_conditions

# The widths add up to what 80 columns hold.
_COLUMNS = {"date": 12, "game": 13, "rival": 8, "result": 14, "accuracy": 9, "notes": 11}
_RESULT_STYLES = {"won": "good", "lost": "bad"}
_NO_RECORD = "It counts finished first attempts, played without help."


def count_line(history: History) -> Line:
    parts = [dim(counted(len(history.sessions), "game"))]
    if history.rejected:
        parts.append(Span(f"{len(history.rejected):,} damaged, listed last", "bad"))
    return joined(parts, "  ")


def header_row() -> Line:
    return _fixed_row([dim(name) for name in _COLUMNS])


def entry_row(entry: Summary | Rejected, verdict: Verdict | None) -> Line:
    if isinstance(entry, Rejected):
        return line(Span("damaged  ", "bad"), PurePath(entry.file).name)
    notes = _notes(entry)
    first_note = "".join(notes[:1]) + ("…" if len(notes) > 1 else "")
    return _fixed_row([f"{entry.started.astimezone():%b %d %H:%M}", *_cells(entry, verdict), dim(first_note)])


def _fixed_row(cells: Sequence[Text]) -> Line:
    return joined([fit(cell, width) for cell, width in zip(cells, _COLUMNS.values(), strict=True)], "  ")


def entry_details(entry: Summary | Rejected, verdict: Verdict | None) -> list[Text]:
    if isinstance(entry, Rejected):
        return [Span(entry.reason, "bad")]
    seed = [] if entry.seed is None else [f"seed {entry.seed}"]
    facts = dim(", ".join([entry.player, f"{entry.started.astimezone():%Y-%m-%d}", *seed, *_notes(entry)]))
    if verdict is None:
        return [facts, dim(f"Id: {entry.id}")]
    return [*verdict_paragraphs(verdict), facts]


def record_line(like: Summary, record: Mapping[Result, int] | None) -> Line:
    """Among the games that differ from this one only in their seed."""
    machines = PurePath(like.scenario).stem if like.scenario else f"{like.arms} {like.family} machines"
    kind = f"{machines}, {counted(like.rounds, 'round')}, {like.rival}, {like.show}"
    if record is None:
        return line(bold("No record in this kind of game"), f" ({kind}). ", dim(_NO_RECORD))
    return line(
        bold(f"{record['won']} won, {record['tied']} tied, {record['lost']} lost"),
        f" without help in this kind of game ({kind})",
    )


def history_text(history: History, verdicts: Mapping[str, Verdict]) -> list[Line]:
    """For print, with the ids that other commands take."""
    if not history.sessions:
        return [line("No saved games yet. Play one with: bandit-tui")]
    names = ("id", "date", "game", "rival", "result", "accuracy", "choices", "luck", "notes")
    rows: list[list[Text]] = [[dim(name) for name in names]]
    for summary in history.sessions:
        verdict = verdicts.get(summary.file)
        date = f"{summary.started.astimezone():%Y-%m-%d %H:%M}"
        rows.append([summary.id, date, *_cells(summary, verdict), *_split(verdict), dim(" ".join(_notes(summary)))])
    examples = {summary.conditions: summary for summary in history.sessions}
    records = [record_line(examples[kind], record) for kind, record in records_by_conditions(history.sessions).items()]
    return [*table(rows, "<<<<<<>><"), [], *(records or [line(bold("No record yet. "), dim(_NO_RECORD))])]


def _cells(summary: Summary, verdict: Verdict | None) -> list[Text]:
    rival = CATALOG[summary.rival.partition(":")[0]].title
    return [at_most(_game(summary), _COLUMNS["game"]), rival, _result(summary), _accuracy(verdict)]


def _game(summary: Summary) -> str:
    if summary.scenario:
        return PurePath(summary.scenario).stem
    size = f"{summary.arms}×{summary.rounds:,}"
    if summary.family in (None, DEFAULT_FAMILY):
        return size
    return f"{size} {str(summary.family)[:5]}."


def _result(summary: Summary) -> Span:
    if summary.result is None or summary.rival_total_loss is None:
        return Span(f"{summary.played:,}/{summary.rounds:,}", "warn")
    if summary.watched:
        return dim("watched")
    if summary.result == "tied":
        return bold("tied")
    margin = Notation().amount(abs(summary.total_loss - summary.rival_total_loss))
    return bold(f"{summary.result} by {margin}", _RESULT_STYLES[summary.result])


def _accuracy(verdict: Verdict | None) -> Text:
    prices = verdict.prices if verdict else None
    if prices is None or prices.you.accuracy is None or prices.rival.accuracy is None:
        return ""
    return line(Span(fixed(prices.you.accuracy, 0), "you"), " : ", Span(fixed(prices.rival.accuracy, 0), "rival"))


def _split(verdict: Verdict | None) -> list[str]:
    if verdict is None or verdict.prices is None:
        return ["", ""]
    return [signed(fixed(part, 1)) for part in rounded_split(verdict)]


def _notes(summary: Summary) -> list[str]:
    level = {"blind": ["blind"], "open": [], "all": ["means shown"]}[summary.show]
    if summary.rated:
        level = ["daily" if summary.daily else "rated"]
    return [mark for mark in summary.marks if mark != "unfinished"] + level
