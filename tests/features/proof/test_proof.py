import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from bandit_tui.core.deal import deal_means
from bandit_tui.core.options import Options
from bandit_tui.core.runs.runner import run_simulation
from bandit_tui.features.proof.model.runs import count_runs, proof_settings, trace_run
from bandit_tui.features.proof.model.state import DIALS, ProofState
from bandit_tui.features.proof.model.theory import threshold, union_bound, union_limit
from bandit_tui.storage.scenarios import resolve_game


def game(**options):
    return proof_settings(Options(**options))


@pytest.mark.parametrize(
    ("alpha", "seed", "runs", "expected"),
    [
        (2.5, 0, 200, (553, 72.635, 0, 0.05, 0.01, 1.030903)),
        (0.5, 0, 200, (111, 37.155, 13.32, 31.405, 2.815, 21034.95)),
        (0.25, 6, 1, (56, 145, 89, 174, 18, 101467.54)),
    ],
)
def test_the_check_values(alpha, seed, runs, expected):
    counts = count_runs(game(alpha=alpha, seed=seed), runs)
    (bad,) = counts.machines
    found = (bad.threshold, bad.pulls, bad.late_pulls, counts.too_bad, bad.too_good, counts.union_bound)
    assert found == pytest.approx(expected, rel=1e-6)
    assert bad.unexplained == 0


def test_one_run_has_its_check_values_and_its_t_star():
    run = trace_run(game(alpha=0.25, seed=6))
    (bad,) = run.machines
    assert (bad.machine, bad.threshold, bad.pulls, bad.late_pulls, run.too_bad, bad.too_good) == (
        1,
        56,
        145,
        89,
        174,
        18,
    )
    assert run.counts[bad.t_star, 1] == 56
    assert run.late_rounds[0] == bad.t_star + 1


@given(
    seed=st.integers(0, 10**9),
    family=st.sampled_from(["gaussian", "bernoulli", "uniform"]),
    others=st.lists(st.sampled_from([0.3, 0.45, 0.6]), max_size=3),
    alpha=st.sampled_from([0.01, 0.03, 0.05]),
    sigma=st.sampled_from([0.1, 0.3]),
)
@pytest.mark.slow
def test_no_late_pull_is_ever_unexplained(seed, family, others, alpha, sigma):
    options = {"family": family, "means": (0.6, 0.3, *others), "alpha": alpha, "sigma": sigma}
    if family != "bernoulli":
        options["noise"] = 1
    counts = count_runs(game(seed=seed, rounds=120, **options), 200)
    assert counts.has_late_pull.any()
    assert [bad.unexplained for bad in counts.machines] == [0] * len(counts.machines)


def test_a_late_pull_without_a_cause_would_be_noticed(monkeypatch):
    monkeypatch.setattr("bandit_tui.features.proof.model.theory.threshold", lambda *_: 5)
    assert count_runs(game(), 3).machines[0].unexplained > 0
    assert trace_run(game()).machines[0].unexplained > 0


def test_many_runs_are_the_single_runs_side_by_side():
    settings = game(arms=4, alpha=0.05, rounds=200, seed=3)
    counts = count_runs(settings, 12)
    runs = [trace_run(replace(counts.settings, seed=3 + r)) for r in range(12)]
    assert counts.too_bad == pytest.approx(np.mean([run.too_bad for run in runs]))
    assert counts.has_event.tolist() == [run.event_rounds.size > 0 for run in runs]
    assert counts.has_late_pull.tolist() == [run.late_rounds.size > 0 for run in runs]
    for place, bad in enumerate(counts.machines):
        for name in ("pulls", "late_pulls", "too_good"):
            assert getattr(bad, name) == pytest.approx(np.mean([getattr(run.machines[place], name) for run in runs]))


def test_the_runs_are_the_simulators_also_over_several_batches():
    settings = game(means=tuple(k / 50 for k in range(50)), rounds=70)
    counts = count_runs(settings, 1_001)
    (simulated,) = run_simulation(settings, [settings.ucb], 1_001, 1).report.policies
    assert [bad.pulls for bad in counts.machines] == pytest.approx(simulated.counts[1:])
    assert counts.pseudo_regrets.mean() == pytest.approx(simulated.pseudo_regret)
    assert counts.pull_curves[-1] == pytest.approx(simulated.counts)


@pytest.mark.parametrize("options", [{"arms": 4}, {"means": (0, 1, 2, 3), "shuffle": True}])
def test_machines_are_dealt_once_for_all_runs(options):
    settings = game(seed=5, rounds=20, **options)
    dealt = deal_means(count_runs(settings, 2).settings, np.arange(5, 15))
    assert (dealt == deal_means(settings, 5)).all()


def test_the_union_bound_has_a_limit_only_above_two():
    assert union_bound(2.5, 2, 100_000) < union_limit(2.5) == 2
    assert union_limit(2) is None
    assert union_bound(2.5, 5, 5) == 0


def test_thresholds_at_the_extremes():
    assert threshold(1, 2.5, 1, 0.5) == 0
    assert threshold(1e-200, 2.5, 10, 1) == 1
    assert threshold(1, 2.5, 10, 1e-200) > 1e299


def test_the_sigma_dial_leaves_the_machines_alone():
    turned = DIALS["sigma"].turned(ProofState.of(game()), -1).settings
    assert (turned.sigma, turned.valid_sigma) == (0.7, 1)


def test_the_gap_dial_moves_one_machine_as_far_as_its_family_allows():
    state = ProofState.of(game(family="bernoulli", means=(0.9, 0.4, 0.6)))
    for _ in range(5):
        state = DIALS["gap"].turned(state, 1)
    assert state.settings.means == (0.9, 0.4, 0.9)


def test_the_gap_dial_moves_a_scenarios_own_machine():
    state = ProofState.of(resolve_game(Options(seed=1), "jackpot").settings)
    assert 0 < DIALS["gap"].turned(state, -1).gap < state.gap


def test_a_search_waits_for_the_counts_and_then_for_its_run():
    state = ProofState.of(game(alpha=0.25, seed=5), runs=3).searching("late")
    assert state.settings.seed == 5
    state = state.with_counts(count_runs(state.counted_settings, state.runs))
    assert (state.settings.seed, state.t) == (6, 1000)
    state = state.with_run(trace_run(state.settings))
    assert (state.t, state.sought) == (58, None)


def test_a_search_can_find_the_run_that_is_on_show():
    state = ProofState.of(game(alpha=0.25, seed=6), runs=1)
    state = state.with_run(trace_run(state.settings)).with_counts(count_runs(state.settings, 1))
    assert state.searching("late").t == 58


def test_runs_of_an_earlier_position_of_the_dials_are_ignored():
    before = ProofState.of(game(rounds=20), runs=2)
    state = DIALS["alpha"].turned(before, 1)
    assert state.with_run(trace_run(before.settings)).run is None
    assert state.with_counts(count_runs(before.settings, 2)).counts is None


def test_runs_count_the_same_alone_and_side_by_side():
    settings = proof_settings(Options(seed=5, alpha=0.25, rounds=800))
    together = count_runs(settings, 4)
    halves = [count_runs(replace(settings, seed=seed), 2) for seed in (5, 7)]
    for name in ("too_bad", "too_bad_shares", "too_good_shares", "pull_curves"):
        assert np.array_equal(getattr(together, name), sum(getattr(half, name) for half in halves) / 2)
    for name in ("pulls", "late_pulls", "too_good", "unexplained"):
        assert getattr(together.machines[0], name) == sum(getattr(half.machines[0], name) for half in halves) / 2
    assert together.machines[0].late_pulls > 0
