"""Works out what a seed decides: a game's machines, its losses, and a built-in policy's pulls."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import UNSET
from msgspec.structs import replace

from bandit_tui.core import draws
from bandit_tui.core.arrays import Bits, Floats, Ints
from bandit_tui.core.beta import beta_draws
from bandit_tui.core.draws import Purpose
from bandit_tui.core.machines.machine import Machine, means_of
from bandit_tui.core.observed import Opening, Tally, paid
from bandit_tui.core.policies.policy import BuiltinPolicy
from bandit_tui.core.settings import Settings

_NO_PULLS = np.zeros(0, np.int64)
_SHORTEST_GUESS = 8
_MOST_ENTRIES = 10_000  # bounds the work between two yields to a few milliseconds


def deal_order(settings: Settings, seeds: int | Ints) -> Ints:
    """Return which listed machine stands at each position on screen, in shape (seeds, arms)."""
    lots = _one_draw_per_machine(settings, seeds, Purpose.SHUFFLE)
    if settings.shuffle and settings.listed is not None:
        return np.argsort(lots, axis=1, kind="stable")
    return np.broadcast_to(np.arange(settings.arms), lots.shape)


def deal_means(settings: Settings, seeds: int | Ints) -> Floats:
    """Return the true means in screen order, in shape (seeds, arms)."""
    if settings.listed is not None:
        return means_of(settings.listed)[deal_order(settings, seeds)]
    if settings.records:
        return _means_from_records(settings, seeds)
    return settings.machine_class.deal_means(_one_draw_per_machine(settings, seeds, Purpose.MEAN))


def _means_from_records(settings: Settings, seeds: int | Ints) -> Floats:
    """Draw each mean from Beta(1 + losses, 1 + wins), which is exactly what its record leads one to believe."""
    streams = draws.streams(seeds, Purpose.MEAN_FROM_RECORD, settings.arms)
    wins, losses = np.broadcast_to(np.array(settings.records, np.float64), (*streams.shape, 2)).transpose(2, 0, 1)
    return draws.rounded(beta_draws(1 + losses, 1 + wins, streams))


def deal_opening(settings: Settings, machines: Sequence[Machine] | None = None) -> Opening | None:
    """Return the losses that are on record before round 1, or None in a game without an opening."""
    if settings.records:
        return Opening(tuple(np.repeat([0.0, 1.0], record) for record in settings.records))
    if not settings.opening:
        return None
    order = deal_order(settings, settings.seed)[0]
    losses = []
    for i, machine in enumerate(machines or deal_machines(settings)):
        numbers = np.arange(1, settings.opening[order[i]] + 1)
        losses.append(machine.loss(draws.bits(settings.seed, Purpose.OPENING, i, numbers)))
    return Opening(tuple(losses))


def deal_machines(settings: Settings) -> tuple[Machine, ...]:
    if settings.listed is not None:
        return tuple(settings.listed[i] for i in deal_order(settings, settings.seed)[0])
    means = deal_means(settings, settings.seed)[0]
    return tuple(settings.machine(mean) for mean in means.tolist())


def deal_losses(seed: int, machines: Sequence[Machine], rounds: int) -> Floats:
    """Return the loss of every machine in every round, in shape (rounds, arms)."""
    t = np.arange(1, rounds + 1)
    columns = [machine.loss(draws.bits(seed, Purpose.LOSS, i, t)) for i, machine in enumerate(machines)]
    return np.column_stack(columns)


def _one_draw_per_machine(settings: Settings, seeds: int | Ints, purpose: Purpose) -> Bits:
    return draws.absorb(draws.streams(seeds, purpose, settings.arms), 0)


def dealt_once(settings: Settings) -> Settings:
    """Return the same game with its machines listed in place, so that another seed changes only the losses."""
    listed = with_machines(settings, deal_machines(settings))
    if not settings.opening_counts:
        return listed
    counts = np.array(settings.opening_counts)[deal_order(settings, settings.seed)[0]]
    return replace(listed, opening=tuple(counts.tolist()), records=UNSET)


def with_machines(settings: Settings, machines: Sequence[Machine]) -> Settings:
    """Return the settings with these machines, in this order. They must be of the game's own families."""
    if settings.machines is None:
        listed = replace(settings, means=tuple(machine.mean for machine in machines), shuffle=False)
    else:
        listed = replace(settings, machines=tuple(machines), shuffle=False)
    if settings.reward_offset is None:
        return listed
    return listed.with_reward_offset(settings.reward_offset)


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
    opening = deal_opening(settings)
    played = len(past)
    guess = np.zeros(_SHORTEST_GUESS, np.int64)
    while played < len(losses):
        guess = guess[: len(losses) - played]
        future = tally.running(guess, losses[played : played + len(guess)])
        answers = policy.choose(settings.observed(future[:-1], played, opening))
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
