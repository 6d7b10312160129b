"""The command that deals a game again, quoted for people to paste into their own shell."""

import re
import shlex
import sys
from collections.abc import Iterable
from itertools import pairwise

from msgspec import UNSET
from msgspec.structs import replace

from bandit_tui.core.machines.catalog import DEFAULT_FAMILY
from bandit_tui.core.parsing import as_typed, list_as_typed
from bandit_tui.core.policies.catalog import DEFAULT_POLICY
from bandit_tui.core.settings import DEFAULT_ALPHA, DEFAULT_ARMS, DEFAULT_ROUNDS, Settings

_FILE_OPTIONS = ("--scenario", "--autopilot")
_PLAIN = re.compile(r"[\w+=:,./\\-]+")
_SPECIAL_IN_DOUBLE_QUOTES = re.compile('[$`%!"“”„]|\\\\$')
_SINGLE_QUOTE = re.compile("['‘’‚‛]")


def game_command(settings: Settings, *extra: str) -> str:
    """Return the shortest command that deals this game. It never spells out means that the seed deals."""
    words = ["bandit-tui", "--seed", str(settings.seed)]
    if not settings.needs_its_scenario:
        if not _means_can_be_typed(settings):
            settings = replace(settings, rewards=False)
        words += _machine_options(settings)
        words += _other_options(settings, defaults_too=False)
    else:  # the scenario may set anything, so nothing can be left to its default
        words += ["--scenario", settings.scenario or "FILE"]
        words += _other_options(settings, defaults_too=True)
    if settings.scenario_show is not UNSET:
        words += ["--show", "open"]
    return command_text(_not_like_an_option(word, before) for before, word in pairwise(["", *words, *extra]))


def _not_like_an_option(word: str, before: str) -> str:
    """Put ./ before a file name such as -x.toml, which PowerShell would split in two."""
    if before in _FILE_OPTIONS and word.startswith("-"):
        return f"./{word}"
    return word


def _means_can_be_typed(settings: Settings) -> bool:
    """Tell whether `--means` can give these means. `--rewards` reads 0.3 ± 0.1 as a loss of 0.7, never −0.3."""
    if settings.means is None or not settings.rewards:
        return True
    read_again = replace(settings, means=settings.spoken_means).with_means_as_rewards()
    return read_again.means == settings.means


def _machine_options(settings: Settings) -> list[str]:
    words = []
    if settings.family != DEFAULT_FAMILY:
        words += ["--family", str(settings.family)]
    if settings.spoken_means is not None:
        words += ["--means", list_as_typed(settings.spoken_means)]
    elif settings.arms != DEFAULT_ARMS:
        words += ["--arms", str(settings.arms)]
    usual_noise = settings.noise == settings.machine_class.default_noise == settings.sigma
    if settings.noise is not None and not usual_noise:
        words += ["--noise", as_typed(settings.noise)]
    return words


def _other_options(settings: Settings, defaults_too: bool) -> list[str]:
    words = []
    for option, value, default in (
        ("--rounds", str(settings.rounds), str(sum(settings.stakes or ()) or DEFAULT_ROUNDS)),
        ("--sigma", as_typed(settings.sigma), as_typed(settings.valid_sigma)),
        ("--alpha", as_typed(settings.alpha), as_typed(DEFAULT_ALPHA)),
        ("--rival", settings.rival_policy.spec, DEFAULT_POLICY),
    ):
        if defaults_too or value != default:
            words += [option, value]
    for option, numbers in (("--stakes", settings.stakes), ("--opening", settings.opening)):
        if numbers:
            words += [option, ",".join(map(str, numbers))]
    for flag, is_on in (("shuffle", settings.shuffle), ("rewards", settings.rewards)):
        if is_on:
            words.append(f"--{flag}")
        elif defaults_too:
            words.append(f"--no-{flag}")
    return words


def command_text(words: Iterable[str], platform: str = sys.platform) -> str:
    if platform == "win32":
        return " ".join(_quoted_for_windows(word) for word in words)
    return shlex.join(words)


def _quoted_for_windows(word: str) -> str:
    """Quote a word for both PowerShell and cmd, or for PowerShell alone where double quotes would expand it."""
    if _PLAIN.fullmatch(word):
        return word
    if not _SPECIAL_IN_DOUBLE_QUOTES.search(word):
        return f'"{word}"'
    return "'" + _SINGLE_QUOTE.sub(r"\g<0>\g<0>", word) + "'"
