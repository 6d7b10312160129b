"""The choices of a person at the keyboard: a machine's number as it is typed, and the form for a game of one's own."""

from collections.abc import Callable, Mapping
from typing import TypeAlias, TypeVar

import msgspec
from msgspec.structs import replace

from bandit_tui.core.errors import BanditError
from bandit_tui.core.machines.families.continuous import Gaussian
from bandit_tui.core.options import Options, make_settings, parse_show
from bandit_tui.core.parsing import as_typed, parse_counts, parse_means, parse_number, parse_whole
from bandit_tui.core.policies.builtin.gittins import Gittins
from bandit_tui.core.policies.policy import BuiltinPolicy, Policy
from bandit_tui.core.settings import Settings
from bandit_tui.game.engine.coverage import require_prices
from bandit_tui.game.session.live_game import NewGame
from bandit_tui.game.sets.dealing import requested_game
from bandit_tui.storage.scenarios import BUILTIN_SCENARIOS, HIGH_STAKES, load_scenario
from bandit_tui.storage.session import Aids

Fields: TypeAlias = Mapping[str, str]
Number = TypeVar("Number", int, float)
HELP_LEVELS = {"hints": Aids(), "coach": Aids(coached=True), "none": Aids(no_hints=True)}


class MachineNumber:
    """Reads a machine's number digit by digit. It is complete once no further digit could change it."""

    def __init__(self, arms: int) -> None:
        self.pending: int | None = None  # a first digit that may go on
        self._arms = arms

    def type(self, digit: int) -> int | None:
        """Take a digit, and return the machine, from 0, if its number is complete. A lone 0 is the tenth."""
        if self.pending is None:
            number = digit or 10
        else:
            number = 10 * self.pending + digit
        self.pending = None
        if number > self._arms:
            raise BanditError(f"There is no machine {number}. They go from 1 to {self._arms}.")
        if self._arms > 10 and 10 * number <= self._arms:
            self.pending = number
            return None
        return number - 1


def fields_of(game: NewGame) -> dict[str, str]:
    """Return the fields that describe this game with a new seed. A field that follows from others stays blank."""
    settings = game.settings
    rival, _, parameters = settings.rival_policy.spec.partition(":")
    usual_sigma = settings.sigma == (settings.valid_sigma or 1.0)
    fields = {
        "seed": "",
        "arms": str(settings.arms),
        "rounds": str(settings.rounds),
        "stakes": ", ".join(map(str, settings.stakes or ())),
        "opening": ", ".join(map(str, settings.opening or ())),
        "family": str(settings.family),
        "means": _means_text(settings),
        "shuffle": "yes" if settings.shuffle else "no",
        "noise": "",
        "sigma": "" if usual_sigma else as_typed(settings.sigma),
        "alpha": as_typed(settings.alpha),
        "speak": "rewards" if settings.rewards else "losses",
        "show": game.show,
        "help": _help_level(game.aids),
        "autopilot": (game.autopilot or settings.ucb).spec,
        "rival": rival,
        "parameters": parameters,
    }
    usual_noise = usual_sigma and settings.noise == settings.machine_class.default_noise
    if settings.noise is not None and not usual_noise:
        fields["noise"] = as_typed(settings.noise)
    return fields


def _means_text(settings: Settings) -> str:
    return ", ".join(as_typed(mean) for mean in settings.spoken_means or ())


def _help_level(aids: Aids) -> str:
    return next(name for name, level in HELP_LEVELS.items() if level == replace(aids, lesson=None))


def read_fields(fields: Fields, known_autopilot: Policy | None = None) -> NewGame:
    """Return the game that the fields describe. `known_autopilot` is one that was loaded from a file."""
    settings = _read_settings(fields)
    aids = HELP_LEVELS[fields["help"]]
    if aids.coached:
        require_prices(settings)
    autopilot = known_autopilot
    if autopilot is None or autopilot.spec != fields["autopilot"] or isinstance(autopilot, BuiltinPolicy):
        autopilot = settings.player_policy(fields["autopilot"])
    return NewGame(settings, parse_show(fields["show"]), aids, autopilot)


def means_in_the_other_language(fields: Fields) -> str:
    """Return the text of the same means, as rewards in place of losses or the reverse."""
    settings = make_settings(_machine_options(fields))
    return _means_text(replace(settings, rewards=not settings.rewards))


def _read_settings(fields: Fields) -> Settings:
    stakes = parse_counts("the stakes", fields["stakes"])
    rival = fields["rival"]
    if fields["parameters"].strip():
        rival += f":{fields['parameters']}"
    options = replace(
        _machine_options(fields),
        seed=_number(fields, "seed", parse_whole),
        rounds=None if stakes else _number(fields, "rounds", parse_whole),
        stakes=stakes or None,
        opening=parse_counts("the opening", fields["opening"]) or None,
        alpha=_number(fields, "alpha", parse_number),
        rival=rival,
    )
    return make_settings(options)


def _machine_options(fields: Fields) -> Options:
    options = Options(
        family=fields["family"],
        shuffle=fields["shuffle"] == "yes",
        noise=_number(fields, "noise", parse_number),
        sigma=_number(fields, "sigma", parse_number),
        rewards=fields["speak"] == "rewards",
    )
    if fields["means"].strip():
        return replace(options, means=parse_means(fields["means"]))
    return replace(options, arms=_number(fields, "arms", parse_whole))


def _number(fields: Fields, name: str, parse: Callable[[str, str], Number]) -> Number | None:
    if not fields[name].strip():
        return None
    return parse(name, fields[name])


class Offer(msgspec.Struct, frozen=True):
    title: str
    about: str
    game: NewGame


def good_games() -> list[Offer]:
    """Return the games that are offered first. All of them have prices."""
    short = make_settings(Options(rounds=40))
    return [
        Offer("Classic", "100 rounds, with UCB's pulls in view", NewGame(make_settings(Options()))),
        Offer("High stakes", "four tables like the daily's, but unrated", requested_game(Options(), HIGH_STAKES)),
        Offer(
            "With a coach", "40 rounds, and a coach judges each move at once", NewGame(short, aids=Aids(coached=True))
        ),
        Offer("Toughest rival", "40 rounds, blind, against a near-perfect planner", against_the_toughest_rival()),
        Offer(
            "Noisy machines",
            "100 rounds, in which a pull can cost any amount",
            NewGame(make_settings(Options(family=Gaussian.family_name()))),
        ),
    ]


def against_the_toughest_rival() -> NewGame:
    return NewGame(make_settings(Options(rounds=40, rival=Gittins.name)), "blind")


def scenario_games() -> list[Offer]:
    scenarios = {name: load_scenario(name) for name in BUILTIN_SCENARIOS}
    return [Offer(each.title, each.description, requested_game(Options(), name)) for name, each in scenarios.items()]
