"""What a very large screen has room for beside the chart: the latest rounds, and how to read the board."""

import numpy as np

from bandit_tui.game.help.views import glossary_lines
from bandit_tui.game.help.words import board_glossary
from bandit_tui.game.session.view import PlayerView, View
from bandit_tui.kit.charts.histogram import runs
from bandit_tui.kit.layout import boxed, fit, padded
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.text import Line, bold, dim, line

_LABEL_WIDTH = 12
_MOST_MACHINES = 6


def side_panel(view: View, width: int, height: int) -> list[Line]:
    lines: list[Line] = []
    if view.played and view.arms <= _MOST_MACHINES:
        lines = _latest_rounds(view, width)
    room = height - len(lines) - 2
    glossary: list[Line] = []
    for entry in board_glossary(Notation.of(view), view.hints):
        wrapped = glossary_lines([entry], width - 4)
        if len(glossary) + len(wrapped) > room:
            break
        glossary += wrapped
    if glossary:
        lines += boxed(padded(glossary, room), width, bold("How to read the board"))
    return lines


def _latest_rounds(view: View, width: int) -> list[Line]:
    rounds = min(width - 4 - _LABEL_WIDTH, view.played)
    lanes = _lanes(view, view.you, "You", "you", rounds)
    if view.rival:
        lanes += _lanes(view, view.rival, view.rival_title, "rival", rounds)
    return boxed(lanes, width, bold("Who pulled what"), dim(f"rounds {view.played - rounds + 1:,} to {view.played:,}"))


def _lanes(view: View, player: PlayerView, name: str, style: str, rounds: int) -> list[Line]:
    pulls = player.pulls[-rounds:]
    marks = np.full(rounds, "●")
    if view.kind == "bernoulli":
        marks = np.where(np.diff(player.curves.loss[-rounds - 1 :]) == 0, "$", "·")
    lanes = []
    for machine in range(view.arms):
        label = line(fit(bold(name if machine == 0 else "", style), _LABEL_WIDTH - 3), dim(f"{machine + 1}  "))
        lanes.append(line(label, runs(np.where(pulls == machine, marks, " ").tolist(), [style] * rounds)))
    return lanes
