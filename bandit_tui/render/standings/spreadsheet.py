"""A class's results, for a spreadsheet."""

from collections.abc import Iterator, Sequence

from bandit_tui.analysis.classroom.standings import Standings
from bandit_tui.render.csv_text import csv_text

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
)


def standings_rows(standings: Standings) -> Iterator[Sequence[object]]:
    """The headings, and then a row for each player of each game."""
    yield _HEADINGS
    for number, game in enumerate(standings.games, 1):
        for player in game.players:
            yield (
                number,
                game.settings.seed,
                game.show,
                player.rank,
                csv_text(player.player),
                csv_text(player.file),
                player.played,
                player.total_loss,
                player.regret,
                player.pseudo_regret,
                " ".join(player.marks),
                game.settings.rival,
                game.rival.total_loss,
                game.rival.pseudo_regret,
            )
