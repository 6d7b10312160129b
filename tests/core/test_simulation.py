import math
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

from bandit_tui import play, simulate
from bandit_tui.core.policies.catalog import CATALOG
from bandit_tui.core.runs import workers
from bandit_tui.core.runs.results import BatchCurves, CurveTotals


def simulate_one(policy, **options):
    return simulate(policy, **options)["policies"][0]


@pytest.mark.parametrize(
    ("policy", "figure", "figures_runs", "game"),
    [
        ("ucb:alpha=4", 86.86, 10_000, {"arms": 10, "rounds": 500}),
        ("kl-ucb", 25.87, 10_000, {"arms": 10, "rounds": 500}),
        ("thompson", 23.68, 10_000, {"arms": 10, "rounds": 500}),
        ("etc:m=50", 27.794, math.inf, {"family": "gaussian", "means": [0, 0.5], "rounds": 1000}),
        ("uniform", 33.4, 20_000, {}),
        ("ucb", 14.72, 20_000, {}),
        ("moss", 11.21, 20_000, {}),
        ("thompson", 8.26, 20_000, {}),
        ("greedy", 7.29, 20_000, {}),
        ("ucb:alpha=0.25", 5.91, 20_000, {}),
        ("gittins", 4.68, 20_000, {}),
    ],
)
def test_known_figures_within_four_standard_errors(policy, figure, figures_runs, game):
    result = simulate_one(policy, runs=2_000, **game)
    error = result["standard_error"] * math.sqrt(1 + 2_000 / figures_runs)
    assert result["pseudo_regret"] == pytest.approx(figure, abs=4 * error)


@pytest.mark.parametrize(
    ("policy", "game"),
    [
        *((name, {"rounds": 60}) for name in CATALOG),
        ("thompson", {"family": "gaussian"}),
        ("ucb", {"family": "uniform", "means": [0.1, 0.5, 0.3], "shuffle": True}),
        ("epsilon-greedy", {"scenario": "jackpot"}),
    ],
)
def test_run_r_is_the_game_with_seed_s_plus_r(policy, game):
    result = simulate_one(policy, runs=4, seed=50, **game)
    games = [play(policy, seed=seed, **game)["you"] for seed in range(50, 54)]
    for key in ("regret", "pseudo_regret"):
        assert result[key] == pytest.approx(np.mean([played[key] for played in games]), abs=1e-9)
    assert result["curve"]["pseudo_regret"][-1] == pytest.approx(result["pseudo_regret"])


def test_the_worst_runs_command_opens_that_game(cli):
    result = simulate_one("thompson", runs=300, rounds=20, arms=3)
    opened = cli(result["worst_command"], "--json", "--pulls", ",".join("1" * 20)).json
    assert opened["rival"]["pseudo_regret"] == pytest.approx(result["worst_pseudo_regret"])
    assert result["worst_pseudo_regret"] >= result["percentile_95"] >= result["median"]


def test_jobs_never_change_the_output(cli, eager_workers):
    command = "simulate --family gaussian --policy ucb --policy thompson --runs 777 --json --jobs"
    assert cli(command, 1).json == cli(command, 2).json == cli(command, 3).json


def test_a_small_job_starts_no_worker(cli, monkeypatch):
    monkeypatch.delattr(workers, "ProcessPoolExecutor")
    assert cli("simulate --json").json["runs"] == 1000


def test_importing_the_package_loads_nothing_for_workers():
    code = "import sys, bandit_tui; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "multiprocessing" not in loaded
    assert "concurrent.futures" not in loaded


def test_counts_follow_the_listed_order_through_a_shuffle():
    counts = simulate_one("ucb", means=[0.9, 0.1, 0.5], shuffle=True, runs=100)["counts"]
    assert counts[1] > counts[2] > counts[0]
    assert sum(counts) == pytest.approx(100)


@pytest.mark.parametrize(("policy", "bound"), [("ucb:alpha=3", 333.0723), ("ucb-delta", 222.5482)])
def test_measurements_stay_under_both_guarantees(policy, bound):
    result = simulate_one(policy, family="gaussian", means=[0, 0.5], rounds=1000)
    assert result["pseudo_regret"] < result["bound"] == pytest.approx(bound, abs=1e-4)
    assert result["counts"][1] < result["counts_bound"][1] < 1000
    assert result["regret"] == pytest.approx(result["pseudo_regret"], abs=4 * result["luck_standard_error"])


