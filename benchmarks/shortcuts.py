"""Times three policies in a large batch, beside the same runs with every shortcut turned off."""

import math
import time
from unittest.mock import patch

import numpy as np

import bandit_tui
from bandit_tui.core import draws, regret
from bandit_tui.core.policies.catalog import CATALOG
from bandit_tui.core.policies.policy import Policy
from benchmarks.common import report

RUNS = 4_800
ROUNDS = 1_000
TURNS = 9


def nanoseconds_per_pull(name: str, family: str) -> float:
    start = time.process_time()
    bandit_tui.simulate(name, family=family, arms=10, rounds=ROUNDS, runs=RUNS)
    return (time.process_time() - start) * 1e9 / (RUNS * ROUNDS)


def compare(name: str, family: str) -> None:
    quick = []
    plain = []
    for _ in range(TURNS):
        quick.append(nanoseconds_per_pull(name, family))
        with (
            patch.object(CATALOG[name], "choose", Policy.choose),
            patch.object(draws, "_MANY_DRAWS", math.inf),
            patch.object(regret, "pseudo_regret", lambda counts, gaps: np.multiply(counts, gaps, order="C").sum(-1)),
        ):
            plain.append(nanoseconds_per_pull(name, family))
    report(f"a pull of {name} on {family} machines / with no shortcut", min(quick), min(plain), "ns")


if __name__ == "__main__":
    compare("ucb", "gaussian")
    compare("thompson", "gaussian")
    compare("kl-ucb", "bernoulli")
