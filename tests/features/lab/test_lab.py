import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandit_tui.core.errors import BanditError
from bandit_tui.core.machines.catalog import SIMPLE_FAMILIES
from bandit_tui.core.machines.concentration import parabola
from bandit_tui.core.machines.machine import SimpleMachine
from bandit_tui.features.lab.model import theory
from bandit_tui.features.lab.model.experiment import (
    LAB_FAMILIES,
    draw_deviations,
    lab_families,
    make_lab,
    measure,
    measured_spread,
)
from bandit_tui.features.lab.model.findings import psi_curves, tail_curves
from tests.games import game_of


def lab_of(family, mean, **options):
    if family == "jackpot":
        return make_lab(family, **options)
    return make_lab(family, mean, **options)


labs = st.builds(
    lab_of,
    st.sampled_from(LAB_FAMILIES),
    st.floats(0, 1).map(lambda mean: round(mean, 3)),
    n=st.integers(1, 200),
    epsilon=st.floats(0.01, 1.5),
    delta=st.floats(0.001, 0.9),
    seed=st.integers(0, 10**6),
)


def test_check_values(cli):
    found = cli("tails --mean 0.3 --n 50 --epsilon 0.15 --json").json
    expected = {
        "exact": 0.019540,
        "markov": 0.342571,
        "chebyshev": 0.186667,
        "chernoff": 0.210798,
        "clt": 0.020638,
        "clt_closed_form": 0.023669,
        "variance": 0.21,
        "variance_proxy": 0.236045,
    }
    assert {key: found[key] for key in expected} == pytest.approx(expected, abs=1e-6)
    assert found["measured"] == pytest.approx(found["exact"], abs=0.002)
    assert found["variance_of_mean"] == pytest.approx(0.21 / 50, rel=0.02)


def test_a_deviation_equal_to_epsilon_counts(cli):
    found = cli("tails --mean 0.3 --n 50 --epsilon 0.1 --json").json
    assert found["exact"] == pytest.approx(0.163653, abs=1e-6)
    assert found["measured"] == pytest.approx(0.163653, abs=0.005)


@given(labs)
def test_every_bound_is_at_least_the_probability(lab):
    found = measure(lab, measured_spread(next(draw_deviations(lab))))

    def with_sampling_error(bound):
        return bound + 5 * math.sqrt(bound / found.samples) + 5 / found.samples

    for bound in (found.markov, found.chebyshev, found.chernoff):
        assert (found.exact or 0) <= bound + 1e-9
        assert found.measured <= with_sampling_error(bound)
    assert max(found.exact_low or 0, found.exact_high or 0) <= found.chernoff / 2 + 1e-9
    assert max(found.miss_rate, found.miss_rate_low) <= with_sampling_error(lab.delta)


@given(labs)
def test_the_proxy_is_the_lowest_parabola_over_psi(lab):
    concentration = lab.concentration
    lam = np.geomspace(0.01, 100, 500) * np.array([[-1], [1]])
    proxy = theory.variance_proxy(concentration)
    assert (2 * concentration.psi(lam) / lam**2).max() == pytest.approx(proxy, rel=1e-3, abs=1e-9)
    assert concentration.variance - 1e-9 <= proxy <= (theory.hoeffding(lab.machine) or proxy) + 1e-9
    assert (theory.psi_of_mean(concentration, lab.n, lam) <= parabola(proxy / lab.n, lam) + 1e-6).all()


@pytest.mark.parametrize(("n", "mean_deviation"), [(1, 1 / 4), (2, 1 / 6)])
def test_markov_on_a_uniform_machine(n, mean_deviation):
    assert theory.markov(make_lab("uniform").concentration, n, 1.0) == pytest.approx(mean_deviation, rel=1e-4)


def test_a_family_without_a_concentration_stays_out_of_the_lab(monkeypatch):
    class Mystery(SimpleMachine, frozen=True):
        mean: float

    monkeypatch.setitem(SIMPLE_FAMILIES, "mystery", Mystery)
    assert lab_families() == LAB_FAMILIES
    with pytest.raises(BanditError, match="mystery"):
        make_lab("mystery")


def test_chebyshev_beats_chernoff_on_a_rare_loss():
    lab = make_lab(mean=0.01)
    curves = tail_curves(lab, measured_spread(next(draw_deviations(lab))), points=50)
    assert curves.chebyshev_beats_chernoff[-1]
    assert (curves.exact <= curves.chebyshev).all()


def test_psi_breaks_through_only_where_sigma_is_too_small():
    assert not psi_curves(make_lab(), n=1, points=50).breaks_through.any()
    assert psi_curves(make_lab(sigma=0.45), n=1, points=50).breaks_through.any()


def test_no_parabola_holds_the_exponential():
    assert np.isinf(theory.exponential_psi(2, np.array([0.49, 0.5, 3]))).tolist() == [False, True, True]


def test_at_delta_t_to_the_minus_alpha_the_width_is_ucbs_bonus():
    game = game_of()
    seen = game.observed("you")
    bonus = seen.means[0, 2] - game.policy("you").index(seen)[0, 2]
    assert make_lab(n=17, delta=25**-2.5).width == pytest.approx(bonus)


def test_a_measured_zero_is_not_called_zero(cli):
    assert "fewer than 1 in 100,000" in cli("tails --epsilon 0.5").words


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--delta 0", "between 0 and 1"),
        ("--delta 1", "between 0 and 1"),
        ("--epsilon 0", "epsilon must be greater than 0"),
        ("--epsilon nan", "finite"),
        ("--n 0", "n must be"),
        ("--family jackpt", "Did you mean jackpot?"),
        ("--family jackpot --mean 1", "fixed"),
    ],
)
def test_bad_input_is_named(options, cause, cli):
    assert cause in cli(f"tails {options}").refusal
