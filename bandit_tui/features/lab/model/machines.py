"""The machines that the lab can study."""

from bandit_tui.core import rewards
from bandit_tui.core.errors import BanditError
from bandit_tui.core.machines.catalog import SIMPLE_FAMILIES, family_names
from bandit_tui.core.machines.families.discrete import Bernoulli
from bandit_tui.core.machines.machine import Machine
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.settings import Settings
from bandit_tui.core.text import canonical_name
from bandit_tui.storage.scenarios import load_scenario

JACKPOT = "jackpot"  # no family, but one fixed machine from the scenario of that name

_DEFAULT_MEANS = {"bernoulli": 0.3}  # 0 for any other family


def lab_families() -> tuple[str, ...]:
    """Those that define a `concentration`."""
    names = [name for name, family in SIMPLE_FAMILIES.items() if family.concentration is not Machine.concentration]
    return (*names, JACKPOT)


def parse_lab_family(text: str) -> str:
    names = family_names(name for name in lab_families() if name != JACKPOT)
    return canonical_name("family", text, {**names, JACKPOT: ()})


def has_added_noise(family: str) -> bool:
    """Whether a loss is the mean plus a noise that does not depend on it."""
    return family != JACKPOT and SIMPLE_FAMILIES[family].default_noise is not None


def reward_offset(family: str) -> float:
    """A reward is this minus the loss. It goes by the family, so that it stays put while the mean is turned."""
    return rewards.reward_offset("bernoulli" if family == Bernoulli.family_name() else "real")


def mean_as_loss(family: str, mean_reward: float) -> float:
    if family == Bernoulli.family_name():
        Bernoulli(mean_reward)  # so that an impossible mean is refused as it was typed
    return rewards.flip(reward_offset(family), mean_reward)


def lab_settings(family: str, mean: float | None, noise: float | None, sigma: float | None, seed: int) -> Settings:
    """A game on two copies of the lab's machine, so that noise and sigma mean what they mean in a game."""
    if family == JACKPOT:
        if mean is not None or noise is not None:
            raise BanditError("the jackpot machine is fixed: it takes neither a mean nor a noise")
        jackpot = _jackpot_machine()
        return make_settings(Options(machines=(jackpot, jackpot), sigma=sigma, seed=seed))
    if mean is None:
        mean = _DEFAULT_MEANS.get(family, 0.0)
    return make_settings(Options(family=family, means=(mean, mean), noise=noise, sigma=sigma, seed=seed))


def _jackpot_machine() -> Machine:
    machines = load_scenario(JACKPOT).machines or ()
    return next(machine for machine in machines if machine.family_name() == "discrete")
