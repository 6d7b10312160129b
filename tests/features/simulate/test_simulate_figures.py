import csv
from pathlib import Path

import numpy as np
import pytest

import bandit_tui
from tests.images import words_in


def test_the_curves_are_those_of_the_single_games():
    options = {"means": [0.3, 0.6, 0.7], "shuffle": True, "rounds": 30}
    games = [bandit_tui.play("ucb", seed=seed, **options) for seed in range(60)]
    gaps = np.array([np.array(game["means"])[game["you"]["pulls"]] - 0.3 for game in games])
    losses = np.array([game["you"]["losses"] for game in games])
    (result,) = bandit_tui.simulate("ucb", runs=60, **options)["policies"]
    curve = result["curve"]
    quantities = {"pseudo_regret": gaps.cumsum(axis=1), "best_share": gaps == 0, "mean_loss": losses}
    for name, values in quantities.items():
        assert curve[name] == pytest.approx(values.mean(axis=0))
        errors = curve[f"{name}_standard_error".removeprefix("pseudo_regret_")]
        assert errors == pytest.approx(values.std(axis=0, ddof=1) / 60**0.5, abs=1e-7)
    for level in (5, 95):
        assert curve[f"percentile_{level}"] == pytest.approx(np.percentile(gaps.cumsum(axis=1), level, axis=0))
    assert curve["bound"][-1] == result["bound"]
    assert curve["bound"][9] == bandit_tui.simulate("ucb", runs=1, **options | {"rounds": 10})["policies"][0]["bound"]


def test_the_guarantee_is_drawn_unless_it_flattens_the_rest(cli):
    assert "regret bound of ucb" in cli("simulate --means 0.1,0.9 --runs 9 --policy ucb --policy uniform").words
    assert "regret bound of ucb" not in cli("simulate --means 0.5,0.55 --runs 9").words


def test_per_run_rows_are_the_games_and_the_apis_arrays(cli):
    cli("simulate --seed 3 --runs 4 --policy ucb --policy greedy --per-run runs.csv")
    rows = list(csv.DictReader(Path("runs.csv").read_text(encoding="utf-8").splitlines()))
    arrays = bandit_tui.simulate(["ucb", "greedy"], seed=3, runs=4, per_run=True)["per_run"]
    assert {name: [row[name] for row in rows] for name in rows[0]} == {
        name: list(map(str, values.tolist())) for name, values in arrays.items()
    }
    game = bandit_tui.play("greedy", seed=4)["you"]
    assert (rows[5]["policy"], rows[5]["seed"], float(rows[5]["total_loss"])) == ("greedy", "4", game["total_loss"])


@pytest.mark.parametrize(
    ("swept", "same"),
    [
        ("--sweep alpha=3,0.5", "--alpha 0.5"),
        ("--sweep sigma=1,0.1", "--sigma 0.1"),
        ("--sweep noise=1,2 --family gaussian", "--noise 2 --sigma 1 --family gaussian"),
        ("--sweep noise=1,2 --family gaussian --sigma 3", "--noise 2 --sigma 3 --family gaussian"),
        ("--sweep sigma=1,2 --family gaussian", "--noise 1 --sigma 2 --family gaussian"),
        ("--sweep sigma=1,2 --family gaussian --noise 3", "--noise 3 --sigma 2 --family gaussian"),
        ("--sweep sigma=1,2 --scenario testbed --rounds 9", "--noise 1 --sigma 2 --scenario testbed --rounds 9"),
        ("--sweep rounds=5,20", "--rounds 20"),
        ("--sweep arms=2,7", "--arms 7"),
        ("--sweep gap=0,0.5 --arms 3", "--means 0.25,0.75,0.75"),
        ("--sweep gap=0,2 --arms 2 --family gaussian", "--means 0,2 --family gaussian"),
    ],
)
def test_a_point_of_a_sweep_is_the_simulation_with_that_value(swept, same, cli):
    point = cli(f"simulate --runs 5 --json {swept}").json["points"][1]
    del point["sweep"], point["value"]
    assert point == cli(f"simulate --runs 5 --json {same}").json
    assert "Final pseudo-regret" in cli(f"simulate --runs 5 {swept} --plot a.svg --per-run a.csv").words
    assert "± 2 standard errors" in words_in("a.svg")
    header, *rows = csv.reader(cli(f"simulate --runs 5 {swept} --csv").out.splitlines())
    assert [len(row) for row in rows] == [len(header)] * 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--sweep alpha", "as in"),
        ("--sweep alpah=1", "Did you mean alpha"),
        ("--sweep alpha=1,0", "with alpha = 0"),
        ("--sweep rounds=1.5", "whole number"),
        ("--sweep gap=0.5,2", "from 0 to 1"),
        ("--sweep gap=1 --means 0,1", "contradict"),
        ("--sweep gap=1 --scenario jackpot", "no gap to vary"),
        ("--sweep noise=1,2", "no noise to vary"),
        ("--sweep noise=1,2 --scenario jackpot", "no noise to vary"),
        ("--sweep gap=0,1 --log", "value of 0"),
        ("--sweep arms=2 --chart best", "no chart of the best machine"),
        ("--chart bset", "Did you mean best"),
        ("--per-run a.svg --plot a.svg", "a file of their own"),
    ],
)
def test_bad_options_are_refused(options, cause, cli):
    assert cause in cli(f"simulate {options}").refusal


def test_each_chart_is_drawn_in_the_games_language(cli):
    cli("simulate --runs 5 --rewards --chart reward --chart best --plot a.svg")
    assert "Mean reward in each round" in words_in("a.svg")
    assert "100%" in words_in("a.svg")
