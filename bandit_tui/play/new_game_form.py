"""The new-game form's fields as text, and the game that they describe."""

import msgspec

from bandit_tui.core.game import SHOW_LEVELS, Show
from bandit_tui.core.machines.catalog import SIMPLE_FAMILIES
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.parsing import as_typed, parse_means, parse_number, parse_whole
from bandit_tui.core.policies.policy import Policy
from bandit_tui.core.settings import Settings
from bandit_tui.storage.scenario_file import Scenario


class NewGame(msgspec.Struct, frozen=True):
    settings: Settings
    show: Show
    autopilot: Policy


def fields_of(settings: Settings) -> dict[str, str]:
    """The fields that describe this game again, with a new seed. What follows from others stays blank."""
    name, _, parameters = settings.rival.partition(":")
    usual_sigma = settings.sigma == (settings.valid_sigma or 1.0)
    usual_noise = usual_sigma and settings.noise == SIMPLE_FAMILIES[settings.family or "bernoulli"].default_noise
    return {
        "seed": "",
        "arms": "" if settings.listed else str(settings.arms),
        "rounds": str(settings.rounds),
        "family": settings.family or "bernoulli",
        "means": ", ".join(map(as_typed, settings.spoken_means or ())),
        "shuffle": "yes" if settings.shuffle else "no",
        "noise": "" if settings.noise is None or usual_noise else as_typed(settings.noise),
        "sigma": "" if usual_sigma else as_typed(settings.sigma),
        "alpha": as_typed(settings.alpha),
        "speak": "rewards" if settings.rewards else "losses",
        "rival": name,
        "parameters": parameters,
    }


def read_fields(fields: dict[str, str], scenario: Scenario, source: str | None, user_policy: Policy | None) -> NewGame:
    """Of the scenario only its own machines count here: the rest of it has been put in the fields."""
    given = {name: text.strip() for name, text in fields.items() if text.strip()}
    whole = {name: parse_whole(name, given[name]) for name in ("arms", "rounds") if name in given}
    real = {name: parse_number(name, given[name]) for name in ("noise", "sigma", "alpha") if name in given}
    daily, listed = given.get("seed") == "daily", scenario.machines is not None
    options = Options(
        seed=parse_whole("the seed", given["seed"]) if "seed" in given and not daily else None,
        daily=daily,
        arms=None if listed or "means" in given else whole.get("arms"),
        rounds=whole.get("rounds"),
        family=None if listed else next(family for family in SIMPLE_FAMILIES if family == given["family"]),
        means=parse_means(given["means"]) if "means" in given and not listed else None,
        shuffle=given["shuffle"] == "yes",
        noise=real.get("noise"),
        sigma=real.get("sigma"),
        alpha=real.get("alpha"),
        rival=":".join(given[name] for name in ("rival", "parameters") if name in given),
        rewards=given["speak"] == "rewards",
        machines=scenario.machines,
    )
    settings = make_settings(options, source=source)
    autopilot = (
        user_policy if user_policy and given["autopilot"] == user_policy.spec else settings.policy(given["autopilot"])
    )
    return NewGame(settings, next(level for level in SHOW_LEVELS if level == given["show"]), autopilot)
