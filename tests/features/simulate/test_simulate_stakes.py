"""What `simulate` and `tournament` say of games with stakes or an opening."""

import pytest

from bandit_tui import simulate
from bandit_tui.kit.captions import class_game_sentence, stakes_and_opening
from tests.games import FIXTURES, settings_of, write

STAKES = "Stakes: 3 moves of 2, 8, 30 rounds."
OPENING = "Opening: the machines have 20, 1 pulls on record before round 1."
BOTH = "--stakes 2,8,30 --opening 20,1"


@pytest.fixture(autouse=True)
def table(home):
    write("table.toml", "records = [[8, 8], [0, 1]]\nstakes = [2, 8, 30]")


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("--stakes 2,8,30", "chooses in every round."),
        ("--opening 20,1", "starts with nothing on record."),
        (BOTH, "chooses in every round and starts with nothing on record."),
    ],
)
def test_no_bound_is_given_and_the_report_says_why(cli, options, reason):
    command = f"simulate --means 0.2,0.7 --runs 3 {options}"
    report = cli(command, "--json").json
    (ucb,) = report["policies"]
    assert [report["lai_robbins"], report["lai_robbins_counts"]] == [None, None]
    assert [ucb["bound"], ucb["counts_bound"], ucb["curve"]["bound"]] == [None, None, None]
    assert f"do not cover this game: they are for a policy that {reason}" in cli(command).words


def test_stakes_of_one_and_an_empty_opening_are_the_plain_game_with_its_bounds():
    game = {"means": [0.2, 0.7], "rounds": 20, "runs": 5}
    reports = [simulate(**game), simulate(**game, stakes=[1] * 20, opening=[0, 0])]
    for report in reports:
        del report["policies"][0]["worst_command"]
    assert reports[0] == reports[1]


@pytest.mark.parametrize("options", [BOTH, "--scenario table.toml", f"{BOTH} --rewards"])
@pytest.mark.parametrize("policy", ["thompson", "sample-average:start-reward=0.9"])
def test_the_worst_runs_command_plays_that_run(cli, options, policy):
    (result,) = cli(f"simulate --policy {policy} --runs 30 --json {options}").json["policies"]
    opened = cli(result["worst_command"], "--json").json
    assert opened["you"]["pseudo_regret"] == pytest.approx(result["worst_pseudo_regret"])


def test_no_command_opens_records_that_were_given_in_python():
    assert simulate(records=[[1, 2], [3, 4]], runs=2)["policies"][0]["worst_command"] is None


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ("--stakes 2,8 --sweep rounds=10,20", "cannot vary rounds in a game with stakes"),
        ("--scenario table.toml --sweep rounds=40", "cannot vary rounds in a game with stakes"),
        ("--opening 2,8 --sweep arms=2,3", "cannot vary arms in a game with an opening"),
        ("--scenario table.toml --sweep arms=2", "cannot vary arms in a game with an opening"),
        ("--scenario table.toml --sweep gap=0.1", "records are for Bernoulli machines whose means are dealt"),
    ],
)
def test_a_sweep_of_what_the_game_fixes_is_refused(cli, options, error):
    assert error in cli(f"simulate {options}").refusal


@pytest.mark.parametrize(
    ("options", "name", "value"), [("--opening 20,1", "rounds", 9), ("--stakes 2,8", "arms", 3), (BOTH, "alpha", 1)]
)
def test_other_sweeps_keep_the_stakes_and_the_opening(cli, options, name, value):
    command = f"simulate --runs 5 --json {options}"
    (point,) = cli(command, "--sweep", f"{name}={value}").json["points"]
    assert point["policies"] == cli(command, f"--{name}", value).json["policies"]


@pytest.mark.parametrize("command", ["simulate", "simulate --sweep gap=0.1,0.2", "tournament --trust p.py"])
def test_reports_name_the_stakes_and_the_opening(cli, command):
    write("p.py", "def policy(seen): return seen.means")
    assert f"{STAKES} {OPENING}" in cli(f"{command} --runs 3 {BOTH}").words


def test_a_tournament_plays_the_simulators_games(cli):
    game = "--scenario table.toml --seed 5 --runs 20 --json --policy ucb:alpha=4"
    found = cli(f"tournament --trust {game}", FIXTURES / "policies" / "plain_class.py").json
    (expected,) = cli(f"simulate {game}").json["policies"]
    for row in (*found["entries"], *found["baselines"]):
        assert row["pseudo_regret"] == expected["pseudo_regret"]
    assert found["failed"] == []


def test_a_caption_gives_the_records():
    assert class_game_sentence(settings_of("table.toml")) == (
        "Machines: 2 Bernoulli, with means dealt from their records for each seed. 40 rounds against UCB. "
        f"{STAKES} Opening: the machines have won 8 of 16, 0 of 1 pulls before round 1."
    )


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        ({"stakes": (1,)}, "1 move of 1 round."),
        ({"stakes": (5,) * 40}, "40 moves of 5 rounds each."),
        ({"stakes": (*range(1, 12), 1_000)}, "12 moves of 1 to 1,000 rounds each."),
        ({"records": tuple((wins, 1) for wins in range(11))}, "have 1 to 11 pulls each on record"),
    ],
)
def test_a_caption_stays_short(options, phrase):
    (sentence,) = stakes_and_opening(settings_of(**options))
    assert phrase in sentence
