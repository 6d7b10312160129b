import itertools
import math

import pytest

from bandit_tui.core.options import Options
from bandit_tui.features.proof.model.runs import count_runs, proof_settings, trace_run
from bandit_tui.features.proof.model.state import VIEWS, ProofState
from bandit_tui.features.proof.views.figures import proof_figures, pulls_figure, union_sum_figure
from bandit_tui.features.proof.views.pages import proof_view
from bandit_tui.features.proof.views.run import run_picture
from bandit_tui.features.proof.words import threshold_sentence
from bandit_tui.kit.layout import width_of
from bandit_tui.kit.text import plain

GAMES = [
    {"alpha": 0.25, "seed": 6},
    {"rounds": 1},
    {"rounds": 2},
    {"rounds": 3},
    {"arms": 50, "rounds": 20},
    {"arms": 50, "rounds": 200, "alpha": 0.01, "family": "bernoulli"},
    {"means": (1, 0, 0), "rewards": True, "rounds": 50},
    {"means": (0, 1e-100), "rounds": 50},
    {"means": (-1e9, 1e9), "sigma": 1e-200, "rounds": 50},
    {"alpha": 1e9, "sigma": 1e9, "rounds": 50},
    {"sigma": 0.1, "noise": 1, "rounds": 50},
]


@pytest.mark.parametrize("options", GAMES, ids=str)
def test_every_view_fits(options):
    waiting = ProofState.of(proof_settings(Options(**options)), runs=5)
    settings = waiting.settings
    ready = waiting.with_run(trace_run(settings)).with_counts(count_runs(settings, 5))
    states = [waiting, *(ready.in_round(t) for t in (1, 3, settings.rounds))]
    for (width, height), view, state in itertools.product([(58, 17), (78, 21), (118, 37)], VIEWS, states):
        page = proof_view(view, state, width, height)
        assert len(page) == height
        assert max(map(width_of, page)) <= width
        assert not set("⁺✕") & set("".join(map(plain, page)))


@pytest.mark.parametrize(("rounds", "is_too_short"), [(61, True), (62, False)])
def test_a_threshold_that_cannot_be_passed_is_called_so(rounds, is_too_short):
    state = ProofState.of(proof_settings(Options(means=(0, 1.2, 9, 9), rounds=rounds)))
    assert state.truth.thresholds[1] == 58
    assert ("too short" in threshold_sentence(state)) == is_too_short


def test_the_picture_shows_nothing_from_after_its_round():
    run = trace_run(proof_settings(Options(alpha=0.25, seed=6)))

    def pulls_strip(t):
        return next(row for row in map(plain, run_picture(run, t, 78, 16)) if row.lstrip().startswith("pulls"))

    assert set(pulls_strip(57).split()[1]) == {"■"}
    assert "▲" in pulls_strip(200)


def test_a_run_without_a_gap_has_only_intervals():
    run = trace_run(proof_settings(Options(means=(1, 1), rounds=10)))
    assert "threshold" not in "".join(map(plain, run_picture(run, 10, 78, 16)))


def test_the_figures_end_on_the_reported_numbers():
    counts = count_runs(proof_settings(Options()), 10)
    measured, bound = pulls_figure(counts.settings, counts).series
    assert (measured.y[-1], bound.y[-1]) == pytest.approx((counts.machines[0].pulls, counts.machines[0].bound))
    total, limit = union_sum_figure(2.5, 2, 1000).series
    assert (total.y[-1], limit.y[-1]) == pytest.approx((counts.union_bound, 2))
    assert len(union_sum_figure(2, 2, 1000).series) == 1


def test_the_plot_opens_with_intervals_that_shrink_around_the_true_means():
    settings = proof_settings(Options(seed=3))
    figure = proof_figures(count_runs(settings, 2))[0]
    run = trace_run(settings)
    for machine, band in enumerate(figure.bands):
        pulls = run.counts[-2, machine]
        assert band.high[-1] - band.low[-1] == pytest.approx(2 * (5 * math.log(1_000) / pulls) ** 0.5)
        assert band.low[-1] < machine / 2 < band.high[-1]
    assert len(figure.bands) == 2
