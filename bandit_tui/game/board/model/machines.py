"""What the reels show, the band in which a machine's odds probably lie, and the scale of the indices."""

import math

import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.policies.policy import IndexKind
from bandit_tui.game.engine.bernoulli import belief_density, likely_range
from bandit_tui.game.session.view import View
from bandit_tui.kit.numbers import nice_steps, widened

OTHER_SYMBOLS = "7♦♠"  # than $
MOST_MACHINES_WITH_BANDS = 5
_EARLY_PULLS = 5  # of each machine
_STREAK = 8  # pulls of one machine, after which the player seems to have settled
_WORTH_FINISHING = 10  # rounds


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


def range_of_losses(view: View) -> tuple[float, float]:
    """Return a range that covers every mean and, with a few exceptions, every index."""
    lowest_index = _lowest_index(view)
    if view.kind != "real":
        return math.floor(2 * min(lowest_index, 0)) / 2, 1.0
    known = [player.means[player.counts > 0] for player in view.players]
    if view.truth:
        known.append(view.truth.means)
    means = np.concatenate(known).tolist() or [0.0]
    low, high = widened(min(*means, lowest_index), max(means))
    step = nice_steps((high - low) / 6)[0]
    return math.floor(low / step) * step, math.ceil(high / step) * step


def _lowest_index(view: View) -> float:
    """Return the lowest index that the scale must show.

    Later in a game, the long bar of a machine that you have dropped is clipped, or it would squeeze all others.
    """
    players = [player for player in view.players if player.reason.kind.is_a_loss and view.hints]
    if view.played > _EARLY_PULLS * view.arms and len(players) == 2 and players[1].reason.kind is IndexKind.BEST_CASE:
        players = players[1:]
    finite = [value for player in players for value in player.index.tolist() if math.isfinite(value)]
    return min(finite, default=math.inf)
