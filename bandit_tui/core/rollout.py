"""Finds a built-in policy's pulls for many rounds at once, exactly as if it were asked round by round.

Asking costs the same for one round as for hundreds. So guess the next pulls, ask what the policy would do in every
round of that future at once, and keep its answers up to and including the first that differs from the guess.
"""

from collections.abc import Iterator

import numpy as np

from bandit_tui.core.arrays import Bits, Floats, Ints
from bandit_tui.core.deal import deal_opening
from bandit_tui.core.observed import Observed, Rules, Tally, empirical_means, paid
from bandit_tui.core.play_ahead import play_ahead
from bandit_tui.core.policies.policy import BuiltinPolicy
from bandit_tui.core.settings import Settings

_NO_PULLS = np.zeros(0, np.int64)
_SHORTEST_GUESS = 4
_FREE_ENTRIES = 500  # so many indices cost little more than one
_MOST_ENTRIES = 16_000  # stay in the processor's cache, and take a few milliseconds at most
_PULLS_PER_SWITCH = 300  # in steadier play than that, to guess that a policy stays costs less than to play ahead
_MEMORY = 0.8  # the weight that the pulls and switches so far keep after each guess
_MOST_CELLS_PLAYED_AHEAD = 75  # runs × machines. With more, rough guesses for all runs at once cost less.


def is_played_ahead(policy: BuiltinPolicy, runs: int, arms: int) -> bool:
    """Tell whether `play_ahead` makes the guesses while the policy often switches, so that few of them ever fail."""
    return policy.has_a_plain_bonus and runs * arms <= _MOST_CELLS_PLAYED_AHEAD


