import csv
import re
from pathlib import Path

import matplotlib.figure
import numpy as np
import pytest

import bandit_tui
from bandit_tui.features.course.model.committing import TwoMachines
from tests.games import write
from tests.images import texts_in, words_in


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


def legend_of(axes):
    return [text.get_text() for text in axes.get_legend().get_texts()]


@pytest.mark.parametrize(
    ("game", "is_divided"),
    [
        ({"policies": ["ucb", "uniform"], "means": [0.1, 0.9]}, False),
        ({"policies": "ucb", "means": [0.5, 0.55]}, True),
        ({"policies": "ucb", "means": [0.3, 0.5], "sweep": {"rounds": [50, 500]}}, True),
    ],
)
def test_a_regret_bound_is_drawn_whole_on_a_scale_that_flattens_nothing(game, is_divided):
    result = bandit_tui.simulate(runs=9, **game)
    (axes,) = result.figure(ax=matplotlib.figure.Figure().add_subplot()).axes
    label = next(text for text in legend_of(axes) if text.startswith("regret bound of UCB"))
    divisor = float(label.partition(" ÷ ")[2] or 1)
    assert (divisor > 1, axes.get_yscale()) == (is_divided, "linear")
    bound = max(row["bound"] or 0 for row in result.table())
    measured = max(row["pseudo_regret"] for row in result.table())
    assert pytest.approx(bound / divisor) in [line.get_ydata()[-1] for line in axes.lines]
    assert bound / divisor < axes.get_ylim()[1] < 4 * measured


def test_the_terminal_draws_a_regret_bound_too(cli):
    words = cli("simulate --means 0.5,0.55 --runs 9 --policy ucb --policy ucb-delta").words
    assert ("regret bound of UCB ÷" in words, "regret bound of UCB-δ ÷" in words) == (True, True)


def test_a_legend_keeps_apart_two_policies_of_one_title():
    def UCB(seen):
        return seen.means

    result = bandit_tui.simulate(["ucb", UCB], runs=1)
    (axes,) = result.figure(ax=matplotlib.figure.Figure().add_subplot()).axes
    assert legend_of(axes) == ["ucb", "UCB"]


def test_a_legend_is_in_words_and_symbols():
    result = bandit_tui.simulate(["ucb:alpha=0.5,sigma=2", "eps-greedy:eps=0.2"], runs=1)
    (axes,) = result.figure(ax=matplotlib.figure.Figure().add_subplot()).axes
    assert legend_of(axes) == ["UCB, α = 0.5, σ = 2", "ε-greedy, ε = 0.2"]
    with pytest.raises(bandit_tui.BanditError, match="so 2 here"):
        result.figure("regret", "best", ax=axes)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ("--policy greedy --policy thompson", []),
        ("--policy thompson --family gaussian", ["σ"]),
        ("--policy ucb:sigma=1", ["α"]),
        ("--policy ucb", ["α", "σ"]),
        ("--policy ucb --sweep alpha=1,2", ["σ"]),
    ],
)
def test_a_caption_names_only_the_parameters_that_are_read(cli, options, named):
    caption = cli(f"simulate --runs 2 {options}").out.partition("\n\n")[0]
    assert re.findall("[ασ]", caption) == named


@pytest.mark.parametrize("sweep", [None, {"rounds": [20, 30]}])
def test_a_dict_gives_labels_and_plays_its_values(sweep):
    labelled = bandit_tui.simulate({"thompson": "greedy", "=mine": "ucb"}, runs=5, sweep=sweep)
    plain = bandit_tui.simulate(["greedy", "ucb"], runs=5, sweep=sweep)
    labels = {"greedy": "thompson", "ucb": "=mine"}
    assert labelled.table() == [row | {"policy": labels[row["policy"]]} for row in plain.table()]
    (axes,) = labelled.figure(ax=matplotlib.figure.Figure().add_subplot()).axes
    assert legend_of(axes)[:2] == ["thompson", "=mine"]


def test_the_curves_are_rows():
    result = bandit_tui.simulate(["ucb", "greedy"], runs=1, rounds=30)
    rows = result.curves()
    assert [(row["policy"], row["t"]) for row in rows] == [
        (name, t) for name in ("ucb", "greedy") for t in range(1, 31)
    ]
    assert [row["pseudo_regret"] for row in rows[30:]] == result["policies"][1]["curve"]["pseudo_regret"]
    assert (rows[0]["standard_error"], rows[0]["bound"]) == (None, None)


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
        ("--sweep gap=0,0.5 --arms 3", "--means 0.25,0.75,0.75 --shuffle"),
        ("--sweep gap=0,0.5 --arms 3 --no-shuffle", "--means 0.25,0.75,0.75"),
        ("--sweep gap=0,2 --arms 2 --family gaussian", "--means 0,2 --family gaussian --shuffle"),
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


