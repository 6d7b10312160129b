"""A class's results, for print and for a spreadsheet."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath

import numpy as np

from bandit_tui.analysis.classroom.standings import Standings, Table
from bandit_tui.core.regret import result_of
from bandit_tui.core.text import counted
from bandit_tui.render.export import csv_text
from bandit_tui.render.histogram import around, histogram, pointer
from bandit_tui.render.history import rejected_lines
from bandit_tui.render.lines import Line, Span, Text, bold, dim, fit, line, table, width_of
from bandit_tui.render.notation import Notation


def standings_text(standings: Standings, width: int) -> list[Line]:
    lines = [text for game in standings.games for text in _game(game, width)]
    if standings.rejected:
        lines += [[bold(f"{counted(len(standings.rejected), 'file')} rejected")], *rejected_lines(standings.rejected)]
    return lines


def _game(game: Table, width: int) -> list[Line]:
    settings, notation, rival = game.settings, Notation.of(game.settings), game.rival
    title = settings.policy(settings.rival).title
    rows: list[list[Text]] = []
    for p in game.players:
        marks = ", ".join(f"{mark} ({p.played:,} rounds)" if mark == "unfinished" else mark for mark in p.marks)
        name = fit(p.player, min(width_of(p.player), 30))
        totals = notation.total(p.total_loss, p.played), notation.regret(p.pseudo_regret)
        rows.append([str(p.rank or "–"), name, *totals, dim(PurePath(p.file).name), Span(marks, "warn")])
    finished = [p for p in game.players if p.rank]
    ahead = sum(result_of(p.total_loss, rival.total_loss) == "won" for p in finished)
    totals = notation.total(rival.total_loss, settings.rounds), notation.regret(rival.pseudo_regret)
    rows.insert(ahead, [bold(cell, "rival") for cell in ("", f"{title} (rival)", *totals)])
    header: list[Text] = [
        dim(name) for name in ("#", "player", f"total {notation.words.noun}", "pseudo-regret", "file", "marks")
    ]
    lines = [[bold(game.command)], *table([header, *rows], "><>><<"), []]
    if finished:
        values = np.array([p.pseudo_regret for p in finished])
        across, columns = around(values, rival.pseudo_regret), min(width, 72)
        bin_width = (across.high - across.low) / min(max(2 * len(values) ** 0.5, 12), 36)
        lines += [
            line(bold("Pseudo-regret of the class"), dim(f"  {ahead} of {len(finished)} finished ahead of {title}")),
            *histogram(values, across, (columns, 6), lambda _: "you", bin_width),
            pointer(across, columns, rival.pseudo_regret, Span(title, "rival")),
            [],
        ]
    return lines


def standings_rows(standings: Standings) -> Iterator[Sequence[object]]:
    yield (
        *("game", "seed", "show", "rank", "player", "file", "played", "total_loss", "regret", "pseudo_regret", "marks"),
        *("rival", "rival_total_loss", "rival_pseudo_regret"),
    )
    for number, game in enumerate(standings.games, 1):
        for p in game.players:
            yield (
                *(number, game.settings.seed, game.show, p.rank, csv_text(p.player), csv_text(p.file), p.played),
                *(p.total_loss, p.regret, p.pseudo_regret, " ".join(p.marks)),
                *(game.settings.rival, game.rival.total_loss, game.rival.pseudo_regret),
            )
