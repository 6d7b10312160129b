"""Parameters of one's own policy, and sweeps of any policy's parameters."""

import pytest

from tests.games import ROOT, write

GAME = "simulate --scenario testbed --rounds 30 --runs 6 --jobs 1"
TYPES = """
class Types:
    def __init__(self, arms, rounds, real=0.0, whole=1, word="a", flag=True, other=None):
        raise ValueError(repr((arms, rounds, real, whole, word, flag, other)))
    def select(self): ...
    def update(self, arm, loss): ...
"""
FIXED = """
class Fixed:
    def __init__(self, {}): self.arm = {}
    def select(self): return self.arm
    def update(self, arm, loss): ...
"""


@pytest.fixture(autouse=True)
def files():
    write("book.py", (ROOT / "examples" / "textbook.py").read_text(encoding="utf-8"))
    write("types_.py", TYPES)


def scores(report):
    return [(result["pseudo_regret"], result["counts"]) for result in report["policies"]]


def test_parameters_in_a_spec_play_like_the_same_defaults_in_the_file(cli):
    code = (ROOT / "examples" / "textbook.py").read_text(encoding="utf-8")
    write("edited.py", code.replace("q0: float = 0.0, step: float = 0.1", "q0: float = 5.0, step: float = 0.5"))
    report = cli(
        GAME,
        "--json",
        "--policy",
        "book.py:Step:q0=5,step=1/2",
        "--policy",
        "edited.py:Step",
        "--policy",
        "book.py:Step",
    ).json
    given, edited, plain = scores(report)
    assert given == edited != plain
    assert "book.py:Step:q0=5,step=1/2" in report["policies"][0]["worst_command"]


def test_a_value_takes_the_type_of_its_default(cli):
    ran = cli(GAME, "--policy", "types_.py:real=5,whole=3,word=7,flag=False,other=2")
    assert "(10, 30, 5.0, 3, '7', False, 2)" in ran.err


def test_an_array_function_and_a_setting_without_a_default_take_parameters(cli):
    write("f.py", "def policy(seen, arm):\n    return (seen.counts * 0 + 1).cumsum(axis=1) != arm + 1\n")
    write(
        "e.py",
        FIXED.format("epsilon, arms", "epsilon"),
    )
    report = cli(
        "simulate --means 0,0,0 --no-shuffle --rounds 4 --runs 2 --json --policy f.py:arm=2 --policy e.py:epsilon=1"
    ).json
    assert [result["counts"] for result in report["policies"]] == [[0, 0, 4], [0, 4, 0]]


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ("--policy book.py:Step:stepp=1", "Did you mean step"),
        ("--policy book.py:Step:arms=3", "unknown Step parameter"),
        ("--policy types_.py:rounds=3", "unknown Types parameter"),
        ("--policy book.py:Step:step=0,1", "must be a number"),
        ("--policy book.py:Step:step=nan", "must be a number"),
        ("--policy book.py:Step:q0=1,q0=2", "given twice"),
        ("--policy book.py:Step --sweep q0=1,2 --sweep step=1", "as in book.py:Step:step=VALUE"),
        ("--policy book.py:Step:q0=1 --sweep q0=1,2", "no policy leaves q0 open"),
        ("--policy book.py:Step --sweep q0=1 --sweep q0=2", "swept twice"),
        ("--policy book.py:Step --sweep q0=1 --sweep arms=2", "cannot stand beside another"),
        ("--policy epsilon-greedy --sweep epsilon=1/4..2", "from 0 to 1"),
        ("--policy ucb:alpha=1 --sweep alpha=1,2", "no policy leaves alpha open"),
        ("--policy book.py:Step:q0=1:step=2", "with commas"),
        ("--policy book.py:Gradient:baseline=flase", "must be yes or no"),
        ("--sweep alpha=1..5", "doubling 1 never gives 5"),
        ("--sweep alpha=0..4", "above 0"),
        ("--sweep alpha=1e-300..1e300", "never gives"),
    ],
)
def test_a_bad_parameter_or_sweep_is_refused_with_its_cause(cli, options, error):
    ran = cli(f"{GAME} {options}")
    assert (ran.code, error in ran.err) == (2, True), ran.err


