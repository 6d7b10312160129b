"""Past games as a table."""

from collections.abc import Mapping, Sequence
from pathlib import PurePath

from bandit_tui.features.history.words import NO_RECORD, game_cell, notes_on, record_line, result_cell, score_cell
from bandit_tui.game.review.model.verdict import Verdict
from bandit_tui.kit.layout import at_most, fit, paragraphs, table, width_of
from bandit_tui.kit.text import Line, Span, Text, bold, dim, joined, line
from bandit_tui.storage.history import History, Rejected, Summary, records_by_conditions

# The widths add up to what 80 columns hold.
_COLUMNS = {"date": 12, "game": 13, "rival": 8, "result": 14, "score": 10, "notes": 10}


def header_row() -> Line:
    return _fixed_row([dim(name) for name in _COLUMNS])


def entry_row(entry: Summary | Rejected, verdict: Verdict | None) -> Line:
    if isinstance(entry, Rejected):
        return line(Span("damaged  ", "bad"), PurePath(entry.file).name)
    notes = notes_on(entry)
    first_note = "".join(notes[:1]) + ("…" if len(notes) > 1 else "")
    return _fixed_row([f"{entry.started.astimezone():%b %d %H:%M}", *_cells(entry, verdict), dim(first_note)])


def _fixed_row(cells: Sequence[Text]) -> Line:
    return joined([fit(cell, width) for cell, width in zip(cells, _COLUMNS.values(), strict=True)], "  ")


def history_text(history: History, verdicts: Mapping[str, Verdict], width: int) -> list[Line]:
    """Draw the list for print, with the ids that other commands take."""
    if not history.sessions:
        return [line("No saved games yet. Play one with: bandit-tui")]
    rows: list[list[Text]] = [[dim(name) for name in ("id", *_COLUMNS)]]
    for summary in history.sessions:
        verdict = verdicts.get(summary.file)
        date = f"{summary.started.astimezone():%Y-%m-%d %H:%M}"
        rows.append([summary.id, date, *_cells(summary, verdict), dim(" ".join(notes_on(summary)))])
    examples = {summary.conditions: summary for summary in history.sessions}
    records = [record_line(examples[kind], record) for kind, record in records_by_conditions(history.sessions).items()]
    lines = table(rows, "<<<<<><")
    ids_have_dates = all(summary.id[:8].isdigit() for summary in history.sessions)
    if ids_have_dates and max(map(width_of, lines)) > width:
        lines = table([[game_id, *cells] for game_id, _, *cells in rows], "<<<<><", gap=1)
    return [*lines, [], *paragraphs(records or [line(bold("No record yet. "), dim(NO_RECORD))], width)]


def _cells(summary: Summary, verdict: Verdict | None) -> list[Text]:
    game = at_most(game_cell(summary), _COLUMNS["game"])
    return [game, summary.rival_title, result_cell(summary), score_cell(verdict)]
