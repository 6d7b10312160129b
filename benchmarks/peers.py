"""The simulator beside river and SMPyBandits: 10 machines, 1,000 rounds, draws included.
Then a grid of runs × rounds on the default machines, beside river and a plain Python loop.

Needs `pip install river SMPyBandits==0.9.7`.
"""

import io
import itertools
import math
import random
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from statistics import median

import msgspec
import numpy as np
import scipy.special
from river import bandit, proba

from bandit_tui import simulate

scipy.special.btdtri = scipy.special.betaincinv  # SMPyBandits imports it by its old name
with redirect_stdout(io.StringIO()):
    from SMPyBandits import Arms, Policies

ARMS = 10
ROUNDS = 1_000
RUNS = 4_800
PEER_RUNS = 10
REPEATS = 5
FEWEST_SEEDS = 10
MEANS = np.linspace(0.05, 0.95, ARMS).tolist()


class Workload(msgspec.Struct, frozen=True):
    play: Callable[[], object]
    runs: int
    rounds: int = ROUNDS

    def nanoseconds_per_pull(self) -> float:
        start = time.perf_counter()
        self.play()
        seconds = time.perf_counter() - start
        return seconds * 1e9 / (self.runs * self.rounds)


def ours(policy: str, family: str, runs: int = RUNS, jobs: int = 1) -> Workload:
    play = partial(simulate, policy, family=family, means=MEANS, rounds=ROUNDS, runs=runs, jobs=jobs)
    return Workload(play, runs)


def smpybandits(make_policy: Callable, make_machine: Callable) -> Workload:
    def play() -> None:
        machines = [make_machine(mean) for mean in MEANS]
        player = make_policy(ARMS)
        for _ in range(PEER_RUNS):
            player.startGame()
            for t in range(ROUNDS):
                pull = player.choice()
                player.getReward(pull, machines[pull].draw(t))

    return Workload(play, PEER_RUNS)


def river(make_policy: Callable, draw: Callable[[float], float], arms: int = ARMS) -> Workload:
    def play() -> None:
        machines = list(range(arms))
        for _ in range(PEER_RUNS):
            player = make_policy()
            for _ in range(ROUNDS):
                pull = player.pull(machines)
                player.update(pull, draw(MEANS[pull]))

    return Workload(play, PEER_RUNS)


def compare(name: str, workload: Workload, baseline: Workload, repeats: int = REPEATS) -> None:
    """In turns, so that a busy moment of the machine hits both alike."""
    times = []
    baseline_times = []
    for _ in range(repeats):
        times.append(workload.nanoseconds_per_pull())
        baseline_times.append(baseline.nanoseconds_per_pull())
    mine = median(times)
    theirs = median(baseline_times)
    print(f"{name:44}{mine:7.0f} ns a pull against {theirs:7.0f}: {theirs / mine:6.1f}× as fast", flush=True)


def plain_loop(rounds: int) -> None:
    """Play UCB on five Bernoulli machines, as a student would write it."""
    means = [random.random() for _ in range(5)]
    counts = [0] * 5
    sums = [0.0] * 5
    for t in range(1, rounds + 1):
        pull = t - 1
        if t > 5:
            level = 1.25 * math.log(t)
            indices = [total / n - math.sqrt(level / n) for total, n in zip(sums, counts, strict=True)]
            pull = indices.index(min(indices))
        counts[pull] += 1
        sums[pull] += random.random() < means[pull]


def grid() -> None:
    """A cell of few runs is the mean over ten seeds or more, since the time of one depends on its machines."""

    def play(policy: str, runs: int, rounds: int) -> None:
        for seed in range(0, FEWEST_SEEDS, runs):
            simulate(policy, runs=runs, rounds=rounds, seed=seed)

    def coin(mean: float) -> bool:
        return random.random() < mean

    peers = {
        "ucb": river(partial(bandit.UCB, delta=0.625**0.5), coin, arms=5),
        "thompson": river(lambda: bandit.ThompsonSampling(proba.Beta()), coin, arms=5),
    }
    loop = Workload(partial(plain_loop, 100_000), 1, 100_000)
    for (policy, peer), rounds, runs in itertools.product(peers.items(), (1_000, 10_000, 100_000), (1, 5, 20, 100)):
        workload = Workload(partial(play, policy, runs, rounds), max(runs, FEWEST_SEEDS), rounds)
        baselines = {"river": peer} | ({"a plain loop": loop} if policy == "ucb" else {})
        for name, baseline in baselines.items():
            compare(f"{policy}, {runs} × {rounds:,} / {name}", workload, baseline, repeats=3)


def main() -> None:
    compare(
        "UCB, Gaussian / SMPyBandits",
        ours("ucb", "gaussian"),
        smpybandits(partial(Policies.UCBalpha, alpha=10), partial(Arms.UnboundedGaussian, sigma=1)),
    )
    compare(
        "UCB, Gaussian / river",
        ours("ucb", "gaussian"),
        river(partial(bandit.UCB, delta=2.5**0.5), lambda mean: random.gauss(mean, 1)),
    )
    compare(
        "Thompson, Bernoulli / river",
        ours("thompson", "bernoulli"),
        river(lambda: bandit.ThompsonSampling(proba.Beta()), lambda mean: random.random() < mean),
    )
    compare(
        "KL-UCB, Bernoulli / SMPyBandits",
        ours("kl-ucb", "bernoulli"),
        smpybandits(Policies.klUCB, Arms.Bernoulli),
    )
    compare(
        "UCB, Gaussian, two cores / one",
        ours("ucb", "gaussian", runs=10 * RUNS, jobs=2),
        ours("ucb", "gaussian", runs=10 * RUNS, jobs=1),
    )


if __name__ == "__main__":
    main()
    grid()
