"""The simulator beside river and SMPyBandits: 10 machines, 1,000 rounds, draws included.

Needs `pip install river SMPyBandits==0.9.7`.
"""

import io
import random
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from statistics import median

import numpy as np
import scipy.special
from river import bandit, proba

from bandit_tui import simulate

scipy.special.btdtri = scipy.special.betaincinv  # SMPyBandits imports it by its old name
with redirect_stdout(io.StringIO()):
    from SMPyBandits import Arms, Policies

ARMS, ROUNDS, RUNS, PEER_RUNS, REPEATS = 10, 1_000, 4_800, 10, 5
MEANS = np.linspace(0.05, 0.95, ARMS).tolist()


def smpybandits(policy: Callable, machine: Callable) -> None:
    machines, player = [machine(mean) for mean in MEANS], policy(ARMS)
    for _ in range(PEER_RUNS):
        player.startGame()
        for t in range(ROUNDS):
            pull = player.choice()
            player.getReward(pull, machines[pull].draw(t))


def river(policy: Callable, draw: Callable[[float], float]) -> None:
    machines = list(range(ARMS))
    for _ in range(PEER_RUNS):
        player = policy()
        for _ in range(ROUNDS):
            pull = player.pull(machines)
            player.update(pull, draw(MEANS[pull]))


def ours(policy: str, family: str, runs: int = RUNS, jobs: int = 1) -> None:
    simulate(policy, family=family, means=MEANS, rounds=ROUNDS, runs=runs, jobs=jobs)


def seconds(work: Callable[[], None]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare(name: str, work: Callable[[], None], runs: int, baseline: Callable[[], None], baseline_runs: int) -> None:
    """In turns, so that a busy moment of the machine hits both alike."""
    pairs = [(seconds(work) / runs, seconds(baseline) / baseline_runs) for _ in range(REPEATS)]
    mine, theirs = (median(times) / ROUNDS * 1e9 for times in zip(*pairs, strict=True))
    print(f"{name:44}{mine:7.0f} ns a pull against {theirs:7.0f}: {theirs / mine:6.1f}× as fast", flush=True)


CASES = {
    "UCB, Gaussian / SMPyBandits": (
        partial(ours, "ucb", "gaussian"),
        partial(smpybandits, partial(Policies.UCBalpha, alpha=10), partial(Arms.UnboundedGaussian, sigma=1)),
    ),
    "UCB, Gaussian / river": (
        partial(ours, "ucb", "gaussian"),
        partial(river, partial(bandit.UCB, delta=2.5**0.5), lambda mean: random.gauss(mean, 1)),
    ),
    "Thompson, Bernoulli / river": (
        partial(ours, "thompson", "bernoulli"),
        partial(river, lambda: bandit.ThompsonSampling(proba.Beta()), lambda mean: random.random() < mean),
    ),
    "KL-UCB, Bernoulli / SMPyBandits": (
        partial(ours, "kl-ucb", "bernoulli"),
        partial(smpybandits, Policies.klUCB, Arms.Bernoulli),
    ),
}

if __name__ == "__main__":
    for title, (own, peer) in CASES.items():
        compare(title, own, RUNS, peer, PEER_RUNS)
    many = partial(ours, "ucb", "gaussian", 10 * RUNS)
    compare("UCB, Gaussian, two cores / one", partial(many, jobs=2), 10 * RUNS, many, 10 * RUNS)
