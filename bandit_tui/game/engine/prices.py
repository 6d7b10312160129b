"""The price of every single pull, by Whittle's integral, and whether it explored.

    P(s, h, λ) = (∂φ/∂λ) / h                                  the share of the rounds spent on the safe machine
    V(s₁ … s_N, h) = h·( λ₀ + ∫ Π_i P(s_i, h, λ) dλ )
    Q(a) = μ(s_a) + E V(s₁ … s_a′ … s_N, h−1)

A pull explores if its machine is untried, or is less known than one that looks better. So sitting on a poor machine is
no exploring, and neither is trusting 25 free pulls of 30 more than 1 of 1.
"""

from collections import defaultdict
from collections.abc import Sequence

import msgspec
import numpy as np

from bandit_tui.core.arrays import Bools, Floats, Ints
from bandit_tui.core.game import SIDES, Game, Show, Side
from bandit_tui.core.observed import Tally, paid
from bandit_tui.core.progress import Progress, silent
from bandit_tui.game.engine.beliefs import Model, ValueCurves
from bandit_tui.game.engine.coverage import model_for
from bandit_tui.storage.session import Session

_POSITIONS_AT_ONCE = 64  # with more, fetching fresh memory for their curves takes a third of the time
GRADES = ("good", "inaccuracy", "mistake", "blunder")
_LEAST_EDGE = 1


def expected_losses(model: Model, seen: Tally, rounds_left: Ints, progress: Progress = silent) -> Floats:
    """Q of each machine in each position: the loss over all the rounds left, if it is pulled now and play is then best.

    `seen` has a row for each position. One backward pass serves them all, so ask for many at once.
    """
    totals = model.believed_means(seen)
    longest = int(rounds_left.max())
    reach = int((seen.counts.max(axis=1) + rounds_left).max())
    for h, layer in zip(range(1, longest), model.layers(reach), strict=False):
        positions = np.flatnonzero(rounds_left == h + 1)
        for start in range(0, len(positions), _POSITIONS_AT_ONCE):
            block = positions[start : start + _POSITIONS_AT_ONCE]
            totals[block] += _value_after_each_pull(layer.curves(seen[block]), h)
        progress(h / longest)
    return totals


def prices_of(totals: Floats) -> Floats:
    """Turn expected losses into prices: price(a) = Q(a) − min Q."""
    return np.asarray((totals - totals.min(axis=-1, keepdims=True)).round(6))


def _value_after_each_pull(curves: ValueCurves, h: int) -> Floats:
    """Return E V after a pull of each machine. V is linear in each P, so the expectation is taken on φ."""
    safe_share = np.diff(curves.now) / (h * curves.step)
    safe_share_after = np.diff(curves.after_a_pull) / (h * curves.step)
    integral = (safe_share_after * _product_of_the_others(safe_share)).sum(axis=-1) * curves.step
    return np.asarray(h * (curves.first_lambda + integral))


def _product_of_the_others(factors: Floats) -> Floats:
    """Multiply, for each machine, the other machines' factors. Dividing would not do, since one may be 0."""
    before = np.ones_like(factors)
    before[:, 1:] = factors[:, :-1].cumprod(axis=1)
    after = np.ones_like(factors)
    after[:, :-1] = factors[:, :0:-1].cumprod(axis=1)[:, ::-1]
    return before * after


class PlayerPrices(msgspec.Struct, frozen=True, eq=False):
    """The prices of one player's moves. Each array has a row for each round."""

    model: Model
    seen: Tally  # before the move
    of_machines: Floats
    total: float  # of the machines that were pulled
    accuracy: float | None  # 100 for the engine and near 0 for random play, once the game is finished


class GamePrices(msgspec.Struct, frozen=True, eq=False):
    you: PlayerPrices
    rival: PlayerPrices


def accuracy_of(total_price: float, edge: float) -> float | None:
    """Return 100·(1 − price/edge), or None where too little can be gained for that to mean anything."""
    if edge < _LEAST_EDGE:
        return None
    return 100 * (1 - total_price / edge)


