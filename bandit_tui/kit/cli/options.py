"""The options that several commands share, and the games and policies that they name."""

import getpass
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from bandit_tui.core import limits
from bandit_tui.core.errors import BanditError
from bandit_tui.core.game import SHOW_LEVELS
from bandit_tui.core.machines.catalog import SIMPLE_FAMILIES
from bandit_tui.core.options import Options, parse_show
from bandit_tui.core.parsing import parse_counts, parse_means, parse_number, parse_whole
from bandit_tui.core.policies.catalog import CATALOG, names_a_file
from bandit_tui.core.policies.policy import Policy
from bandit_tui.core.settings import Settings
from bandit_tui.core.text import canonical_name, check_name, printable
from bandit_tui.kit.cli.output import say
from bandit_tui.storage.scenarios import BUILTIN_NAMES, BUILTIN_SCENARIOS, ResolvedGame, resolve_game

if TYPE_CHECKING:
    from bandit_tui.core.user_code.findings import Finding
    from bandit_tui.storage.assignments import Assignment

Command = TypeVar("Command", bound=Callable[..., Any])


class _Parsed(click.ParamType):  # type: ignore[type-arg]  # Click 8.2 takes no type argument here
    """Reads an option with one of our parsers, which takes the option's name and its text."""

    def __init__(self, name: str, parse: Callable[[str, str], object]) -> None:
        self.name = name
        self._parse = parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        option = param.opts[0] if param else self.name
        return self._parse(option, str(value))  # a default is not text


NUMBER = _Parsed("number", parse_number)
WHOLE_NUMBER = _Parsed("whole number", parse_whole)

_COUNTS = _Parsed("list", parse_counts)

_POLICIES = f"The policies are: {', '.join(CATALOG)}."
_GAME_OPTIONS = (
    click.option("--seed", type=WHOLE_NUMBER, metavar="S", help="The same seed deals the same game."),
    click.option("--arms", type=WHOLE_NUMBER, metavar="N", help="How many machines.  [default: 5]"),
    click.option("--rounds", type=WHOLE_NUMBER, metavar="T", help="How many rounds.  [default: 100]"),
    click.option(
        "--stakes", type=_COUNTS, metavar="B,B,…", help="Play in moves: each pulls one machine so many times."
    ),
    click.option(
        "--opening", type=_COUNTS, metavar="N,N,…", help="Start with so many pulls of each machine on record."
    ),
    click.option("--family", metavar="|".join(SIMPLE_FAMILIES), help="The kind of machine.  [default: bernoulli]"),
    click.option("--means", metavar="M,M,…", help="The machines' means, instead of random ones."),
    click.option("--shuffle/--no-shuffle", default=None, help="Shuffle the machines of --means or a scenario."),
    click.option("--noise", type=NUMBER, metavar="S", help="A Gaussian's sd or a uniform's half-width."),
    click.option("--sigma", type=NUMBER, metavar="S", help="The noise σ that policies assume."),
    click.option("--alpha", type=NUMBER, metavar="A", help="UCB's α, which scales its bonus.  [default: 2.5]"),
    click.option("--rewards/--no-rewards", default=None, help="Show rewards, not losses, and read --means as rewards."),
)


no_hints_option = click.option("--no-hints", is_flag=True, help="Show no index, next pull or formula.")
name_option = click.option("--name", metavar="TEXT", help="Your name in the session file.  [default: your login]")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, always in losses.")
csv_option = click.option("--csv", "as_csv", is_flag=True, help="Print CSV, always in losses.")
paths_argument = click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False)
)
session_argument = click.argument("session", required=False, type=click.Path(readable=False))
policies_option = click.option(
    "--policy",
    "specs",
    multiple=True,
    metavar="POLICY",
    help=f"A policy, FILE.py or FILE.py:NAME; repeat it. {_POLICIES}  [default: ucb, or a scenario's rival]",
)
jobs_option = click.option(
    "--jobs", type=WHOLE_NUMBER, metavar="J", help="The most processes to use.  [default: one per core]"
)


