"""A player who stays on one machine for good, against UCB: in the game in hand, and in a thousand like it."""

from collections import deque
from collections.abc import Iterator

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core import bounds, regret
from bandit_tui.core.arrays import Floats, Ints
from bandit_tui.core.deal import deal_losses
from bandit_tui.core.game import Game
from bandit_tui.core.observed import Tally, paid, running_total
from bandit_tui.core.rollout import rollout
from bandit_tui.core.runs.side_by_side import Runs
from bandit_tui.core.settings import Settings
from bandit_tui.game.engine.stakes import plain_averages
from bandit_tui.storage.session import Session

GAMES = 1_000  # those of the seeds from 0
_FEWEST_ROUNDS = 10_000
_MOST_ROUNDS = 100_000
_ROUNDS_AT_ONCE = 100
_MOST_REMEMBERED = 128


def has_a_long_run(session: Session) -> bool:
    return session.game.finished and not session.game.settings.stakes and not session.header.set


def goes_on(session: Session) -> bool:
    """Tell whether a game has a long run that is longer than itself."""
    return has_a_long_run(session) and session.game.played < _MOST_ROUNDS


def long_rounds(settings: Settings) -> int:
    """Return how many rounds a game's long run has."""
    return min(max(10 * settings.rounds, _FEWEST_ROUNDS), _MOST_ROUNDS)


class Curves(msgspec.Struct, frozen=True, eq=False):
    """The pseudo-regret after 0, 1, … rounds, of the player who has settled and of UCB."""

    yours: Floats
    ucbs: Floats

    @property
    def played(self) -> int:
        return len(self.ucbs) - 1

    @property
    def overtaken_from(self) -> int | None:
        """The round from which UCB is ahead up to the last, or None if it is not ahead in the last."""
        last_without_a_lead = int(np.flatnonzero(regret.compare(self.ucbs, self.yours) >= 0)[-1])
        return None if last_without_a_lead == self.played else last_without_a_lead + 1


def _staying(so_far: Floats, gap: float, rounds: int) -> Floats:
    """Continue a curve of pseudo-regret up to so many rounds, each of which adds the same gap."""
    later = np.arange(1, rounds - len(so_far) + 2)
    return np.concatenate([so_far, so_far[-1] + gap * later])[: rounds + 1]


# This game


class LongRun(msgspec.Struct, frozen=True, eq=False):
    """A finished game that goes on. The player stays on their last `machine`, and UCB plays every round."""

    game: Game
    machine: int
    curves: Curves
    ucb_pulls: Ints
    bound: float | None  # UCB's guarantee, where it holds and is below the worst that any player could do

    @property
    def rounds(self) -> int:
        return self.curves.played


def play_on(game: Game) -> LongRun:
    rounds = long_rounds(game.settings)
    settings = replace(game.settings, rounds=rounds)
    machine = int(game.pulls["you"][-1])
    pulls = rollout(settings.ucb, settings, deal_losses(settings.seed, game.machines, rounds))
    yours = _staying(game.pseudo_regret_curve("you"), game.gaps[machine], rounds)
    guarantee = None if game.opening else bounds.guarantee(settings.ucb, game.machines, rounds)
    bound = guarantee.regret if guarantee and guarantee.regret < bounds.worst_regret(game.machines, rounds) else None
    return LongRun(game, machine, Curves(yours, running_total(game.gaps[pulls])), pulls, bound)


# Many games


class _UcbGames(msgspec.Struct, frozen=True, eq=False):
    """How UCB stands in all the games. The last two have an entry for each game."""

    mean_curve: Floats
    pseudo_regrets: Floats
    gaps_of_the_best_average: Floats


# Everyone in a class asks for the same games, and so does a player after each game of one kind.
_played_out: dict[tuple[Settings, int], _UcbGames] = {}


class ManyGames(msgspec.Struct, frozen=True, eq=False):
    """UCB against a player who follows it up to a round, and then stays on the machine with the best average."""

    settles_after: int
    rounds: int
    curves: Curves  # the means over all games, as far as they have been played
    stuck: int  # the games in which that machine is not a best one
    cost_of_certainty: float | None  # how much more pseudo-regret UCB has in the others, on average


def settling_round(game: Game) -> int:
    """Return the last round in which the player changed machine, and at least the number of machines."""
    changes = np.flatnonzero(np.diff(game.pulls["you"])) + 2
    return int(changes.max(initial=game.settings.arms))


def games_like(game: Game) -> Iterator[ManyGames]:
    """Yield how many games of this kind stand, for a player who settles when this one did, until they are over."""
    return play_many(game.settings, settling_round(game), long_rounds(game.settings))


def play_many(settings: Settings, settles_after: int, rounds: int) -> Iterator[ManyGames]:
    """Play the games a few rounds at a time, and yield how they stand."""
    settings = replace(settings, seed=0, rounds=rounds, rival=settings.ucb.spec)
    for settled in _play_ucb(settings, settles_after):
        yield _compare(settled, settled, settles_after, rounds)
    for ucb in _play_ucb(settings, rounds):
        if len(ucb.mean_curve) > len(settled.mean_curve):
            yield _compare(settled, ucb, settles_after, rounds)


def at_their_end(games: Iterator[ManyGames]) -> ManyGames:
    return deque(games, maxlen=1)[0]


def _compare(settled: _UcbGames, ucb: _UcbGames, settles_after: int, rounds: int) -> ManyGames:
    gaps = settled.gaps_of_the_best_average
    yours = _staying(settled.mean_curve, float(gaps.mean()), len(ucb.mean_curve) - 1)
    extra = (ucb.pseudo_regrets - settled.pseudo_regrets)[gaps == 0]
    cost_of_certainty = float(extra.mean()) if extra.size else None
    return ManyGames(settles_after, rounds, Curves(yours, ucb.mean_curve), GAMES - extra.size, cost_of_certainty)


def _play_ucb(settings: Settings, rounds: int) -> Iterator[_UcbGames]:
    """Yield how the games stand after every few rounds or, if they have been played before, only at their end."""
    if known := _played_out.get((settings, rounds)):
        yield known
        return
    runs = Runs(settings, np.arange(GAMES, dtype=np.int64))
    gaps_by_cell = runs.gaps.ravel("F")
    totals = np.zeros(rounds + 1)
    for t, cells, _ in runs.play(settings.ucb.choose, rounds):
        totals[t] = totals[t - 1] + gaps_by_cell[cells].sum()
        if t % _ROUNDS_AT_ONCE == 0 or t == rounds:
            seen = runs.seen(t + 1)
            best_averages = plain_averages(Tally(seen.counts, seen.sums)).argmin(axis=1)
            games = _UcbGames(totals[: t + 1] / GAMES, runs.pseudo_regret(), paid(runs.gaps, best_averages))
            yield games
    if len(_played_out) >= _MOST_REMEMBERED:
        _played_out.clear()
    _played_out[settings, rounds] = games