def test_a_short_logarithmic_axis_has_a_scale_in_the_terminal(cli):
    axis = next(row for row in cli("simulate --runs 2 --sweep alpha=1/4..4").out.splitlines() if "└" in row)
    assert re.findall(r"[\d.]+", axis) == ["0.5", "1", "2"]


def test_in_a_sweep_of_the_gap_the_best_machine_wins_only_its_share_of_the_ties(cli):
    (point,) = cli("simulate --arms 2 --sweep gap=0.2 --policy etc:m=5 --runs 4000 --json").json["points"]
    (etc,) = point["policies"]
    expected = TwoMachines(0.4, 0.6).expected_regret(5, 100)  # 5.8, and 4.0 if it won them all
    assert etc["pseudo_regret"] == pytest.approx(expected, abs=3 * etc["standard_error"])


@pytest.mark.parametrize(
    ("options", "is_warned"),
    [
        ("--means 0.4,0.6", True),
        ("--means 0.4,0.6 --sweep alpha=1,2", True),
        ("--means 0.4,0.6 --shuffle", False),
        ("", False),
    ],
)
def test_a_report_says_when_the_order_of_the_machines_may_count(options, is_warned, cli):
    assert ("keep their order" in cli(f"simulate --runs 5 {options}").words) == is_warned


def test_the_caption_of_a_gap_speaks_of_rewards_in_a_game_of_rewards(cli):
    words = cli("simulate --rewards --sweep gap=0.2,0.4 --runs 5").words
    assert "mean reward is ½ + Δ/2, and every other's is lower by the gap" in words


@pytest.mark.parametrize(
    ("swept", "ticks"),
    [
        ("rounds=25..100", {"25", "50", "100"}),
        ("alpha=0.001..16.384", {"0.001", "0.064", "16.384"}),
        ("alpha=1/4..4 --sweep epsilon=0.01,0.1", {"1/4", "1", "4"}),
        ("alpha=0.1..0.8", {"0.1", "0.2", "0.4", "0.8"}),
    ],
)
def test_values_that_double_each_have_a_tick(swept, ticks, cli):
    cli(f"simulate --sweep {swept} --runs 2 --policy ucb --policy sample-average --chart reward --plot a.svg")
    assert ticks <= set(texts_in(Path("a.svg").read_bytes()))
    assert "Sample average" in words_in("a.svg")


@pytest.mark.parametrize("name", ["ucb1", "UCB-1"])
def test_ucb1_is_not_taken_for_ucb(name, cli):
    assert "write ucb:alpha=4,sigma=0.5" in cli(f"simulate --policy {name}").refusal


@pytest.mark.parametrize(("symbol", "name"), [("δ", "delta"), ("Δ", "gap")])
def test_small_delta_is_no_gap(symbol, name, cli):
    assert cli(f"simulate --runs 2 --policy ucb-delta --sweep {symbol}=0.01,0.1 --json").json["sweep"] == name


def test_a_sweep_that_could_mean_the_game_or_a_policy_is_refused(cli):
    write("p.py", "def policy(seen, noise=0.1): return seen.means + noise * seen.normal()")
    swept = "simulate --runs 2 --family gaussian --sweep noise=1,2 --json --policy p.py"
    assert "both the game and p.py have noise" in cli(swept).refusal
    assert cli(f"{swept}:noise=0.1").json["sweep"] == "noise"


def test_a_sweep_of_a_sigma_that_no_policy_reads_is_refused(cli):
    assert "no policy leaves sigma open" in cli("simulate --sweep sigma=1,2 --policy thompson").refusal


def test_rewards_are_charted_as_they_were_given_at_every_noise(cli):
    game = {"family": "uniform", "means": [0.4, 0.6], "rewards": True, "runs": 20}
    axes = matplotlib.figure.Figure().add_subplot()
    bandit_tui.simulate(sweep={"noise": [0.1, 0.5]}, **game).figure("reward", ax=axes)
    assert axes.lines[0].get_ydata() == pytest.approx([0.55, 0.55], abs=0.02)
    words = cli("simulate --family uniform --means 0.4,0.6 --rewards --sweep noise=0.1,0.5 --runs 2").words
    assert "mean rewards 0.4, 0.6" in words
    assert "a reward changes from 1 − loss to −loss" in words


@pytest.mark.parametrize(("family", "dealt"), [("uniform", "from −1 to 0"), ("bernoulli", "from 0 to 1")])
def test_a_caption_gives_the_range_of_dealt_mean_rewards(family, dealt, cli):
    assert dealt in cli(f"simulate --family {family} --rewards --runs 2").words


def test_a_scenario_can_keep_a_sweep_of_the_gap_from_shuffling(cli):
    write("plain.toml", "arms = 3\nshuffle = false")
    assert "It comes first." in cli("simulate --scenario plain.toml --sweep gap=0.1 --runs 2").words
