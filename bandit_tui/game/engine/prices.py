"""The price of every move of both players."""

from collections import defaultdict
from collections.abc import Sequence

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats, Ints
from bandit_tui.core.game import SIDES, Game, Show, Side
from bandit_tui.core.observed import Tally, paid
from bandit_tui.core.progress import Progress, silent
from bandit_tui.game.engine.beliefs import Model
from bandit_tui.game.engine.coverage import model_for
from bandit_tui.game.engine.whittle import expected_losses, prices_of
from bandit_tui.storage.session import Session

GRADES = ("good", "inaccuracy", "mistake", "blunder")
_LEAST_EDGE = 1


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
