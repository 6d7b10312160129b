"""A game that is about to begin, and the few good ones that are offered first."""

from datetime import date

import msgspec
from msgspec.structs import replace

from bandit_tui.core.game import Show
from bandit_tui.core.machines.families.continuous import Gaussian
from bandit_tui.core.options import Options, make_settings, random_seed
from bandit_tui.core.policies.builtin.gittins import Gittins
from bandit_tui.core.policies.policy import Policy
from bandit_tui.core.settings import Settings
from bandit_tui.storage.scenarios import BUILTIN_SCENARIOS, resolve_game
from bandit_tui.storage.session import Aids


class NewGame(msgspec.Struct, frozen=True):
    settings: Settings
    show: Show = "open"
    aids: Aids = Aids()
    autopilot: Policy | None = None  # None for UCB
    rated: bool = False
    daily: date | None = None

    def dealt_again(self) -> "NewGame":
        return replace(self, settings=replace(self.settings, seed=random_seed()))


class Offer(msgspec.Struct, frozen=True):
    title: str
    about: str
    game: NewGame


def good_games() -> list[Offer]:
    """Return the games that are offered first. All of them have prices."""
    short = make_settings(Options(rounds=40))
    return [
        Offer("Classic", "100 rounds, with UCB's pulls in view", NewGame(make_settings(Options()))),
        Offer(
            "With a coach", "40 rounds, and a coach judges each move at once", NewGame(short, aids=Aids(coached=True))
        ),
        Offer(
            "Toughest rival",
            "40 rounds, blind, against a near-perfect planner",
            NewGame(make_settings(Options(rounds=40, rival=Gittins.name)), "blind"),
        ),
        Offer(
            "Noisy machines",
            "100 rounds, in which a pull can cost any amount",
            NewGame(make_settings(Options(family=Gaussian.family_name()))),
        ),
    ]


def scenario_games() -> list[Offer]:
    offers = []
    for name in BUILTIN_SCENARIOS:
        resolved = resolve_game(Options(), name)
        scenario = resolved.scenario
        game = NewGame(resolved.settings, scenario.show or "open", Aids(lesson=resolved.lesson))
        offers.append(Offer(scenario.title, scenario.description, game))
    return offers