def grade_of(prices: Floats, grade_from: tuple[float, float, float]) -> Ints:
    return np.searchsorted(grade_from, prices, side="right")


def seen_before_each_round(game: Game, side: Side, show: Show) -> Tally:
    """Return what a player had seen before each round. Unless blind, a person also sees the rival's pulls."""
    machines = np.arange(game.settings.arms)
    observed = game.pulls[side][:, None] == machines
    if side == "you" and show != "blind":
        observed |= game.pulls["rival"][:, None] == machines
    seen = Tally.empty(len(machines)).running_over(observed, game.losses)[:-1]
    return seen + game.opening.tally if game.opening else seen


def price_games(sessions: Sequence[Session], progress: Progress = silent) -> list[GamePrices | None]:
    """Price each game, or give None if it has stakes or no prices. Games of one kind share a pass of the engine."""
    alike: dict[tuple[Model, int], list[Session]] = defaultdict(list)
    for session in sessions:
        model = model_for(session.game.settings)
        if model and session.game.played and not session.game.settings.stakes:
            alike[model, session.game.settings.arms].append(session)
    found: dict[Session, GamePrices] = {}
    for (model, _), group in alike.items():
        found.update(zip(group, _price_alike(group, model, progress), strict=True))
    return [found.get(session) for session in sessions]


def _price_alike(sessions: list[Session], model: Model, progress: Progress) -> list[GamePrices]:
    players = [(session, side) for session in sessions for side in SIDES]
    seen = [seen_before_each_round(session.game, side, session.header.show) for session, side in players]
    rounds_left = [session.game.settings.rounds - np.arange(session.game.played) for session, _ in players]
    all_seen = Tally(np.vstack([tally.counts for tally in seen]), np.vstack([tally.sums for tally in seen]))
    all_totals = expected_losses(model, all_seen, np.concatenate(rounds_left), progress)
    ends = np.cumsum([len(rows) for rows in rounds_left])

    priced = []
    for (session, side), tally, totals in zip(players, seen, np.split(all_totals, ends[:-1]), strict=True):
        priced.append(_player_prices(session.game, side, model, tally, totals))
    return [GamePrices(you, rival) for you, rival in zip(priced[::2], priced[1::2], strict=True)]


def _player_prices(game: Game, side: Side, model: Model, seen: Tally, totals: Floats) -> PlayerPrices:
    prices = prices_of(totals)
    total = round(float(paid(prices, game.pulls[side]).sum()), 6)
    # The edge is slightly more than perfect play saves over random play.
    edge = game.settings.rounds * float(model.believed_means(seen[0]).mean()) - float(totals[0].min())
    return PlayerPrices(model, seen, prices, total, accuracy_of(total, edge) if game.finished else None)


def explores(counts: Floats, means: Floats, pulls: Ints) -> Bools:
    """Tell for each pull whether it explores. `counts` and `means` have a row for each pull."""
    rows = np.arange(len(pulls))
    own_count = counts[rows, pulls]
    own_mean = means[rows, pulls]
    is_better_known = counts > own_count[:, None]
    looks_better = means < own_mean[:, None]
    return np.asarray((own_count == 0) | (is_better_known & looks_better).any(axis=1))


def would_explore(model: Model, seen: Tally, machine: int) -> bool:
    """Tell whether pulling `machine` in one position would explore."""
    return bool(explores(seen.counts[None], model.believed_means(seen)[None], np.array([machine]))[0])


def exploring_pulls(game: Game, side: Side, show: Show) -> Bools:
    """Tell for each round whether this player explored, on what they saw at the game's `--show` level.

    How good a machine looks is what the engine believes of it or, in a game without prices, its average.
    """
    pulls = game.pulls[side]
    model = model_for(game.settings)
    if model is None:
        stretches = [explores(seen.counts, seen.means, pulls[rows]) for rows, seen in game.before_each_round(side)]
        return np.concatenate(stretches)
    tallies = seen_before_each_round(game, side, show)
    return explores(tallies.counts, model.believed_means(tallies), pulls)
