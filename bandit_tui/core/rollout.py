"""Plays a built-in policy through losses that are already drawn."""

from collections.abc import Iterator

import numpy as np

from bandit_tui.core.arrays import Floats, Ints
from bandit_tui.core.observed import Tally, paid
from bandit_tui.core.policies.policy import BuiltinPolicy
from bandit_tui.core.settings import Settings

_NO_PULLS = np.zeros(0, np.int64)
_SHORTEST_GUESS = 8
_MOST_ENTRIES = 10_000  # bounds the work between two yields to a few milliseconds


def rollout(policy: BuiltinPolicy, settings: Settings, losses: Floats) -> Ints:
    """Return all of the policy's pulls, from the first round."""
    return np.concatenate([_NO_PULLS, *rollout_stretches(policy, settings, losses)])


def rollout_stretches(
    policy: BuiltinPolicy, settings: Settings, losses: Floats, past: Ints = _NO_PULLS
) -> Iterator[Ints]:
    """Yield the policy's pulls after `past`, in stretches, exactly as if it were asked round by round.

    Asking costs the same for one round as for hundreds. So guess the next pulls, ask what the
    policy would do in every round of that future at once, and keep its answers up to and including
    the first that differs from the guess. The remaining answers make a good next guess.
    """
    tally = Tally.of(past, paid(losses, past), settings.arms)
    played = len(past)
    guess = np.zeros(_SHORTEST_GUESS, np.int64)
    while played < len(losses):
        guess = guess[: len(losses) - played]
        future = tally.running(guess, losses[played : played + len(guess)])
        answers = policy.choose(settings.observed(future[:-1], played))
        last = _last_to_keep(answers, guess)
        yield answers[: last + 1]

        tally = future[last]
        tally.add(answers[last], losses[played + last, answers[last]])
        played += last + 1
        guess = _next_guess(answers, last, settings.arms)


def _last_to_keep(answers: Ints, guess: Ints) -> int:
    wrong = np.flatnonzero(answers != guess)
    if wrong.size:
        return int(wrong[0])
    return len(guess) - 1


def _next_guess(answers: Ints, last_kept: int, arms: int) -> Ints:
    """Guess the coming pulls. The guess grows while guesses come true, and shrinks when they fail early."""
    length = len(answers) // 2 + 3 * last_kept
    length = min(max(length, _SHORTEST_GUESS), _MOST_ENTRIES // arms)
    staying_on = np.full(length, answers[-1])
    return np.concatenate([answers[last_kept + 1 :], staying_on])[:length]
