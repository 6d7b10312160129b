import math
from functools import cache

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from bandit_tui.core.errors import BanditError
from bandit_tui.core.observed import Tally
from bandit_tui.core.policies.builtin.gittins import gittins_index
from bandit_tui.core.policies.catalog import CATALOG
from bandit_tui.core.policies.policy import lowest
from tests.games import game_of, settings_of


def index(spec, counts, means, t, **options):
    settings, counts = settings_of(arms=len(counts), **options), np.array(counts, float)
    return settings.policy(spec).index(settings.observed(Tally(counts, counts * means), t - 1))[0]


def test_ucb_check_values():
    spec = "ucb:sigma=1,alpha=3"
    assert index(spec, [4, 5], [0.5, 0.2], t=10) == pytest.approx([-1.358461, -1.462258], abs=1e-6)
    assert index(spec, [4, 6], [0.5, 0.2], t=11)[0] == pytest.approx(-1.396534, abs=1e-6)


def test_ucb_delta_and_moss_follow_their_formulas():
    counts, means = np.array([4, 60]), np.array([0.5, 0.25])
    assert index("ucb-delta", counts, means, 65) == pytest.approx(means - 0.5 * np.sqrt(2 * math.log(100**2) / counts))
    assert index("moss", counts, means, 65) == pytest.approx([0.5 - 0.5 * math.sqrt(math.log(100 / 8)), 0.25])


def test_kl_ucb_check_values():
    found = index("kl-ucb", [math.log(50) / 0.2] * 3, [0.9, 0.5, 0.1], t=50)
    assert found == pytest.approx([0.621608, 0.212911, 0.005511], abs=1e-6)


@example(1, 1.0, 1, 3)
@given(st.integers(1, 10**7), st.floats(0, 1), st.integers(1, 10**7), st.sampled_from([0, 3, 50]))
def test_kl_ucb_agrees_with_bisection(n, share, later, c):
    p, t, low = round(share * n) / n, n + later, 0.0
    high = p
    budget = math.log(t) + c * math.log(math.log(t))
    budget = budget if budget > 0 else math.log(t)  # as in round 2
    for _ in range(60 if p else 0):
        q = min((low + high) / 2, 1 - 1e-16)
        kl = p * math.log(p / q) + ((1 - p) * math.log((1 - p) / (1 - q)) if p < 1 else 0)
        low, high = (low, q) if n * kl <= budget else (q, high)
    assert index(f"kl-ucb:c={c}", [n, 1], [p, 0], t)[0] == pytest.approx(high, abs=1e-9)


@pytest.mark.parametrize(
    ("wins", "losses", "left", "expected"),
    [(0, 0, 1, 0.5), (0, 0, 2, 0.444444), (0, 0, 100, 0.131543), (3, 1, 50, 0.178032), (1, 3, 50, 0.469311)],
)
def test_gittins_check_values(wins, losses, left, expected):
    assert gittins_index(np.array([float(wins)]), np.array([float(losses)]), left).item() == expected


@pytest.mark.slow
def test_gittins_wins_the_known_share_of_a_two_machine_game():
    rounds = 60
    wins, losses, left = np.meshgrid(*[np.arange(rounds + 1)] * 3, indexing="ij")
    table = gittins_index(wins * 1.0, losses * 1.0, np.clip(np.minimum(left, rounds - wins - losses), 1, None)).tolist()

    @cache
    def to_come(w1, l1, w2, l2):
        h = rounds - w1 - l1 - w2 - l2
        if not h:
            return 0
        if table[w1][l1][h] <= table[w2][l2][h]:
            p = (w1 + 1) / (w1 + l1 + 2)
            return p * (1 + to_come(w1 + 1, l1, w2, l2)) + (1 - p) * to_come(w1, l1 + 1, w2, l2)
        p = (w2 + 1) / (w2 + l2 + 2)
        return p * (1 + to_come(w1, l1, w2 + 1, l2)) + (1 - p) * to_come(w1, l1, w2, l2 + 1)

    assert to_come(0, 0, 0, 0) == pytest.approx(38.5590, abs=1e-4)


@pytest.mark.parametrize("name", ["ucb", "ucb-delta", "moss", "kl-ucb", "greedy", "etc"])
def test_untried_machines_come_first_in_order(name):
    assert game_of(name, rounds=10).pulls["you"][:5].tolist() == [0, 1, 2, 3, 4]


def test_etc_commits_for_good():
    game = game_of("etc:m=3", rounds=60)
    pulls, explored = game.pulls["you"].tolist(), game.prefix(15).observed("you")
    assert pulls == [0, 1, 2, 3, 4] * 3 + [explored.means.argmin()] * 45


def test_epsilon_greedy_spans_greedy_and_uniform():
    for epsilon, other in ((0, "greedy"), (1, "uniform")):
        assert (game_of(f"epsilon-greedy:epsilon={epsilon}").pulls["you"] == game_of(other).pulls["you"]).all()


@pytest.mark.parametrize("runs", [1, 500])
def test_ties_go_to_the_lowest_number(runs):
    values = np.random.default_rng(0).choice([-np.inf, 0, 1, np.inf], (runs, 7))
    assert (lowest(values) == values.argmin(axis=1)).all()


def test_thompsons_game_never_changes():
    assert (
        "".join(map(str, game_of("thompson", rounds=60).pulls["you"]))
        == "431102223211222224442023212000022412242122100142122223113122"
    )


@pytest.mark.parametrize(
    ("spec", "options", "cause"),
    [
        ("tompson", {}, "Did you mean thompson"),
        ("ucb:alfa=3", {}, "Did you mean alpha"),
        ("ucb:alpha", {}, "ucb:alpha=VALUE"),
        ("ucb:alpha=nan", {}, "finite"),
        ("ucb:alpha=1,alpha=2", {}, "twice"),
        ("greedy:m=1", {}, "no parameters"),
        ("etc:m=2.5", {}, "whole number"),
        ("ucb-delta:delta=1", {}, "between 0 and 1"),
        ("kl-ucb", {"family": "gaussian"}, r"\[0, 1\]"),
        ("gittins", {"family": "uniform"}, "Bernoulli"),
        ("gittins", {"rounds": 201}, "200 rounds"),
        ("mine.py:f", {}, "only --policy and --autopilot load code"),
    ],
)
def test_a_bad_policy_is_refused_with_its_cause(spec, options, cause):
    with pytest.raises(BanditError, match=cause):
        settings_of(**options).policy(spec)


_VALUES = st.text(max_size=5) | st.floats().map(str) | st.floats(0, 3).map(str) | st.integers().map(str)
_PARAMETERS = st.lists(st.tuples(st.sampled_from(["alpha", "sigma", "delta", "epsilon", "m", ""]), _VALUES), max_size=2)


@given(st.sampled_from(list(CATALOG)) | st.text(), _PARAMETERS)
def test_any_spec_plays_or_is_refused(name, parameters):
    try:
        settings = settings_of(rival=name + ":" + ",".join(map("=".join, parameters)))
    except BanditError as error:
        assert 0 < len(str(error)) < 300
    else:
        game = game_of(rival=settings.rival)
        assert game.settings.rival == settings.rival
        assert not np.isnan(game.policy("rival").index(game.observed("rival"))).any()
