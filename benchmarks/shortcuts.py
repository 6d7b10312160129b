"""Times two policies in a large batch, beside the same runs with their shortcut turned off."""

import time
from unittest.mock import patch

import bandit_tui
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
        with patch.object(CATALOG[name], "choose", Policy.choose):
            plain.append(nanoseconds_per_pull(name, family))
    report(f"a pull of {name} on {family} machines / with no shortcut", min(quick), min(plain), "ns")


if __name__ == "__main__":
    compare("thompson", "gaussian")
    compare("kl-ucb", "bernoulli")
