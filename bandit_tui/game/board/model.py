"""What a board shows, whether a terminal or a web page draws it: its state, reels, pins and curves.

A pin's head is a player's average on a machine, its foot is the index, and its length is the bonus.
A height is a share of the scale, from 0 at the bottom to 1 at the top, and may lie beyond both.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, TypeAlias

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats, Ints
from bandit_tui.core.confidence import ucb_bonus
from bandit_tui.core.game import Game, Side
from bandit_tui.core.observed import Observed, Tally, empirical_means
from bandit_tui.core.policies.policy import IndexKind
from bandit_tui.game.engine.beliefs import belief_density, likely_range
from bandit_tui.game.session.view import PlayerView, RunningTotals, View, view_of
from bandit_tui.kit.figure import Axis, Figure, Look, Series
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed, nice_steps, short, widened
from bandit_tui.kit.text import Span

SPIN_FRAMES = 8
SECONDS_PER_FRAME = 0.04
OTHER_SYMBOLS = "7♦♠"  # than $
MOST_MACHINES_WITH_BANDS = 5
_STREAK = 8  # pulls of one machine, after which the player seems to have settled
_WORTH_FINISHING = 10  # rounds
_FRAMES_FOR_A_PULL = 3
_MOST_FRAMES = 30
NO_FIGURE = "–"
_EARLY_PULLS = 3  # the scale holds the bonus of a machine once every machine has had so many
_LONGEST_BONUS = 6  # that the scale makes room for, in units of the machines' noise
_STEPS_OF_A_SCALE = 8
_FAR_BEYOND = 0.5  # how far past an end of the scale an infinite index is put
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


class BoardState(msgspec.Struct):
    selected: int | None = None
    awaits_a_choice: bool = False  # in play, but with no machine selected
    frame: int = SPIN_FRAMES  # of the spin after the last pull
    before: View | None = None  # what was shown before it, from where the pins move
    is_first_answer: bool = False  # whether this is the first frame since then
    with_luck: bool = False  # chart regret even where pseudo-regret is revealed
    with_tips: bool = False  # in a person's first game
    game_label: Span = Span("")  # its seed, or what a game with a secret seed is called
    table_title: str = ""  # in a set

    @property
    def is_in_play(self) -> bool:
        return self.awaits_a_choice or self.selected is not None


def is_win(view: View, loss: float) -> bool:
    """Tell whether a pull was free or, where losses vary, better than your average so far."""
    if view.kind == "bernoulli":
        return bool(loss == 0)
    return bool(loss < view.you.total_loss / max(view.played, 1))


def resting_symbols(machine: int, pulls: int, won: bool, was_free: bool = False) -> str:
    """Return three of a kind for a win, and otherwise a mix that changes with each pull. Only a free pull shows $."""
    if won:
        return "$$$" if was_free else "777"
    first = machine + 2 * pulls
    second = first + (1, 0, 1)[pulls % 3]  # now and then a near miss
    return "".join(OTHER_SYMBOLS[place % len(OTHER_SYMBOLS)] for place in (first, second, first + 2))


def frames_of_a_count(before: int, after: int) -> list[int]:
    """Return the rounds to show in each frame while a stake is counted up. A big stake starts slowly and speeds up."""
    stake = after - before
    frames = min(_FRAMES_FOR_A_PULL * stake, _MOST_FRAMES)
    shares = np.arange(1, frames + 1) / frames
    pulls = np.ceil(stake * shares if frames < _MOST_FRAMES else stake**shares).astype(int)
    rounds: list[int] = (before + pulls).clip(0, after).tolist()
    return rounds


def machine_settled_on(view: View) -> int | None:
    """Return the machine that the player keeps pulling, if enough rounds are left to offer to finish on it."""
    if view.watched or view.played < _STREAK or view.rounds - view.played < _WORTH_FINISHING:
        return None
    latest = view.you.pulls[-_STREAK:]
    return int(latest[0]) if (latest == latest[0]).all() else None


def has_bands(view: View) -> bool:
    """Tell whether a game is shown as a table with bands, which needs few machines and no advice or rival to show."""
    is_small = view.kind == "bernoulli" and view.arms <= MOST_MACHINES_WITH_BANDS
    return bool(view.stakes) and is_small and not view.hints and view.show != "open"


def likely_percentages(pulls: float, losses: float) -> tuple[float, float]:
    """Return the range that probably holds the chance that a pull is free, in percent."""
    lowest_mean, highest_mean = likely_range(pulls, losses)
    return 100 * (1 - highest_mean), 100 * (1 - lowest_mean)


def band_heights(pulls: float, losses: float, points: int) -> Floats:
    """Return how likely each chance of a free pull is, from 0% to 100%, where the likeliest has the height 1."""
    density = belief_density(pulls, losses, np.linspace(1, 0, points).clip(0.001, 0.999))
    return np.asarray(density / density.max())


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
