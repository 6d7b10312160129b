"""Students' files for the tests of marking."""

import ctypes
import sys
from pathlib import Path

import pytest

from bandit_tui.core.runs import workers

# Asked of the kernel, and not of our probe, so that a fault of ours cannot skip its own test.
HAS_LANDLOCK = sys.platform == "linux" and ctypes.CDLL(None).syscall(444, None, 0, 1) > 0
TRUST = "" if HAS_LANDLOCK else "--trust"  # so that the other tests of marking run anywhere
on_linux = pytest.mark.skipif(not HAS_LANDLOCK, reason="confinement is tested on Linux with Landlock")
FORKS = workers.worker_context().get_start_method() == "fork"
patches_workers = pytest.mark.skipif(not FORKS, reason="only a forked worker has the test's patches")

STAYS = "class Stays:\n    def select(self): return {}\n    def update(self, arm, loss): pass\n"
UCB1 = """import math
class UCB:
    def __init__(self, arms):
        self.n, self.s, self.t = [0] * arms, [0] * arms, 0
    def select(self):
        if 0 in self.n:
            return self.n.index(0)
        index = [s / n + math.sqrt(2 * math.log(self.t) / n) for s, n in zip(self.s, self.n)]
        return index.index(max(index))
    def update(self, arm, reward):
        self.t += 1
        self.n[arm] += 1
        self.s[arm] += reward
"""


def hand_in(files):
    for name, text in files.items():
        path = Path("class", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def by_file(rows, key):
    return {Path(*Path(row["file"]).parts[1:]).as_posix(): row[key] for row in rows}
