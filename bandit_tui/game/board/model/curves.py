"""Both players' regret over time, as a figure."""

import math
from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np
from msgspec.structs import replace

from bandit_tui.core.arrays import Floats, Ints
from bandit_tui.core.game import Game
from bandit_tui.core.observed import running_total
from bandit_tui.game.session.view import RunningTotals, View, view_of
from bandit_tui.kit.figure import Axis, Figure, Look, Series
from bandit_tui.kit.notation import Notation

Quantity: TypeAlias = Literal["total", "regret", "pseudo-regret"]

_MOST_CHARTS = 4
_YOU = Look("you")
_RIVAL = Look("rival", "dotted")
_FIRST_TRY = Look("dim", "sparse")
_BEST_PLAY = Look("good", "dashed")

_ROUND_ENDS = (1, 1.5, 2, 3, 4, 5, 6, 8, 10)  # times a power of ten


def regret_figure(view: View, with_luck: bool = False) -> Figure:
    """Chart pseudo-regret where it is revealed (unless `with_luck`), else regret, else your total."""
    notation = Notation.of(view)
    rounds_axis = _rounds_axis(view)

    series = [_series("Auto" if view.watched else "You", _curve(view.you.curves, notation, with_luck), _YOU)]
    if view.rival:
        series.append(_series(view.rival_title, _curve(view.rival.curves, notation, with_luck), _RIVAL))
    if view.first_attempt:
        whole_attempt = _curve(view.first_attempt, notation, with_luck)
        series.append(_series("first try", whole_attempt[: int(rounds_axis.high) + 1], _FIRST_TRY))

    quantity = quantity_shown(view, with_luck)
    return Figure(
        title=_title(quantity, notation, is_alone=view.rival is None),
        x_axis=rounds_axis,
        y_axis=Axis.covering(quantity, [one.y for one in series]),
        series=tuple(series),
    )


def table_figures(games: Sequence[Game]) -> list[Figure]:
    """Chart both players' pseudo-regret at each table that has begun, or at the first few of a long set."""
    begun = [game for game in games if game.played]
    return [regret_figure(view_of(game, "all")) for game in begun[:_MOST_CHARTS]]


def figure_with_best_play(game: Game, engine_pulls: Ints) -> Figure:
    """Chart the pseudo-regret of both players, and that of best play on the same losses."""
    figure = regret_figure(view_of(game, "all"))
    series = (*figure.series, _series("best play", running_total(game.gaps[engine_pulls]), _BEST_PLAY))
    return replace(figure, series=series, y_axis=Axis.covering(figure.y_axis.label, [each.y for each in series]))


def _rounds_axis(view: View) -> Axis:
    """Return an axis that grows in round steps, so that the chart does not move at every pull."""
    needed = max(view.played, 10)
    decade = 10 ** int(math.log10(needed))
    end = next(factor * decade for factor in _ROUND_ENDS if factor * decade >= needed)
    return Axis("round", 0, min(end, view.rounds), whole_numbers=True)


def _curve(curves: RunningTotals, notation: Notation, with_luck: bool) -> Floats:
    if curves.pseudo_regret is not None and not with_luck:
        return curves.pseudo_regret
    if curves.regret is not None:
        return curves.regret
    return notation.value(curves.loss, _rounds_of(curves.loss))


def _series(label: str, curve: Floats, look: Look) -> Series:
    return Series(label, _rounds_of(curve), curve, look)


def _rounds_of(curve: Floats) -> Floats:
    return np.arange(len(curve), dtype=float)


def quantity_shown(view: View, with_luck: bool) -> Quantity:
    if view.you.curves.regret is None:
        return "total"
    if view.show == "all" and not with_luck:
        return "pseudo-regret"
    return "regret"


def _title(quantity: Quantity, notation: Notation, is_alone: bool) -> str:
    if quantity == "total" and is_alone:
        return f"Your total {notation.words.noun}"
    if quantity == "total":
        return notation.words.total
    if quantity == "pseudo-regret":
        return "Pseudo-regret"
    return "Cumulative regret"
