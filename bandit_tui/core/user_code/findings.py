"""What is found out about someone's policy while it is loaded and played, in sentences for its author."""

from collections.abc import Callable
from typing import TypeAlias

import msgspec

from bandit_tui.core.text import duration

# Why an array function cannot play its games in a batch. Each follows its name.
MIXES_GAMES = (
    "answers differently for a game when other games share its batch. Its arrays have a row for each game, so a "
    "sum(), max() or mean() without axis=1, or a [0], mixes the games up, and so does state or a random generator "
    "that it keeps between calls"
)
GLOBAL_GENERATOR = (
    "draws from random or numpy.random, which the games of a batch would share "
    "(seen.uniform(), seen.normal() and seen.beta(a, b) keep them apart)"
)
FAILS_IN_A_BATCH = "fails on a batch of games, where its arrays have a row for each ({})"


class Finding(msgspec.Struct, frozen=True):
    text: str
    is_only_about_speed: bool = False


Tell: TypeAlias = Callable[[Finding], None]


def tell_no_one(_finding: Finding) -> None:
    """Ignore a finding. This suits built-in policies, about which there is nothing to find."""


def slow_load(file: str, place: str) -> Finding:
    advice = 'If that is an experiment, put it under if __name__ == "__main__": and it will not run here.'
    return Finding(f"{file} is still loading{place}, since a policy's file runs whole. {advice}", True)


def slow_class(name: str, seconds: float) -> Finding:
    return Finding(f"{name} is a class, so it plays one game at a time, which takes {duration(seconds)}.", True)


def not_for_batches(name: str, cause: str, seconds: float) -> Finding:
    return Finding(f"{name} {cause}. So it plays one game at a time, which takes {duration(seconds)}.")


def replaced_seed(name: str) -> Finding:
    return Finding(
        f"{name} sets a seed in __init__. Each game replaces that seed with one of its own once __init__ is over, "
        "but whatever __init__ draws is the same in every game."
    )


def seed_in_play(name: str) -> Finding:
    return Finding(
        f"{name} has code outside __init__ that sets a seed or makes a generator. If that seed is fixed, all its games "
        "share one stream of random numbers. Draw from the functions of random or numpy.random, which each game seeds."
    )


def not_repeatable(name: str) -> Finding:
    return Finding(
        f"{name} played the same seed in two ways. Either state survives between its games, in a library or a file, "
        "or it takes chance from the clock or from a generator that it makes without a seed as it plays. Keep all "
        "state in the policy's own object, and draw from the functions of random or numpy.random."
    )