@pytest.mark.parametrize("game", [{}, {"means": [0.1, 0.5], "alpha": 2}, {"means": [0.1, 0.5], "sigma": 0.1}])
def test_no_bound_is_given_where_none_applies(game):
    assert simulate_one("ucb", runs=1, **game)["bound"] is None


def test_shares_are_against_the_first_policy():
    first, second = simulate(["uniform", "greedy"], means=[0, 1], runs=50)["policies"]
    assert first["won_share"] == 0
    assert first["tied_share"] == 1
    assert second["won_share"] == 1


@pytest.mark.slow
def test_memory_does_not_grow_with_rounds():
    def peak_memory(rounds):
        tracemalloc.start()
        assert len(simulate_one("ucb", runs=500, rounds=rounds)["curve"]["t"]) <= 200
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak_memory(3_000) < 1.2 * peak_memory(300)


@pytest.mark.parametrize("options", ["--means 0.3,0.5", "--log", "--runs 1 --rounds 1", "--arms 200", "--rewards"])
def test_the_report_fits_80_columns(options, cli):
    ran = cli(f"simulate --policy ucb --policy greedy --runs 20 {options}")
    assert "Worst runs" in ran.words
    without_commands = [line for line in ran.out.splitlines() if "bandit-tui" not in line]
    assert max(len(line) for line in without_commands) <= 80


@pytest.mark.parametrize(
    ("seed", "regret"),
    [
        (2**31 - 3, 1.62874546),
        (2**31 - 2, 5.23647689),
        (2**31 - 1, 6.7541292),
        (2**32 - 1, 11.643047),
        (2**53 - 2, 9.58679544),
    ],
)
def test_seeds_around_32_bits_give_the_same_games_on_every_system(seed, regret):
    games = [play("thompson", seed=seed + run)["you"] for run in range(2)]
    assert np.mean([game["regret"] for game in games]) == pytest.approx(regret)
    assert simulate_one("thompson", seed=seed, runs=2)["regret"] == pytest.approx(regret)


@pytest.mark.parametrize("kind", [np.int8, np.int32, np.int64])
def test_numpys_integers_may_count_runs_and_jobs(kind):
    game = {"seed": 2**31 - 1, "rounds": 20}
    assert simulate(runs=kind(100), jobs=kind(2), **game) == simulate(runs=100, **game)


def test_a_percentile_on_the_curve_is_that_of_the_shorter_game():
    game = {"means": [0.1, 0.52], "runs": 10_000}
    curve = simulate_one("greedy", rounds=1000, **game)["curve"]
    shorter = simulate_one("greedy", rounds=990, **game)
    assert curve["percentile_95"][curve["t"].index(990)] == shorter["percentile_95"] == pytest.approx(104.58, abs=0.005)


def curve_of(batches, checkpoints, runs):
    totals = CurveTotals(tuple(range(checkpoints)), runs)
    for values in batches:
        batch = BatchCurves.empty(*values.shape)
        batch.pseudo_regrets[:] = values
        totals.add(batch)
    return totals.curve()


@pytest.mark.parametrize("runs", [1, 2, 21, 777, 5_000])
@pytest.mark.parametrize("batch_size", [1, 50, 5_000])
def test_percentiles_are_exact_for_any_order_ties_and_batches(runs, batch_size):
    drawn = np.random.default_rng(runs).exponential(size=runs)
    values = np.array([drawn, np.sort(drawn), np.sort(drawn)[::-1], drawn.round(), drawn * 0])
    batches = [values[:, start : start + batch_size] for start in range(0, runs, batch_size)]
    curve = curve_of(batches, len(values), runs)
    assert [curve.percentile_5, curve.percentile_95] == np.percentile(values, (5, 95), axis=1).tolist()


def test_percentiles_store_a_small_part_of_the_runs():
    checkpoints, runs = 20, 1_000_000
    rng = np.random.default_rng(0)
    tracemalloc.start()
    curve_of((rng.random((checkpoints, 5_000)) for _ in range(runs // 5_000)), checkpoints, runs)
    _, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert most < 0.2 * checkpoints * runs * 8
