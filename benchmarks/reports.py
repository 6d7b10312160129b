"""The commands that work through much data, each as a process beside `bandit-tui --version`. POSIX only."""

import os
import shutil
import subprocess
import time
from pathlib import Path
from statistics import median

import msgspec

from bandit_tui.analysis.review.full import review_steps
from bandit_tui.storage.reader import read_session
from benchmarks.common import report, scratch_home, store_game
from benchmarks.terminal import BANDIT_TUI


class Cost(msgspec.Struct, frozen=True):
    seconds: float
    megabytes: float  # the most that the command, or any one of its workers, held


def run(*arguments: object) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen([*BANDIT_TUI, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise RuntimeError(f"{arguments} failed")
    return Cost(seconds=time.perf_counter() - start, megabytes=usage.ru_maxrss / 1024)


def simulate(runs: int, rounds: int) -> Cost:
    return run("simulate", "--runs", runs, "--rounds", rounds, "--json")


def simulations(bare_start: float) -> None:
    gittins = run("simulate", "--policy", "gittins")
    report("1,000 default games of gittins / bare start", gittins.seconds, bare_start, "s")

    small = simulate(100, 100)
    sizes = [(10_000, 10_000), (100_000, 10_000), (10_000, 100_000)]
    costs = {(runs, rounds): simulate(runs, rounds) for runs, rounds in sizes}
    for (runs, rounds), cost in costs.items():
        report(f"memory at {runs:,} runs × {rounds:,} rounds / 100 × 100", cost.megabytes, small.megabytes, "MB")
        report("  its time / the time at 10,000 × 10,000", cost.seconds, costs[10_000, 10_000].seconds, "s")


def reviews(folder: Path, bare_start: float) -> None:
    game = read_session(store_game(folder / "default", 100)).game
    start = time.perf_counter()
    ready_after = [time.perf_counter() - start for review in review_steps(game) if review.standing is not None]
    report("default review: grades and standing / bare start", ready_after[0], bare_start, "s")
    report("default review: the rivals too / bare start", ready_after[-1], bare_start, "s")

    long_game = store_game(folder / "long", 100_000, rounds=100_000)
    report("review of 100,000 rounds / bare start", run("review", long_game).seconds, bare_start, "s")


def many_files(folder: Path, bare_start: float) -> None:
    class_folder = folder / "class"
    class_folder.mkdir()
    games = [store_game(class_folder / f"{k}.jsonl", 100, f"player {k}") for k in range(1_000)]
    report("standings of 1,000 default games / bare start", run("standings", class_folder).seconds, bare_start, "s")

    for k, game in enumerate(games * 5):
        shutil.copy(game, folder / f"{k}.jsonl")
    for when in ("the first time", "from then on"):
        report(f"list of 5,000 sessions, {when} / bare start", run("sessions").seconds, bare_start, "s")


def main() -> None:
    with scratch_home() as home:
        bare_start = median(run("--version").seconds for _ in range(9))
        simulations(bare_start)
        reviews(home, bare_start)
        many_files(home, bare_start)


if __name__ == "__main__":
    main()
