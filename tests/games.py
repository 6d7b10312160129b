"""Games for the tests to look at."""

import json
from contextlib import closing
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from bandit_tui.core import limits
from bandit_tui.core.observed import Tally
from bandit_tui.core.options import Options
from bandit_tui.game.session.game_session import GameSession
from bandit_tui.game.session.live_game import LiveGame
from bandit_tui.game.sets.rules_of_thumb import RULES_OF_THUMB
from bandit_tui.storage.reader import read_session
from bandit_tui.storage.scenarios import resolve_game
from bandit_tui.storage.session import Session, encode_session, new_header
from bandit_tui.storage.store import FILES

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
OPENING = [int(key) - 1 for key in "123453323335333313333333"]  # on seed 4866, it leads 10 to 13


def settings_of(scenario=None, size=limits.GAME, **options):
    return resolve_game(Options(**({"seed": 4866} | options)), scenario, size).settings


def game_of(player=OPENING, **options):
    """`player` is a list of pulls, or a policy that plays every round."""
    live = LiveGame(settings_of(**options))
    if isinstance(player, str):
        live.play_out(live.settings.policy(player))
    else:
        for machine in player:
            live.pull(machine)
    return live.game


def session_of(player=OPENING, show="open", **options):
    game = game_of(player, **options)
    game.show[:] = show
    return Session(new_header(game, "zoe", show), game)


def store(path, pulls=OPENING, name="zoe", show="open", **options):
    live, path = LiveGame(settings_of(**options)), Path(path)
    for machine in pulls:
        live.pull(machine, show=show)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"".join(encode_session(Session(new_header(live.game, name, show), live.game))))
    return path


def store_set(path, new_game, rule=RULES_OF_THUMB[-1], name="zoe", **facts):
    """Play a whole set by a rule of thumb. `facts` replace those in its header."""
    live = LiveGame(new_game.settings)
    header = replace(new_game.header(live.game, name), **facts)
    with closing(GameSession(live, header, FILES.record(header, Path(path)))) as game:
        while not game.session.is_over:
            game.go_to_next_table()
            game.pull(move_by(rule, game))
    return Path(path)


def move_by(rule, game):
    seen = game.live.game.observed("you")
    stakes = game.settings.stakes[-game.moves_left :]
    return rule.choose(Tally(seen.counts[0], seen.sums[0]), stakes, np.arange(game.settings.arms))


def edit(path, line, **changes):
    """Change keys on a line of a session: 0 is the header, and t is round t."""
    lines = path.read_text(encoding="utf-8").splitlines()
    lines[line] = json.dumps(json.loads(lines[line]) | changes)
    path.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
    return path


def write(path, text):
    Path(path).write_text(text, encoding="utf-8", newline="\n")
    return Path(path)


def stored_games(folder):
    """Oldest first."""
    paths = sorted(folder.glob("*.jsonl"), key=lambda path: path.stat().st_mtime_ns)
    return [read_session(path) for path in paths]


def store_class(folder, students, **options):
    """Each has a seed of their own, and plays as one of the rivals would."""
    styles = ["greedy", "thompson", "epsilon-greedy:epsilon=0.3", "moss", "etc:m=3", "ucb:alpha=0.3"]
    for number in range(students):
        game = {"seed": number, "rounds": 40} | options
        pulls = game_of(styles[number % len(styles)], **game).pulls["you"]
        store(Path(folder, f"{number:02}.jsonl"), pulls, f"Student {number}", "blind", **game)
    return Path(folder)