def test_each_policy_sweeps_its_own_parameter(cli):
    policies = "--policy sample-average --policy book.py:Step:epsilon=0 --policy ucb:alpha=0.5 --policy greedy"
    report = cli(f"{GAME} --json {policies} --sweep eps=1/4..1/2 --sweep q0=-1,5 --sweep sigma=2").json
    played = [(point["sweep"], [result["policy"] for result in point["policies"]]) for point in report["points"]]
    assert played == [
        ("epsilon", ["sample-average:epsilon=0.25", "greedy"]),
        ("epsilon", ["sample-average:epsilon=0.5", "greedy"]),
        ("q0", ["book.py:Step:epsilon=0,q0=-1", "greedy"]),
        ("q0", ["book.py:Step:epsilon=0,q0=5", "greedy"]),
        ("sigma", ["ucb:alpha=0.5,sigma=2", "greedy"]),
    ]
    for point, (_, specs) in zip(report["points"], played, strict=True):
        assert scores(point)[0] == scores(cli(GAME, "--json", "--policy", specs[0]).json)[0]


def test_a_sweep_of_alpha_reaches_a_class_that_has_one(cli):
    write(
        "a.py",
        FIXED.format("arms, alpha=0", "alpha"),
    )
    report = cli("simulate --means 0,0,0 --no-shuffle --rounds 4 --runs 2 --json --policy a.py --sweep alpha=1,2").json
    assert [point["policies"][0]["counts"] for point in report["points"]] == [[0, 4, 0], [0, 0, 4]]


def test_a_yes_or_no_parameter_is_swept_as_0_and_1(cli):
    points = cli(f"{GAME} --json --policy book.py:Gradient --sweep baseline=0,1").json["points"]
    one_by_one = cli(f"{GAME} --json --policy book.py:Gradient:baseline=no --policy book.py:Gradient:baseline=yes").json
    assert [scores(point)[0] for point in points] == scores(one_by_one)
    assert scores(one_by_one)[0] != scores(one_by_one)[1]


@pytest.mark.parametrize(
    ("command", "way"),
    [
        ("simulate --csv out.csv", "--output FILE"),
        ("standings . --csv OUT.CSV", "--output FILE"),
        ("review --json out.json", "--json > FILE"),
    ],
)
def test_a_file_name_after_a_flag_is_told_how_to_save(cli, command, way):
    assert f"takes no file name. To save it, write {way}" in cli(command).refusal


def test_a_game_that_is_saved_as_json_may_follow_the_flag(cli):
    cli("--seed 1 --rounds 5 --pulls 1,1,1,1,1 --save game.json")
    assert cli("replay --json game.json").json["seed"] == 1


def test_a_sweep_charts_the_reward_of_the_whole_game(cli):
    options = "simulate --means 1,0 --no-shuffle --rewards --rounds 10 --runs 2 --policy etc --sweep m=1..4"
    rows = [row.split()[:2] for row in cli(options, "--chart", "reward").out.splitlines()]
    assert all(row in rows for row in (["1", "0.900"], ["2", "0.800"], ["4", "0.600"]))


@pytest.mark.slow
def test_the_example_classes_show_what_the_book_shows(cli):
    specs = ["Step:q0=5", "Gradient:shift=4,step=0.4", "Gradient:shift=4,step=0.4,baseline=no"]
    policies = " ".join(f"--policy book.py:{spec}" for spec in specs)
    report = cli(f"simulate --scenario testbed --rounds 100 --runs 200 --jobs 1 --json {policies}").json
    optimistic, with_baseline, without = (result["curve"]["best_share"] for result in report["policies"])
    assert optimistic[10] > 0.3 > max(optimistic[:10])  # the spike after every machine has had its turn
    assert with_baseline[-1] > without[-1] + 0.2
