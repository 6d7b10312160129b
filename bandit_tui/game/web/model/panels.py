"""The charts of the web page, and the live tables of both players' pulls, averages and indices."""

import math

import numpy as np
from msgspec.structs import replace

from bandit_tui.core.arrays import Floats
from bandit_tui.core.policies.policy import IndexKind
from bandit_tui.game.board.model.curves import regret_figure
from bandit_tui.game.board.model.machines import range_of_losses
from bandit_tui.game.board.words import INDEX_NAMES, reasoning, shown_index
from bandit_tui.game.session.view import PlayerView, View
from bandit_tui.game.web import words
from bandit_tui.game.web.model.scene import Cell, Grid, IndexBar, Part, Plot, Section, Tick, Trace, prose
from bandit_tui.kit.figure import Axis, Figure
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed, short, ticks
from bandit_tui.kit.text import Span, bold, dim, line

_MOST_POINTS = 200
_MOST_STEPS = 4  # between the ticks of an axis


def live_panels(view: View, advises: bool) -> list[Part]:
    """Return the panels of a game that shows the rival or the indices. Only `advises` adds UCB's advice."""
    if view.quiet or not (view.rival or view.hints):
        return []
    *rivals_reason, advice = [wordings[0] for wordings in reasoning(view)] if view.hints and not view.finished else [[]]
    yours = _player_table(view, view.you, bold("Your pulls", "you"), "you", marks_its_pick=advises)
    gloss = dim(words.index_gloss(view)) if view.hints else ""
    panels: list[Part] = [Section("", [yours, prose(advice if advises else "", gloss)])]
    if view.rival:
        theirs = _player_table(view, view.rival, bold(f"{view.rival_title}'s pulls", "rival"), "rival", True)
        panels.append(Section("", [theirs, prose(*rivals_reason)]))
        panels.append(plot_of(regret_figure(view), Notation.of(view)))
    return panels


def _player_table(view: View, player: PlayerView, caption: Span, style: str, marks_its_pick: bool) -> Grid:
    notation = Notation.of(view)
    kind = player.reason.kind
    headings = ["Machine", f"Pulls {notation.words.count}", f"Average {notation.words.mean}"]
    if view.hints:
        symbol = f" {notation.words.index}" if kind is IndexKind.BEST_CASE else ""
        headings.append(INDEX_NAMES[kind].capitalize() + symbol)
    indices = shown_index(player, notation)
    low, high = sorted(notation.value(end) for end in range_of_losses(view))

    def share(loss: float) -> float:
        return round(float(np.clip((notation.value(loss) - low) / (high - low), 0, 1)), 3)

    rows: list[list[Cell]] = []
    for machine, pulls in enumerate(player.counts):
        is_next = view.hints and marks_its_pick and not view.finished and machine == player.next_pull
        has_index = math.isfinite(indices[machine])
        cells = [
            bold(f"{machine + 1} next", style) if is_next else Span(str(machine + 1)),
            Span(f"{pulls:,.0f}"),
            Span(notation.shown(player.means[machine]) if pulls else "untried"),
        ]
        if view.hints:
            cells.append(Span(fixed(indices[machine], notation.digits) if has_index else "any"))
        mean = share(player.means[machine]) if pulls else None
        index = share(player.index[machine]) if view.hints and has_index and kind.is_a_loss else None
        rows.append([*map(line, cells), IndexBar(mean, index, style)])
    return Grid([caption], headings, rows)


def plot_of(figure: Figure, notation: Notation) -> Plot:
    """Return a figure of regret or of totals, with no more detail than a screen can show."""
    x_axis = figure.x_axis
    least_top = figure.y_axis.low + 2 * notation.scale  # so that the first few pulls do not fill the chart
    y_axis = replace(figure.y_axis, high=max(figure.y_axis.high, least_top))
    traces = []
    for series in figure.series:
        kept = np.unique(np.linspace(0, len(series.x) - 1, _MOST_POINTS).round().astype(int))
        points = zip(_shares(series.x[kept], x_axis), _shares(series.y[kept], y_axis), strict=True)
        label = f"{series.label} {notation.regret(series.y[-1])}"
        traces.append(Trace(label, series.look.style, series.look.stroke, list(points)))
    gloss = words.CURVE_GLOSSES[y_axis.label]
    return Plot(figure.title, gloss, x_axis.label, _ticks(x_axis), _ticks(y_axis), traces)


def _shares(values: Floats, axis: Axis) -> list[float]:
    shares: list[float] = ((values - axis.low) / (axis.high - axis.low)).round(3).tolist()
    return shares


def _ticks(axis: Axis) -> list[Tick]:
    values = ticks(axis.low, axis.high, _MOST_STEPS, least_step=1 if axis.whole_numbers else 0)
    return [Tick(at, short(value, 4)) for at, value in zip(_shares(np.array(values), axis), values, strict=True)]
