"""Turns the options from the command line, the form or a scenario into `Settings`."""

import random
from typing import TypeVar, cast

import msgspec
from msgspec import UNSET
from msgspec.structs import asdict, replace

from bandit_tui.core import limits
from bandit_tui.core.errors import BanditError
from bandit_tui.core.game import SHOW_LEVELS, Show
from bandit_tui.core.machines.catalog import DEFAULT_FAMILY, StoredMachine, parse_family, simple_family
from bandit_tui.core.parsing import list_as_typed
from bandit_tui.core.policies.catalog import DEFAULT_POLICY
from bandit_tui.core.settings import DEFAULT_ALPHA, DEFAULT_ARMS, DEFAULT_ROUNDS, Settings
from bandit_tui.core.text import canonical_name

Value = TypeVar("Value")

_OTHER_SHOW_NAMES = {"all": ("everything", "revealed")}


class Options(msgspec.Struct, frozen=True, kw_only=True):
    """The options of a game as someone gave them. None stands for an option that was not given."""

    seed: int | None = None
    arms: int | None = None
    rounds: int | None = None
    family: str | None = None
    means: tuple[float, ...] | None = None
    shuffle: bool | None = None
    noise: float | None = None
    sigma: float | None = None
    alpha: float | None = None
    rival: str | None = None
    rewards: bool | None = None
    stakes: tuple[int, ...] | None = None
    opening: tuple[int, ...] | None = None
    records: tuple[tuple[int, int], ...] | None = None
    machines: tuple[StoredMachine, ...] | None = None


def parse_show(text: str) -> Show:
    names: dict[str, tuple[str, ...]] = {level: _OTHER_SHOW_NAMES.get(level, ()) for level in SHOW_LEVELS}
    return cast(Show, canonical_name("show level", text, names))


def make_settings(
    given: Options,
    size: limits.SizeLimit = limits.GAME,
    scenario: Options | None = None,
    source: str | None = None,
) -> Settings:
    """Fill in what `given` leaves open from the scenario found at `source`, then from the defaults."""
    options = given
    author_of_means = given
    if scenario is not None:
        options = overlay(given, scenario)
        # A scenario's means keep their own language, so --rewards does not change its game.
        author_of_means = scenario if given.means is None else options
    _check_agreement(options)
    draft = _draft(options, source)
    if options.noise is not None and draft.noise is None:
        raise BanditError(_why_no_noise(draft))
    draft.check(size)
    if draft.means and author_of_means.rewards:
        draft = draft.with_means_as_rewards()
    rival = draft.policy(_or_default(options.rival, DEFAULT_POLICY))
    # Given alone, noise or sigma sets both: the textbook's "known σ".
    sigma = options.sigma or options.noise or draft.valid_sigma or 1.0
    return replace(draft, sigma=sigma, rival=rival.spec)


def _draft(options: Options, source: str | None) -> Settings:
    """Return the settings with stand-ins for σ and the rival, which depend on the machines."""
    listed = options.machines or options.means or ()
    has_a_list = options.machines is not None or options.means is not None
    usual_arms = len(listed) if has_a_list else len(options.records or options.opening or ()) or DEFAULT_ARMS
    draft = Settings(
        seed=random_seed() if options.seed is None else options.seed,
        arms=_or_default(options.arms, usual_arms),
        rounds=_or_default(options.rounds, sum(options.stakes or ()) or DEFAULT_ROUNDS),
        family=None,
        means=options.means,
        shuffle=bool(options.shuffle and listed),
        sigma=1.0,
        alpha=_or_default(options.alpha, DEFAULT_ALPHA),
        rival=DEFAULT_POLICY,
        rewards=bool(options.rewards),
        stakes=UNSET if options.stakes is None else options.stakes,
        opening=UNSET if options.opening is None else options.opening,
        records=UNSET if options.records is None else options.records,
        scenario=None if options.records is None else source,  # which alone can deal them again
    )
    if options.machines is not None:
        return replace(draft, machines=options.machines, scenario=source)
    family = parse_family(_or_default(options.family, DEFAULT_FAMILY))
    default_noise = simple_family(family).default_noise
    if default_noise is None:
        return replace(draft, family=family)
    return replace(draft, family=family, noise=options.noise or options.sigma or default_noise)


def _or_default(value: Value | None, default: Value) -> Value:
    """Return the default only for None. Unlike `or`, this keeps a 0, so that a check can refuse it."""
    return default if value is None else value


def _check_agreement(options: Options) -> None:
    if options.machines is not None and (options.means is not None or options.family is not None):
        raise BanditError("a scenario with [[machines]] cannot also set means or family; remove one or the other")
    for stake in options.stakes or ():  # before they are added up to give the rounds
        limits.check_whole("each stake", stake, 1, limits.SIMULATION.rounds)
    for name, value in (("noise", options.noise), ("sigma", options.sigma)):
        if value is not None:
            limits.check_positive(name, value)


def _why_no_noise(draft: Settings) -> str:
    remedy = "To set the noise that policies assume, give sigma instead"
    if draft.machines is not None:
        return f"noise cannot change a scenario's own machines, so edit their sd or half_width in the file. {remedy}"
    return f"noise cannot change {draft.family} machines, so choose the family gaussian or uniform. {remedy}"


def random_seed() -> int:
    return random.randrange(100_000, 1_000_000)


def overlay(given: Options, scenario: Options) -> Options:
    """Lay the given options over a scenario's, and drop those of the scenario that would contradict them."""
    if given.stakes is not None:
        scenario = replace(scenario, rounds=None)
    if given.opening is not None:
        scenario = replace(scenario, records=None)
    if given.means is not None:
        scenario = replace(scenario, arms=None, machines=None)
    if given.family is not None:
        scenario = replace(scenario, machines=None)
        if simple_family(parse_family(given.family)).default_noise is None:
            scenario = replace(scenario, noise=None)
    return replace(scenario, **{name: value for name, value in asdict(given).items() if value is not None})


def option_words(options: Options) -> list[str]:
    """Return the words of a command line that give these options."""
    words = []
    for name, value in asdict(options).items():
        if isinstance(value, bool):
            words.append(f"--{name}" if value else f"--no-{name}")
        elif name == "means" and value:
            words.append(f"--means={list_as_typed(value)}")
        elif isinstance(value, tuple):
            words += [f"--{name}", ",".join(map(str, value))]
        elif value is not None:
            words += [f"--{name}", str(value)]
    return words
