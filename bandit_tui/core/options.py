"""What someone asked for, on the command line, in the form or in a scenario, made into `Settings`."""

import random
from datetime import UTC, datetime

import msgspec
from msgspec.structs import asdict, replace

from bandit_tui.core import limits
from bandit_tui.core.errors import BanditError, unknown
from bandit_tui.core.machines import DEFAULT_NOISE, FAMILIES, Family, Machine, flip_means
from bandit_tui.core.settings import DEFAULT_ALPHA, DEFAULT_ARMS, DEFAULT_ROUNDS, Settings


class Options(msgspec.Struct, frozen=True, kw_only=True):
    """None is an option that was not given."""

    seed: int | None = None
    daily: bool | None = None
    arms: int | None = None
    rounds: int | None = None
    family: Family | None = None
    means: tuple[float, ...] | None = None
    shuffle: bool | None = None
    noise: float | None = None
    sigma: float | None = None
    alpha: float | None = None
    rival: str | None = None
    rewards: bool | None = None
    machines: tuple[Machine, ...] | None = None


def random_seed() -> int:
    return random.randrange(100_000, 1_000_000)


def make_settings(
    given: Options,
    size: limits.Size = limits.GAME,
    scenario: Options | None = None,
    source: str | None = None,
) -> Settings:
    """Fill in what `given` leaves open from the scenario found at `source`, then from the defaults."""
    options = given if scenario is None else _overlay(given, scenario)
    _check_agreement(options)
    listed = options.means if options.machines is None else options.machines
    family = (options.family or "bernoulli") if options.machines is None else None
    # Given alone, noise or sigma sets both: the textbook's "known σ".
    noise = options.sigma if options.noise is None else options.noise
    sigma = options.noise if options.sigma is None else options.sigma
    arms = DEFAULT_ARMS if listed is None else len(listed)
    draft = Settings(
        seed=_seed(options),
        arms=arms if options.arms is None else options.arms,
        rounds=DEFAULT_ROUNDS if options.rounds is None else options.rounds,
        family=family,
        means=options.means,
        shuffle=bool(options.shuffle and listed),
        noise=(noise or DEFAULT_NOISE[family]) if family and family in DEFAULT_NOISE else None,
        sigma=sigma or 1.0,
        alpha=DEFAULT_ALPHA if options.alpha is None else options.alpha,
        rival="ucb",
        rewards=bool(options.rewards),
        scenario=None if family else source,
        machines=options.machines,
    )
    draft.check(size)
    # A scenario's means keep their own language, so --rewards does not change its game.
    author = scenario if scenario is not None and given.means is None else options
    if draft.means and author.rewards:
        draft = replace(draft, means=flip_means(draft.means, draft.kind))
    rival = draft.policy("ucb" if options.rival is None else options.rival)
    return replace(draft, sigma=sigma or draft.valid_sigma or 1.0, rival=rival.spec)


def _check_agreement(options: Options) -> None:
    if options.daily and options.seed is not None:
        raise BanditError("seed and daily contradict each other: daily takes today's date as the seed")
    if options.machines is not None and (options.means is not None or options.family is not None):
        raise BanditError("a list of machines leaves no room for means or family")
    if options.family is not None and options.family not in FAMILIES:
        raise unknown("family", options.family, FAMILIES)
    for name, value in (("noise", options.noise), ("sigma", options.sigma)):
        if value is not None:
            limits.check_positive(name, value)


def _seed(options: Options) -> int:
    if options.daily:
        return int(datetime.now(UTC).strftime("%Y%m%d"))
    return random_seed() if options.seed is None else options.seed


def _overlay(given: Options, scenario: Options) -> Options:
    """`given` wins, also over the scenario's other ways of saying the same thing."""
    if given.seed is not None or given.daily:
        scenario = replace(scenario, seed=None, daily=None)
    if given.means is not None:
        scenario = replace(scenario, arms=None, machines=None)
    if given.family is not None:
        scenario = replace(scenario, machines=None)
    merged = {key: getattr(scenario, key) if value is None else value for key, value in asdict(given).items()}
    return Options(**merged)
