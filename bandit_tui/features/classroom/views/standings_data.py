"""A class's results, as JSON and for a spreadsheet."""

from collections.abc import Iterator, Sequence

from bandit_tui.core.command import game_command
from bandit_tui.features.classroom.model.standings import Placing, Standings, Table
from bandit_tui.kit.tables import csv_text
from bandit_tui.storage.disclosure import shown_if

_HEADINGS = (
    "game",
    "seed",
    "show",
    "rank",
    "player",
    "file",
    "played",
    "total_loss",
    "regret",
    "pseudo_regret",
    "marks",
    "rival",
    "rival_total_loss",
    "rival_pseudo_regret",
    "accuracy",
)


def command_of(table: Table) -> str | None:
    """Return the command that deals the table's game, unless it is pooled or that would give a game away."""
    if table.is_pooled or not table.shows_settings:
        return None
    return game_command(table.settings, "--show", table.example.conditions.show)


def standings_report(standings: Standings) -> dict[str, object]:
    return {"games": [_table_report(table) for table in standings.tables], "rejected": standings.rejected}


def _table_report(table: Table) -> dict[str, object]:
    command = command_of(table)
    return {
        "command": command,
        "show": table.example.conditions.show,
        "settings": shown_if(command is not None, table.settings),
        "rival": shown_if(not table.is_pooled, table.example.rival_score),
        "players": [_player_report(placing) for placing in table.placings],
    }


def _player_report(placing: Placing) -> dict[str, object]:
    submission = placing.submission
    return {
        "rank": placing.rank,
        "player": submission.player,
        "file": submission.file,
        "played": submission.played,
        "total_loss": submission.total_loss,
        "regret": submission.regret,
        "pseudo_regret": submission.pseudo_regret,
        "marks": placing.marks,
        "accuracy": submission.accuracy,
        "seed": shown_if(submission.allowed.seed, submission.settings.seed),
    }


def standings_rows(standings: Standings) -> Iterator[Sequence[object]]:
    """The headings, and then a row for each player of each game."""
    yield _HEADINGS
    for number, table in enumerate(standings.tables, 1):
        for placing in table.placings:
            submission = placing.submission
            rival = submission.rival_score
            cells = _player_report(placing) | {
                "game": number,
                "show": submission.conditions.show,
                "player": csv_text(submission.player),
                "file": csv_text(submission.file),
                "marks": " ".join(placing.marks),
                "rival": submission.settings.rival,
                "rival_total_loss": rival.total_loss if rival else None,
                "rival_pseudo_regret": rival.pseudo_regret if rival else None,
            }
            yield [cells[heading] for heading in _HEADINGS]
