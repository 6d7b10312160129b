"""The real command in a 120×40 pseudo-terminal, beside an empty Textual app. Medians.

With `--beside FOLDER`, it also compares the first frame with that of the checkout there, such as the last release.
"""

import argparse
import compileall
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

from bandit_tui.storage.reader import read_session
from benchmarks.common import report, scratch_home, store_game
from benchmarks.terminal import BANDIT_TUI, Terminal

EMPTY = (sys.executable, "-m", "benchmarks.empty_app")
STARTS, KEYS, BURST = 41, 40, 300
# Textual parks the cursor here at the end of every update.
PAINTED = "\x1b[0m\x1b[1;1H"


@contextmanager
def started(*arguments: str, **environment: str) -> Iterator[Terminal]:
    """The empty app, without arguments."""
    with Terminal((*BANDIT_TUI, *arguments) if arguments else EMPTY, **environment) as terminal:
        terminal.time_until("Menu" if arguments else "ready")
        terminal.settle()
        yield terminal


def first_frame(command: tuple[str, ...], marker: str) -> float:
    with Terminal(command) as terminal:
        return terminal.time_until(marker)


def repaint(terminal: Terminal, key: str) -> float:
    """From the key to the last byte of the update that it causes."""
    seen = len(terminal.output)
    seconds = terminal.time_until("\x1b[", key)
    if not terminal.output[seen:].endswith(PAINTED.encode()):
        seconds += terminal.time_until(PAINTED)
    terminal.settle(0.1)  # until the reels rest
    return seconds


def starts(long_game: Path, other_checkout: Path | None) -> None:
    commands = {
        "empty": (EMPTY, "ready"),
        "game": (BANDIT_TUI, "Menu"),
        "replay": ((*BANDIT_TUI, "replay", str(long_game)), "Menu"),
    }
    if other_checkout:
        commands["other"] = (("env", "-C", str(other_checkout), *BANDIT_TUI), "Menu")
        commands["here"] = (("env", "-C", ".", *BANDIT_TUI), "Menu")
        compileall.compile_dir(other_checkout / "bandit_tui", quiet=1)
    turns = [{name: first_frame(*command) for name, command in commands.items()} for _ in range(STARTS)]
    medians = {name: median(turn[name] for turn in turns) for name in commands}
    report("first frame / empty app", medians["game"], medians["empty"])
    report("first frame of a 100,000-round replay / empty app", medians["replay"], medians["empty"])
    if other_checkout:
        report("first frame / the other checkout's", medians["here"], medians["other"])


def keys(home: Path, long_game: Path) -> None:
    early, late = (store_game(home / f"at-{t}.jsonl", t, rounds=20_000) for t in (10, 10_000))
    cases = {
        "empty": ((), "1"),
        "pull": (("--seed", "1"), "12345"),
        "pull with still reels": (("--seed", "1"), "12345"),
        "early": (("resume", str(early)), "12345"),
        "late": (("resume", str(late)), "12345"),
        "pull against gittins": (("--seed", "1", "--rival", "gittins"), "12345"),
        "jump in a 100,000-round replay": (("replay", str(long_game)), ("\x1b[F", "\x1b[H")),
        "turn of the lab's n near 10,000": (("tails", "--n", "10000"), "jk"),
    }
    times: dict[str, list[float]] = {name: [] for name in cases}
    with ExitStack() as stack:
        terminals = {
            name: stack.enter_context(started(*arguments, TEXTUAL_ANIMATIONS="none" if "still" in name else "full"))
            for name, (arguments, _) in cases.items()
        }
        for k in range(KEYS):  # in turns, so that a busy moment of the machine hits all alike
            for name, (_, presses) in cases.items():
                times[name].append(repaint(terminals[name], presses[k % len(presses)]))
                terminals[name].settle(0.2 if "lab" in name else 0)  # it draws its samples meanwhile
    medians = {name: median(seconds) for name, seconds in times.items()}
    empty, early_key, late_key = (medians.pop(name) for name in ("empty", "early", "late"))
    for name, seconds in medians.items():
        report(f"{name} / a key in the empty app", seconds, empty)
    report("pull at round 10,000 / at round 10", late_key, early_key)


def bytes_per_pull() -> None:
    for size, reels, animations in (
        ((80, 24), "still", "none"),
        ((120, 40), "still", "none"),
        ((120, 40), "spinning", "full"),
    ):
        sizes = []
        with Terminal((*BANDIT_TUI, "--seed", "1"), size, TEXTUAL_ANIMATIONS=animations) as terminal:
            terminal.time_until("Menu")
            terminal.settle()
            for k in range(KEYS):
                before = len(terminal.output)
                repaint(terminal, "12345"[k % 5])
                sizes.append(len(terminal.output) - before)
        print(f"at {size[0]}×{size[1]}, a pull with {reels} reels writes {median(sizes) / 1000:.1f} KB")


