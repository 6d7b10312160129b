"""The game that the proof is shown on, and how large it may be."""

from msgspec import UNSET
from msgspec.structs import replace

from bandit_tui.core import limits
from bandit_tui.core.deal import deal_means, dealt_once
from bandit_tui.core.errors import BanditError
from bandit_tui.core.machines.families.continuous import Gaussian
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.regret import gaps
from bandit_tui.core.settings import Settings
from bandit_tui.features.proof.model.theory import LARGEST_THRESHOLD, threshold

DEFAULT_MEANS = (0.0, 0.5)
DEFAULT_ROUNDS = 1_000
DEFAULT_RUNS = 200
DEFAULT_SEED = 0
MAX_RUNS = 100_000
MAX_WORK = 2_000_000_000  # runs × rounds × machines

_NO_SCENARIO = Options()


def proof_settings(options: Options) -> Settings:
    if options.seed is None:
        options = replace(options, seed=DEFAULT_SEED)
    return make_settings(with_defaults(options))


def with_defaults(given: Options, scenario: Options = _NO_SCENARIO) -> Options:
    """Fill in the proof's own rounds, family and means where neither `given` nor the scenario sets them."""
    _check_is_plain(given, "leave out --stakes and --opening")
    _check_is_plain(scenario, "choose a scenario without stakes, an opening or records")
    if given.rounds is None and scenario.rounds is None:
        given = replace(given, rounds=DEFAULT_ROUNDS)
    # A scenario that speaks of machines has the same ones as when it is played.
    if given.machines is not None or scenario.machines or scenario.means or scenario.arms:
        return given
    if given.family is None and scenario.family is None:
        given = replace(given, family=Gaussian.family_name())
    if given.means is None and given.arms in (None, len(DEFAULT_MEANS)):
        given = replace(given, means=_default_means(given, scenario))
    return given


def _check_is_plain(options: Options, remedy: str) -> None:
    if (options.stakes, options.opening, options.records) != (None, None, None):
        raise BanditError(
            f"the proof is for a UCB that chooses in every round and starts with nothing on record, so {remedy}"
        )


def plain_game(settings: Settings) -> Settings:
    """Return the game on the same machines without its stakes or its opening."""
    if settings.records:  # without them, the seed would deal other means
        settings = dealt_once(settings)
    return replace(settings, stakes=UNSET, opening=UNSET, records=UNSET)


def _default_means(given: Options, scenario: Options) -> tuple[float, ...] | None:
    """Return the default means in the game's language, so that `--rewards` does not change the game."""
    in_losses = make_settings(replace(given, means=DEFAULT_MEANS, rewards=False), scenario=scenario)
    rewards = scenario.rewards if given.rewards is None else given.rewards
    return replace(in_losses, rewards=bool(rewards)).spoken_means


def most_runs(settings: Settings) -> int:
    seeds_left = limits.MAX_SEED - settings.seed + 1
    return min(MAX_RUNS, MAX_WORK // (settings.rounds * settings.arms), seeds_left)


def check_size(settings: Settings, runs: int) -> None:
    limits.check_whole("runs", runs, 1, MAX_RUNS)
    if settings.seed + runs - 1 > limits.MAX_SEED:
        raise BanditError(f"{runs:,} runs from this seed would pass the last seed, {limits.MAX_SEED}; lower the seed")
    if runs > most_runs(settings):
        raise BanditError(
            f"runs × rounds × machines may be at most {MAX_WORK:,}: "
            f"this game allows {most_runs(settings):,} runs, not {runs:,}"
        )
    for gap in gaps(deal_means(settings, settings.seed)[0]).tolist():
        if gap > 0 and threshold(settings.sigma, settings.alpha, settings.rounds, gap) >= LARGEST_THRESHOLD:
            raise BanditError(f"a gap of {gap:g} is too small: its threshold would pass {LARGEST_THRESHOLD:g} pulls")
