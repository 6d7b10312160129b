import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandit_tui import BanditError, simulate
from bandit_tui.storage.scenarios import Scenario
from tests.games import game_of, settings_of, write

MIXED = """title = "Café"
rounds = 30

[[machines]]
family = "bernoulli"
mean = 0.3

[[machines]]
family = "gaussian"
mean = 0.5
sd = 0.1

[[machines]]
family = "uniform"
mean = 1
half_width = 2

[[machines]]
family = "discrete"
values = [1, -9]
weights = [0.93, 0.07]
"""


def results_on(scenario, *policies):
    return simulate(policies, scenario=scenario, runs=600)["policies"]


def test_in_a_close_race_ucb_splits_its_pulls_and_pays_little():
    (ucb,) = results_on("close-race", "ucb")
    assert min(ucb["counts"]) > 0.42 * 200
    assert ucb["pseudo_regret"] < 2.5


def test_thompson_settles_on_the_needle_sooner_than_ucb():
    ucb, thompson = results_on("needle", "ucb", "thompson")
    assert ucb["counts"][0] < 300 / 2 < thompson["counts"][0]


def test_the_trap_catches_greedy_and_not_ucb():
    ucb, greedy = results_on("greedy-trap", "ucb", "greedy")
    assert greedy["pseudo_regret"] > 2 * ucb["pseudo_regret"]
    assert greedy["percentile_95"] == pytest.approx(299 * 0.25)  # one pull of the better machine, and never again


def test_greedy_mostly_gives_up_on_the_jackpot():
    (greedy,) = results_on("jackpot", "greedy")
    assert greedy["median"] == pytest.approx(199 * 0.2)


def test_too_small_a_sigma_settles_on_the_wrong_machine_in_one_game_of_five():
    overconfident, right = results_on("overconfident", "ucb", "ucb:sigma=1")
    assert 0.15 < overconfident["counts"][1] / 500 < 0.25
    assert overconfident["median"] < 5
    assert overconfident["percentile_95"] > 245 > right["worst_pseudo_regret"]


def test_on_the_testbed_greedy_has_disasters_and_thompson_beats_both():
    ucb, greedy, thompson = results_on("testbed", "ucb", "greedy", "thompson")
    assert greedy["percentile_95"] > 1.5 * ucb["worst_pseudo_regret"]
    assert thompson["pseudo_regret"] < 0.7 * min(ucb["pseudo_regret"], greedy["pseudo_regret"])


def test_all_families_mix_and_options_win():
    settings = settings_of(str(write("mixed.toml", MIXED)), rounds=7)
    assert [machine.mean for machine in settings.listed] == pytest.approx([0.3, 0.5, 1, 0.3])
    assert settings.rounds == 7
    assert settings.sigma == 5


def test_rewards_do_not_change_a_scenarios_game():
    assert settings_of("close-race", rewards=True).listed == settings_of("close-race").listed


def test_a_scenario_as_windows_saves_it_is_the_same(tmp_path):
    path = tmp_path / "leçon 1.toml"
    path.write_text("\n" + MIXED.rstrip(), encoding="utf-8-sig", newline="\r\n")
    assert settings_of(str(path)).listed == settings_of(str(write("clean.toml", MIXED))).listed


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("rounds", "round", "line 2: unknown key 'round'. Did you mean rounds"),
        ("half_width", "width", "line 16: unknown uniform machine key 'width'"),
        ('"gaussian"', '"gausian"', "line 8: .*Did you mean gaussian"),
        ("rounds = 30", 'show = "blnd"', "line 2: .*Did you mean blind"),
        ("mean = 0.3", "mean = 3", "line 4: .*from 0 to 1"),
        ("sd = 0.1", "sd = nan", "finite"),
        ("sd = 0.1", "sd = 0,1", "not valid TOML.*line 11.*with a point"),
        ("30", "1.000", "line 2: .*decimals or thousands"),
        ("sd = 0.1", "sd = 0.1\nseed = 1", "line 12: .*above the first"),
        ("title", "```toml\ntitle", "remove the ``` lines"),
        ("30", "true", "line 2: .*int"),
        ("rounds = 30", "rounds = 30\nRounds = 40", "line 3: rounds is given twice"),
        ("rounds = 30", "shuffle = True", "in lower case"),
        ('"gaussian"', "gaussian", "put text in quotes"),
        ('"gaussian"', "“gaussian”", "straight quotes"),
        ("[0.93, 0.07]", "[0, 0]", "at least one weight"),
        ("[0.93, 0.07]", "[1, -1]", "0 or more"),
        ("[1, -9]\nweights = [0.93, 0.07]", "[1,5, 2,5]\nweights = [0,3, 0,7]", "two ways"),
        ("[0.93, 0.07]", "[1]", "as many weights"),
        ("rounds = 30", 'rival = "evil.py:f"', "only --policy and --autopilot"),
        ("rounds = 30", "means = [0.1, 0.2]", "cannot also set means"),
    ],
)
def test_a_mistake_is_named(old, new, cause):
    with pytest.raises(BanditError, match=f"bad.toml: .*{cause}"):
        settings_of(str(write("bad.toml", MIXED.replace(old, new))))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("rounds = 30", "Rounds = 3e1"),
        ("rounds = 30", 'rounds = "30"\nshuffle = "No"\nshow = "Open"\nrival = "UCB"'),
        ('family = "gaussian"', 'Family = "Normal"'),
        ("half_width", "half-width"),
        ("uniform", "ｕｎｉｆｏｒｍ"),
        ("mean = 0.3", 'mean = "30%"'),
        ("[0.93, 0.07]", '["93%", "7%"]'),
        ("[1, -9]", '"1; −9"'),
        ("[1, -9]\nweights = [0.93, 0.07]", "[50, 1, 0, -9, -50]\nweights = [0, 0.93, 0, 0.07, 0]"),
    ],
)
def test_another_spelling_is_the_same_game(old, new):
    clean = settings_of(str(write("s.toml", MIXED)))
    assert settings_of(str(write("s.toml", MIXED.replace(old, new)))) == clean


def test_a_long_table_is_made_into_arrays_once(monkeypatch):
    path = write("s.toml", MIXED)
    sums = []
    cumsum = np.cumsum
    monkeypatch.setattr(np, "cumsum", lambda values, **more: sums.append(values) or cumsum(values, **more))
    simulate("ucb", scenario=path, runs=5)
    assert sums == [(0.93, 0.07)]


def plays_or_is_refused(text):
    try:
        game = game_of([0], scenario=str(write("fuzzed.toml", text)))
    except BanditError as error:
        assert "fuzzed.toml" in str(error)
    else:
        assert game.played == 1


_NUMBERS = st.integers().map(str) | st.integers(0, 9).map(str) | st.floats().map(str) | st.floats(0, 1).map(str)
_WORDS = st.sampled_from(["gaussian", "uniform", "gittins", "blind", True, False]) | st.text(max_size=5)
_LISTS = st.lists(_NUMBERS, max_size=3).map(lambda numbers: f"[{','.join(numbers)}]")
_VALUES = _NUMBERS | _WORDS.map(json.dumps) | _LISTS


@given(st.dictionaries(st.sampled_from(Scenario.__struct_fields__), _VALUES, max_size=3))
def test_any_keys_play_or_are_refused(table):
    plays_or_is_refused("\n".join(f"{key} = {value}" for key, value in table.items()))


@given(st.integers(0, len(MIXED)), st.integers(0, 9), st.text(max_size=4) | _VALUES)
def test_any_edit_plays_or_is_refused(start, length, inserted):
    plays_or_is_refused(MIXED[:start] + inserted + MIXED[start + length :])