def burst(home: Path) -> None:
    path = home / "burst.jsonl"
    pulls = [k * k % 5 for k in range(BURST)]
    with started() as terminal:
        empty = terminal.time_until(f"pressed {BURST}", "1" * BURST)
    with started("--rounds", "1000", "--save", str(path)) as terminal:
        game = terminal.time_until(f"{BURST + 1}\x1b", "".join(str(pull + 1) for pull in pulls))
    report(f"burst of {BURST} keys / empty app", game, empty)
    print("every key is in the file, in order:", read_session(path).game.pulls["you"].tolist() == pulls)


def engine() -> None:
    """From the key to the words on screen. The first rounds are the coach's slowest, with most left to plan."""
    empty_start = median(first_frame(EMPTY, "ready") for _ in range(5))
    for game in ("", "--rounds 200", "--family gaussian", "--family gaussian --rounds 200"):
        verdicts = []
        remarks = []
        pulls = []
        for _ in range(5):
            with started("--seed", "1", "--coach", *game.split()) as terminal:
                remarks.append(terminal.time_until("Round 1", "1"))
                pulls += [repaint(terminal, key) for key in "234"]
            with started("--seed", "1", *game.split()) as terminal:
                verdicts.append(terminal.time_until("score is", "f"))
        name = game or "default game"
        report(f"verdict, {name} / empty app's start", median(verdicts), empty_start)
        report(f"coach, {name} / empty app's start", median(remarks), empty_start)
        report("  a pull while it thinks / empty app's start", median(pulls), empty_start)


def long_run() -> None:
    """From Enter on a result to the first chart, and to the end of the thousand games, with no animation."""
    empty_start = median(first_frame(EMPTY, "ready") for _ in range(5))
    for game in ("", "--family gaussian --arms 20 --rounds 3000"):
        charts = []
        ends = []
        for _ in range(5):
            with started("--seed", "1", *game.split(), TEXTUAL_ANIMATIONS="none") as terminal:
                terminal.time_until("What if", "f")
                terminal.settle(1)
                charts.append(terminal.time_until("round by round", "\r"))
                ends.append(charts[-1] + terminal.time_until("On average", "\t"))
        name = game or "default game"
        report(f"long run's first chart, {name} / empty app's start", median(charts), empty_start)
        report("  its thousand games / empty app's start", median(ends), empty_start)


def puzzles() -> None:
    with started() as empty, started("puzzles", "--count", str(KEYS + 1)) as terminal:
        turns = [(repaint(empty, "1"), repaint(terminal, "1"), repaint(terminal, "\r")) for _ in range(KEYS)]
    empty_key, answer, next_puzzle = (median(times) for times in zip(*turns, strict=True))
    report("a puzzle's answer / a key in the empty app", answer, empty_key)
    report("the next puzzle / a key in the empty app", next_puzzle, empty_key)


def home_screen() -> None:
    """From Ctrl+P's Home, since a lone Esc waits for the rest of a key sequence."""
    times = {}
    for games in (1, 5_000):
        with scratch_home() as home:
            content = store_game(home / "0.jsonl", 100).read_bytes()
            for number in range(1, games):
                (home / f"{number}.jsonl").write_bytes(content)
            times[games] = [_open_home(games) for _ in range(6)]
    for part, name in enumerate(("home", "home with every figure filled in")):
        few, many = (median(turn[part] for turn in turns[1:]) for turns in times.values())
        report(f"{name}, 5,000 sessions / one", many, few)


def _open_home(games: int) -> tuple[float, float]:
    with started("--seed", "1") as terminal:
        terminal.time_until("Search", "\x10")
        terminal.send("home")
        terminal.settle(0.5)
        start = time.perf_counter()
        drawn = terminal.time_until("choose a game", "\r")
        terminal.wait_for(f"{games:,} played")
        return drawn, time.perf_counter() - start


def autopilot() -> None:
    with started("--seed", "1", "--rounds", "10000") as terminal:
        seconds = terminal.time_until("To deal this game", "++++p")
    print(f"the autopilot at full speed plays {10_000 / seconds:,.0f} rounds a second")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", type=Path, metavar="FOLDER")
    beside = parser.parse_args().beside
    with scratch_home() as folder:
        stored = store_game(folder / "long.jsonl", 100_000, rounds=100_000)
        starts(stored, beside)
        keys(folder, stored)
        bytes_per_pull()
        burst(folder)
        engine()
        long_run()
        autopilot()
        puzzles()
    home_screen()