class Rollout:
    """Several runs of one policy, each of which gets on at its own pace.

    `losses` has the shape (runs, rounds, machines), and begins after `played` rounds. `own` and `opening` are the
    tallies up to there, with a row for each run.
    """

    def __init__(
        self,
        policy: BuiltinPolicy,
        rules: Rules,
        streams: Bits,
        own: Tally,
        opening: Tally | None,
        played: int,
        losses: Floats,
    ) -> None:
        runs, self._rounds, arms = losses.shape
        self.pulls = np.empty((runs, self._rounds), np.int64)
        self._policy = policy
        self._is_played_ahead = is_played_ahead(policy, runs, arms)
        self._lately = np.array([4.0 * _PULLS_PER_SWITCH, 0])  # pulls and switches; a few at first mean nothing
        self._rules = rules
        self._streams = streams
        self._first_t = rules.opening_pulls + played + 1
        self._losses = losses.reshape(runs * self._rounds, arms)
        self._machines = np.arange(arms).reshape(arms, 1, 1)
        # Tallies are held in the shape (counts or sums, machines, runs), to which a future adds an axis of rounds.
        self._own = np.array([own.counts.T, own.sums.T])
        self._opening = None if opening is None else np.array([opening.counts.T, opening.sums.T])

    def work_out(self) -> Iterator[int]:
        """Fill `pulls` in. After each guess, yield the number of rounds that are certain in every run."""
        runs = np.arange(len(self.pulls))  # those that are not finished
        settled = np.zeros_like(runs)  # the rounds that each run's tally holds
        tally = self._own
        guess = np.zeros((len(runs), 1), np.int64)
        while True:
            rounds = settled[:, None] + np.arange(guess.shape[1])
            cells = rounds + (runs * self._rounds)[:, None]
            future = self._future(tally, guess, cells)
            answers = self._policy.choose(self._seen(future, runs, rounds)).reshape(guess.shape)
            self.pulls.put(cells, answers)

            is_last = answers != guess
            is_last[:, -1] = True
            last = is_last.argmax(axis=1)
            rows = np.arange(len(runs))
            tally = future[:, :, rows, last]
            settled += last  # the last answer is certain too, and begins the next guess
            reached = settled.tolist()  # Python is faster than NumPy on so few numbers
            if max(reached) == self._rounds - 1:
                rows = np.flatnonzero(settled < self._rounds - 1)
                runs, settled, last, tally = runs[rows], settled[rows], last[rows], tally[:, :, rows]
                reached = settled.tolist()
            yield min(reached, default=self._rounds - 1) + 1
            if not reached:
                return
            rounds_left = self._rounds - max(reached)
            if self._is_played_ahead and self._switches_often(answers[rows], last):
                guess = self._played_ahead(tally, runs, settled, rounds_left)
                guess[:, 0] = answers[rows, last]
            else:
                guess = self._next_guess(answers, rows, last, settled, rounds_left)

    def _future(self, tally: Floats, guess: Ints, cells: Ints) -> Floats:
        """Return the tallies before each guessed pull."""
        made = guess[:, :-1]
        is_pulled = made == self._machines
        steps = np.empty((*tally.shape, guess.shape[1]))
        steps[..., 0] = tally
        steps[0, ..., 1:] = is_pulled
        np.multiply(is_pulled, self._losses[cells[:, :-1], made], out=steps[1, ..., 1:])
        return steps.cumsum(axis=-1, out=steps)

    def _seen(self, future: Floats, runs: Ints, rounds: Ints) -> Observed:
        """Return what the policy would know, with a row for each run and round."""
        if self._opening is not None:
            future = future + self._opening[:, :, runs, None]
        counts, sums = future.reshape(2, len(self._machines), -1).transpose(0, 2, 1)
        streams = self._streams
        if len(streams) > 1:
            streams = streams.T[:, runs].repeat(rounds.shape[1], axis=1).T
        t = rounds.reshape(-1, 1) + self._first_t
        return Observed(counts, sums, empirical_means(counts, sums), t, self._rules, streams)

    def _switches_often(self, answers: Ints, last: Ints) -> bool:
        """Count the switches among the answers that were kept, and tell whether there have been many lately."""
        is_kept = np.arange(answers.shape[1] - 1) < last[:, None]
        is_a_switch = answers[:, 1:] != answers[:, :-1]
        self._lately = _MEMORY * self._lately + (last.sum(), np.count_nonzero(is_a_switch & is_kept))
        pulls, switches = self._lately.tolist()
        return bool(switches * _PULLS_PER_SWITCH > pulls)

    def _played_ahead(self, tally: Floats, runs: Ints, settled: Ints, rounds_left: int) -> Ints:
        length = min(_MOST_ENTRIES // len(self._machines), rounds_left)
        guesses = []
        for row, first in enumerate(runs * self._rounds + settled):
            seen = self._seen(tally[:, :, row, None, None], runs[row, None], settled[row, None, None])
            guesses.append(play_ahead(self._policy, seen, self._losses[first : first + length]))
        return np.array(guesses)

    def _next_length(self, length: int, kept: Ints) -> int:
        """Let the guess grow while guesses come true, and shrink when they fail early."""
        entries_per_round = len(kept) * len(self._machines)
        mean_kept = sum(kept.tolist()) / len(kept)
        wanted = int(0.6 * length + 1.3 * mean_kept)
        if not self._policy.plans_ahead:
            wanted = max(wanted, _FREE_ENTRIES // entries_per_round)
        return max(min(wanted, _MOST_ENTRIES // entries_per_round), _SHORTEST_GUESS)

    def _next_guess(self, answers: Ints, rows: Ints, last: Ints, settled: Ints, rounds_left: int) -> Ints:
        """Guess that a policy stays on its last machine, unless it draws, or its schedule goes round the machines."""
        arms = len(self._machines)
        ahead = np.arange(min(self._next_length(answers.shape[1], last), rounds_left))
        if self._policy.draws_its_index or self._policy.random_share:  # its draws are the same in any future
            return np.asarray(answers[rows[:, None], np.minimum(last[:, None] + ahead, answers.shape[1] - 1)])
        latest: Ints = answers[rows, last, None]
        if self._first_t + settled[0] < self._policy.scheduled_pulls * arms:
            return (latest + ahead) % arms
        return latest.repeat(len(ahead), axis=1)


def rollout(policy: BuiltinPolicy, settings: Settings, losses: Floats, past: Ints = _NO_PULLS) -> Ints:
    """Return all of the policy's pulls in one game after `past`."""
    return np.concatenate([_NO_PULLS, *rollout_stretches(policy, settings, losses, past)])


def rollout_stretches(
    policy: BuiltinPolicy, settings: Settings, losses: Floats, past: Ints = _NO_PULLS
) -> Iterator[Ints]:
    """Yield the policy's pulls in one game after `past`, a few milliseconds' work at a time."""
    own = Tally.of(past, paid(losses, past), settings.arms)
    opening = deal_opening(settings)
    played = len(past)
    if played == len(losses):
        return
    on_record = opening.tally[None] if opening else None
    game = Rollout(policy, settings.rules, settings.policy_streams, own[None], on_record, played, losses[None, played:])
    given = 0
    for certain in game.work_out():
        yield game.pulls[0, given:certain]
        given = certain
