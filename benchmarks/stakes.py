"""Dealing and solving dailies, and the keys of a set, each beside a baseline. POSIX only."""

import resource
import time
from datetime import date, timedelta
from statistics import median

from bandit_tui.core.rated import daily_seed
from bandit_tui.game.engine.stakes import tally_of_records, weigh
from bandit_tui.game.sets.dealing import rated_set
from benchmarks.common import report, scratch_home
from benchmarks.screen import EMPTY, first_frame, repaint, started

DAYS = 100
SETS = 10


def seconds_to_deal_and_solve(day: date) -> float:
    start = time.perf_counter()
    game_set = rated_set(daily_seed(day)).set
    for table in game_set.tables:
        weigh(tally_of_records(table.settings.records), table.settings.stakes)
    return time.perf_counter() - start


def megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def dailies() -> None:
    before = megabytes()
    times = [seconds_to_deal_and_solve(date(2027, 1, 1) + timedelta(days)) for days in range(DAYS)]
    empty_start = median(first_frame(EMPTY, "ready") for _ in range(5))
    report("dealing and solving a daily, median / empty app's start", median(times), empty_start, "s")
    report(f"  the slowest of {DAYS}", max(times), empty_start, "s")
    report("  most memory / memory before the first", megabytes(), before, "MB")


def keys() -> None:
    moves = []
    with started() as empty:
        baseline = median(repaint(empty, "1") for _ in range(20))
    for seed in range(SETS):
        with started("--scenario", "high-stakes", "--seed", str(seed), TEXTUAL_ANIMATIONS="none") as terminal:
            moves += [repaint(terminal, key) for key in "12"]
    report("a move with a stake / a key in the empty app", median(moves), baseline, "ms")


if __name__ == "__main__":
    with scratch_home():
        dailies()
        keys()
