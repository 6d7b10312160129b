"""Both players' regret, and the rival's indices, over time, as figures."""

import math
from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np

from bandit_tui.core.arrays import Floats, Ints
from bandit_tui.core.game import Game
from bandit_tui.core.observed import Observed, Tally, empirical_means
from bandit_tui.core.policies.policy import IndexKind
from bandit_tui.game.board.model.comparison import range_of_losses
from bandit_tui.game.session.view import PlayerView, RunningTotals, View, view_of
from bandit_tui.kit.figure import Axis, Figure, Look, Series
from bandit_tui.kit.notation import Notation

Quantity: TypeAlias = Literal["total", "regret", "pseudo-regret"]

_MOST_CHARTS = 4
_MOST_PAST_INDICES = 200
_ROUNDING = 1e-9
YOUR_LOOK = Look("you", "thick")
RIVAL_LOOK = Look("rival")
_BEST_INDEX = Look("rival", covers=True)
_ANY_INDEX = Look("frame")
_FIRST_TRY = Look("dim", "sparse")

_ROUND_ENDS = (1, 1.5, 2, 3, 4, 5, 6, 8, 10)  # times a power of ten


def regret_figure(view: View, with_luck: bool = False) -> Figure:
    """Chart pseudo-regret where it is revealed (unless `with_luck`), else regret, else your total."""
    notation = Notation.of(view)
    rounds_axis = _rounds_axis(view)

    series = [_series(view.short_name("you"), _curve(view.you.curves, notation, with_luck), YOUR_LOOK)]
    if view.rival:
        series.append(_series(view.rival_title, _curve(view.rival.curves, notation, with_luck), RIVAL_LOOK))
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


def index_figure(view: View, machines: range) -> Figure | None:
    """Chart the rival's best index over time, among its indices of these machines, if those are best cases."""
    if not (view.hints and view.played and view.rival and view.rival.reason.kind is IndexKind.BEST_CASE):
        return None
    notation = Notation.of(view)
    played, indices = past_indices(view, view.rival)
    low, high = range_of_losses(view)
    high = min(high, max(float(indices.max()), low + (high - low) / 2))
    curves = [(notation.words.best, indices.min(axis=1), _BEST_INDEX)]
    curves += [(f"machine {machine + 1}", indices[:, machine], _ANY_INDEX) for machine in machines]
    series = []
    for label, curve, look in curves:
        is_finite = np.isfinite(curve)
        series.append(Series(label, played[is_finite].astype(float), notation.value(curve[is_finite]), look))
    bottom, top = sorted((notation.value(low), notation.value(high)))
    return Figure(f"{view.rival_title}'s indices", _rounds_axis(view), Axis("index", bottom, top), tuple(series))


def past_indices(view: View, player: PlayerView) -> tuple[Ints, Floats]:
    """Return rounds, which in a long game are evenly spaced, and a row of a player's best cases after each."""
    spacing = 2 ** max(math.ceil(math.log2(view.played / _MOST_PAST_INDICES)), 0)
    played = np.append(np.arange(spacing, view.played, spacing), view.played)
    # One tally holds every stretch of rounds, as if each had machines of its own.
    cells = np.arange(view.played) // spacing * view.arms + player.pulls
    stretches = Tally.of(cells, np.diff(player.curves.loss), len(played) * view.arms)
    counts, sums = (each.reshape(-1, view.arms).cumsum(axis=0) for each in (stretches.counts, stretches.sums))
    counts += player.counts - counts[-1]  # the opening
    sums += player.sums - sums[-1]
    rounds = view.rules.opening_pulls + played[:, None] + 1
    no_draws = np.zeros((1, view.arms), np.uint64)
    means = empirical_means(counts, sums)
    if view.kind != "real":
        means = means.clip(0, 1)  # which rounding can leave
    return played, player.policy.index(Observed(counts, sums, means, rounds, view.rules, no_draws))


def round_of_the_first_fall(view: View) -> int | None:
    """Return the first round in which the regret of a player in sight fell, if there has been one."""
    curves = [player.curves.regret for player in view.players if player.curves.regret is not None]
    falls = [np.flatnonzero(curve[1:] < curve[:-1] - _ROUNDING) for curve in curves]
    return min((int(rows[0]) + 1 for rows in falls if rows.size), default=None)


def table_figures(games: Sequence[Game]) -> list[Figure]:
    """Chart both players' pseudo-regret at each table that has begun, or at the first few of a long set."""
    begun = [game for game in games if game.played]
    return [figure_of_a_result(game) for game in begun[:_MOST_CHARTS]]


def figure_of_a_result(game: Game) -> Figure:
    return regret_figure(view_of(game, "all"))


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
