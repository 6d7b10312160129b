"""The path of a built-in policy through losses that are already drawn."""

from collections.abc import Iterator

import numpy as np

from bandit_tui.core.arrays import Floats, Ints
from bandit_tui.core.observed import running_tally, tally
from bandit_tui.core.policies.policy import Policy
from bandit_tui.core.settings import Settings

_SHORTEST_GUESS = 8
_MOST_ENTRIES = 10_000  # bounds the work between two yields to a few milliseconds


def paid(losses: Floats, pulls: Ints) -> Floats:
    """ℓ_t(I_t), round by round."""
    return losses[np.arange(len(pulls)), pulls]


def solo_pulls(policy: Policy, settings: Settings, losses: Floats, past: Ints | None = None) -> Iterator[Ints]:
    """The policy's pulls after `past`, in stretches, exactly as if it were asked round by round.

    Asking costs the same for one round as for hundreds. So guess the next pulls, ask what the
    policy would do in every round of that future at once, and keep its answers up to and including
    the first that differs from the guess. The remaining answers make a good next guess.
    """
    past = np.zeros(0, np.int64) if past is None else past
    counts, sums = tally(past, paid(losses, past), settings.arms)
    played, guess = len(past), np.zeros(_SHORTEST_GUESS, np.int64)
    while played < len(losses):
        guess = guess[: len(losses) - played]
        all_counts, all_sums = running_tally(guess, losses[played : played + len(guess)], counts, sums)
        answers = policy.choose(settings.observed(all_counts[:-1], all_sums[:-1], played))
        wrong = np.flatnonzero(answers != guess)
        last = int(wrong[0]) if wrong.size else len(guess) - 1
        yield answers[: last + 1]

        counts, sums = all_counts[last], all_sums[last]
        counts[answers[last]] += 1
        sums[answers[last]] += losses[played + last, answers[last]]
        played += last + 1
        length = min(max(len(guess) // 2 + 3 * last, _SHORTEST_GUESS), _MOST_ENTRIES // settings.arms)
        guess = np.concatenate([answers[last + 1 :], np.full(length, answers[-1])])[:length]


def solo_path(policy: Policy, settings: Settings, losses: Floats) -> Ints:
    """All of the policy's pulls, from the first round."""
    return np.concatenate([np.zeros(0, np.int64), *solo_pulls(policy, settings, losses)])