def show_option(default: str) -> Callable[[Command], Command]:
    """Return `--show`. Its value is None unless it is given, since a scenario may have another default."""
    level = _Parsed("level", lambda _, text: parse_show(text))
    meaning = f"How much is seen during play.  [default: {default}]"
    return click.option("--show", type=level, metavar="|".join(SHOW_LEVELS), help=meaning)


def runs_option(default: int) -> Callable[[Command], Command]:
    return click.option(
        "--runs", type=WHOLE_NUMBER, default=default, show_default=True, metavar="R", help="How many games."
    )


def choice_of(what: str, names: Sequence[str]) -> dict[str, Any]:
    """Return the type and the metavar of an option that takes one of these names."""
    spellings = dict.fromkeys(names, ())
    return {"type": _Parsed(what, lambda _, text: canonical_name(what, text, spellings)), "metavar": "|".join(names)}


def game_options(command: Command) -> Command:
    """Add the options of a game or a set that a person plays against a rival."""
    return _with_game_options(command, BUILTIN_NAMES, has_a_rival=True)


def simulated_game_options(command: Command) -> Command:
    """Add the same options to a command that plays single games with no rival, whose help leaves those out."""
    return _with_game_options(command, BUILTIN_SCENARIOS, has_a_rival=False)


def _with_game_options(command: Command, scenarios: Sequence[str], has_a_rival: bool) -> Command:
    scenario = click.option("--scenario", metavar="NAME|FILE", help=f"A TOML file, or one of: {', '.join(scenarios)}.")
    rival = click.option(
        "--rival", metavar="POLICY", hidden=not has_a_rival, help=f"A policy such as ucb:alpha=0.5. {_POLICIES}"
    )
    for option in reversed((*_GAME_OPTIONS, scenario, rival)):
        command = option(command)
    return command


def read_game(
    game: dict[str, Any], size: limits.SizeLimit = limits.GAME, default_seed: int | None = None
) -> ResolvedGame:
    """Return the game that the values of `game_options` describe."""
    return resolve_game(given_options(game), game["scenario"], size, default_seed)


def given_options(game: dict[str, Any]) -> Options:
    given = {name: value for name, value in game.items() if name != "scenario"}
    if game["means"] is not None:
        given["means"] = parse_means(game["means"])
    return Options(**given)


def at_most_one(**given: object) -> None:
    names = [f"--{name.replace('_', '-')}" for name, value in given.items() if value not in (None, False)]
    if len(names) > 1:
        raise BanditError(f"{' and '.join(names)} contradict each other; give one of them")


def player_name(given: str | None = None) -> str:
    if given is not None:
        check_name(given)
        return given
    try:
        return printable(getpass.getuser())[: limits.MAX_NAME]
    except (OSError, KeyError):  # a container's user may have no name
        return "player"


def load_policy(spec: str, settings: Settings, assignment: "Assignment | None" = None) -> Policy:
    if not names_a_file(spec):
        return settings.player_policy(spec)

    from bandit_tui.core.user_code.file_policy import policy_from_spec
    from bandit_tui.core.user_code.user_policy import USUAL_INTERFACE

    # A file is run once in a command, though a sweep asks for its policies at each of its points.
    context = click.get_current_context(silent=True)
    loaded: dict[str, Policy] = context.meta.setdefault("policies", {}) if context else {}
    if spec not in loaded:
        interface, given = (assignment.interface, assignment.given) if assignment else (USUAL_INTERFACE, ())
        loaded[spec] = policy_from_spec(spec, interface, given, say_finding)
    return loaded[spec]


def load_policies(specs: Sequence[str], settings: Settings, assignment: "Assignment") -> list[Policy]:
    return [load_policy(spec, settings, assignment) for spec in specs or [settings.rival]]


def say_finding(finding: "Finding") -> None:
    if sys.stderr.isatty():
        click.echo("\r", err=True, nl=False)  # the note takes the place of a progress bar
    say(f"Note: {finding.text}")
