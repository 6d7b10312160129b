"""A class's results, for print."""

from pathlib import PurePath

import numpy as np

from bandit_tui.analysis.classroom.standings import PlayerResult, Standings, Table
from bandit_tui.core.regret import result_of
from bandit_tui.core.text import counted
from bandit_tui.render.histogram import axis_around, histogram, pointer
from bandit_tui.render.history import rejected_lines
from bandit_tui.render.lines import Line, Span, Text, bold, dim, fit, line, table, width_of
from bandit_tui.render.notation import Notation

_WIDEST_NAME = 30
_WIDEST_HISTOGRAM = 72
_HISTOGRAM_HEIGHT = 6
_FEWEST_BINS = 12
_MOST_BINS = 36


def standings_text(standings: Standings, width: int) -> list[Line]:
    lines: list[Line] = []
    for game in standings.games:
        lines.append([bold(game.command)])
        lines += _ranking(game)
        lines.append([])
        if _finishers(game):
            lines += _class_histogram(game, min(width, _WIDEST_HISTOGRAM))
            lines.append([])
    if standings.rejected:
        lines.append([bold(f"{counted(len(standings.rejected), 'file')} rejected")])
        lines += rejected_lines(standings.rejected)
    return lines


def _finishers(game: Table) -> list[PlayerResult]:
    return [player for player in game.players if player.rank is not None]


def _ahead_of_rival(game: Table) -> int:
    results = [result_of(player.total_loss, game.rival.total_loss) for player in _finishers(game)]
    return results.count("won")


def _ranking(game: Table) -> list[Line]:
    notation = Notation.of(game.settings)
    headings = ("#", "player", f"total {notation.words.noun}", "pseudo-regret", "file", "marks")
    header: list[Text] = [dim(heading) for heading in headings]
    rows = [_player_row(player, notation) for player in game.players]
    rows.insert(_ahead_of_rival(game), _rival_row(game, notation))
    return table([header, *rows], "><>><<")


def _player_row(player: PlayerResult, notation: Notation) -> list[Text]:
    name_width = min(width_of(player.player), _WIDEST_NAME)
    marks = [_mark_text(mark, player) for mark in player.marks]
    return [
        str(player.rank or "–"),
        fit(player.player, name_width),
        notation.total(player.total_loss, player.played),
        notation.regret(player.pseudo_regret),
        dim(PurePath(player.file).name),
        Span(", ".join(marks), "warn"),
    ]


def _mark_text(mark: str, player: PlayerResult) -> str:
    if mark == "unfinished":
        return f"{mark} ({player.played:,} rounds)"
    return mark


def _rival_row(game: Table, notation: Notation) -> list[Text]:
    cells = (
        "",
        f"{game.settings.rival_policy.title} (rival)",
        notation.total(game.rival.total_loss, game.settings.rounds),
        notation.regret(game.rival.pseudo_regret),
    )
    return [bold(cell, "rival") for cell in cells]


def _class_histogram(game: Table, width: int) -> list[Line]:
    rival_title = game.settings.rival_policy.title
    regrets = np.array([player.pseudo_regret for player in _finishers(game)])
    axis = axis_around(regrets, game.rival.pseudo_regret)
    bins = min(max(2 * len(regrets) ** 0.5, _FEWEST_BINS), _MOST_BINS)
    bin_width = (axis.high - axis.low) / bins
    note = f"  {_ahead_of_rival(game)} of {len(regrets)} finished ahead of {rival_title}"
    return [
        line(bold("Pseudo-regret of the class"), dim(note)),
        *histogram(regrets, axis, (width, _HISTOGRAM_HEIGHT), lambda _: "you", bin_width),
        pointer(axis, width, game.rival.pseudo_regret, Span(rival_title, "rival")),
    ]
