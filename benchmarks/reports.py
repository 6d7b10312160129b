"""The commands that work through much data, each as a process beside `bandit-tui --version`. POSIX only."""

import os
import shutil
import subprocess
import time
from pathlib import Path
from statistics import median

from bandit_tui.analysis.review.steps import review_steps
from bandit_tui.storage.reader import read_session
from benchmarks.common import report, scratch_home, store_game
from benchmarks.terminal import BANDIT_TUI


def run(*arguments: object) -> tuple[float, float]:
    """Seconds, and the most MB that the command or any one of its workers held."""
    start = time.perf_counter()
    process = subprocess.Popen([*BANDIT_TUI, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{arguments} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def simulations(bare: float) -> None:
    report("1,000 default games of gittins / bare start", run("simulate", "--policy", "gittins")[0], bare, "s")
    sizes = ((100, 100), (10_000, 10_000), (100_000, 10_000), (10_000, 100_000))
    (_, least), *large = (run("simulate", "--runs", runs, "--rounds", rounds, "--json") for runs, rounds in sizes)
    for (runs, rounds), (seconds, memory) in zip(sizes[1:], large, strict=True):
        report(f"memory at {runs:,} runs × {rounds:,} rounds / 100 × 100", memory, least, "MB")
        report("  its time / the time at 10,000 × 10,000", seconds, large[0][0], "s")


def reviews(folder: Path, bare: float) -> None:
    game, start = read_session(store_game(folder / "default", 100)).game, time.perf_counter()
    _, standing, *_, rivals = (time.perf_counter() - start for _ in review_steps(game))
    report("default review: grades and standing / bare start", standing, bare, "s")
    report("default review: the rivals too / bare start", rivals, bare, "s")
    long_game = store_game(folder / "long", 100_000, rounds=100_000)
    report("review of 100,000 rounds / bare start", run("review", long_game)[0], bare, "s")


def many_files(folder: Path, bare: float) -> None:
    (folder / "class").mkdir()
    games = [store_game(folder / "class" / f"{k}.jsonl", 100, f"player {k}") for k in range(1_000)]
    report("standings of 1,000 default games / bare start", run("standings", folder / "class")[0], bare, "s")
    for k, game in enumerate(games * 5):
        shutil.copy(game, folder / f"{k}.jsonl")
    for when in ("the first time", "from then on"):
        report(f"list of 5,000 sessions, {when} / bare start", run("sessions")[0], bare, "s")


if __name__ == "__main__":
    with scratch_home() as home:
        baseline = median(run("--version")[0] for _ in range(9))
        simulations(baseline)
        reviews(home, baseline)
        many_files(home, baseline)
