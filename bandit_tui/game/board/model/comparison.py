"""Both players' pins and figures for each machine, on one scale. The terminal and the web page draw the same data.

A pin's head is a player's average on a machine, its foot is the index, and its length is the bonus.
A height is a share of the scale, from 0 at the bottom to 1 at the top, and may lie beyond both.
"""

import math
from functools import lru_cache

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.confidence import ucb_bonus
from bandit_tui.core.game import Side
from bandit_tui.game.session.view import PlayerView, View
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed, nice_steps, short, widened

NO_FIGURE = "–"
_EARLY_PULLS = 3  # the scale holds the bonus of a machine once every machine has had so many
_LONGEST_BONUS = 6  # that the scale makes room for, in units of the machines' noise
_STEPS_OF_A_SCALE = 8
_FAR_BEYOND = 0.5  # how far past an end of the scale an infinite index is put


class Pin(msgspec.Struct, frozen=True):
    """What one player knows of one machine."""

    head: float | None  # None for an untried machine
    foot: float | None  # None where indices are hidden, or are no losses
    bar: float  # the pulls, as a share of a full bar
    average: str
    index: str  # empty where indices are hidden
    pulls: str
    pick: str  # "next" on the rival's next pull, "advice" on what UCB would pull for you, and else empty


class PlayerPins(msgspec.Struct, frozen=True):
    side: Side  # which is also the style
    name: str
    pins: tuple[Pin, ...]


class TrueMean(msgspec.Struct, frozen=True):
    height: float
    mean: str
    gap: str  # empty for a best machine


class Tick(msgspec.Struct, frozen=True):
    at: float
    label: str


class Comparison(msgspec.Struct, frozen=True):
    players: tuple[PlayerPins, ...]
    true_means: tuple[TrueMean, ...]  # empty while they are hidden
    ticks: tuple[Tick, ...]
    level: float | None  # the height of the rival's best index, if that is on the scale
    points_up: bool  # as pins do in rewards


class _Scale(msgspec.Struct, frozen=True):
    """The values at the bottom and the top, as they are shown: in losses or in rewards."""

    low: float
    high: float

    def heights(self, values: Floats) -> list[float]:
        shares = (values - self.low) / (self.high - self.low)
        heights: list[float] = np.minimum(np.maximum(shares, -_FAR_BEYOND), 1 + _FAR_BEYOND).tolist()
        return heights


def compare(view: View, sides: tuple[Side, ...] = ("you", "rival")) -> Comparison:
    """Return the pins of those of `sides` that the view shows."""
    notation = Notation.of(view)
    scale = _Scale(*sorted(notation.value(end) for end in range_of_losses(view)))
    shown = [(side, player) for side, player in (("you", view.you), ("rival", view.rival)) if player and side in sides]
    full_bar = _full_bar(view)
    players = [_player_pins(view, side, player, scale, full_bar) for side, player in shown]
    level = next((pin.foot for pin in players[-1].pins if pin.pick == "next"), None)
    return Comparison(
        players=tuple(players),
        true_means=_true_means(view, scale),
        ticks=_ticks(scale),
        level=level if level is not None and 0 <= level <= 1 else None,
        points_up=notation.rewards,
    )


def _player_pins(view: View, side: Side, player: PlayerView, scale: _Scale, full_bar: float) -> PlayerPins:
    notation = Notation.of(view)
    averages = notation.value(player.means)
    indices = notation.value(player.index)
    has_feet = view.hints and player.reason.kind.is_a_loss
    no_index = NO_FIGURE if view.hints else ""  # a lot or a place in a queue would only mislead
    pick = "next" if side == "rival" else "advice"
    shows_its_pick = view.hints and not view.finished and (side == "rival" or view.advises)
    facts = zip(player.counts.tolist(), averages.tolist(), indices.tolist(), strict=True)
    heads = scale.heights(averages)
    feet = scale.heights(indices)
    pins = [
        Pin(
            head=heads[machine] if pulls else None,
            foot=feet[machine] if has_feet else None,
            bar=pulls / full_bar,
            average=fixed(average, notation.digits) if pulls else NO_FIGURE,
            index=fixed(index, notation.digits) if has_feet else no_index,
            pulls=f"{pulls:,.0f}",
            pick=pick if shows_its_pick and machine == player.next_pull else "",
        )
        for machine, (pulls, average, index) in enumerate(facts)
    ]
    return PlayerPins(side, view.short_name(side), tuple(pins))


def _full_bar(view: View) -> float:
    """Return the pulls that fill a bar. They double now and then, so that a pull makes a bar grow."""
    most = max(float(player.counts.max()) for player in view.players)
    return float(2 ** math.ceil(math.log2(max(most, 16))))


def _true_means(view: View, scale: _Scale) -> tuple[TrueMean, ...]:
    if view.truth is None:
        return ()
    notation = Notation.of(view)
    heights = scale.heights(notation.value(view.truth.means))
    facts = zip(heights, view.truth.means.tolist(), view.truth.gaps.tolist(), strict=True)
    return tuple(
        TrueMean(height, notation.shown(mean), notation.gap(gap) if gap else "") for height, mean, gap in facts
    )


@lru_cache(maxsize=16)
def _ticks(scale: _Scale) -> tuple[Tick, ...]:
    values = [scale.low, *([0.0] if scale.low < 0 < scale.high else []), scale.high]
    return tuple(Tick(at, short(value, 8)) for at, value in zip(scale.heights(np.array(values)), values, strict=True))


def range_of_losses(view: View) -> tuple[float, float]:
    """Return a range that holds every average and, after the first rounds, nearly every index.

    It must hold still, and tell nothing that is hidden. So it follows from the rules and, where losses have no
    bounds, from each machine's first loss. An average that leaves it widens it for good.
    """
    noise = Notation.of(view).scale
    bonus = 0.0
    if view.hints:
        early = ucb_bonus(view.you.parameters["σ"], view.you.parameters["α"], _EARLY_PULLS * view.arms, _EARLY_PULLS)
        bonus = float(early)
    if view.landmarks is None:
        return -min(round(2 * bonus) / 2, _LONGEST_BONUS / 2), 1.0
    known = [*view.landmarks.first, *(view.truth.means.tolist() if view.truth else ())] or [0.0]
    low, high = widened(min(known) - min(max(bonus, noise), _LONGEST_BONUS * noise), max(known) + noise)
    step = nice_steps((high - low) / _STEPS_OF_A_SCALE)[0]
    averages = view.landmarks.extremes
    bottom = min(round(low / step), math.floor(min(known + averages) / step))
    top = max(round(high / step), math.ceil(max(known + averages) / step))
    return bottom * step, top * step
