import re

import pytest

from tests.games import write
from tests.test_docs import TEXTS, keys_in


def test_the_defaults(cli):
    report = cli("proof --json").json
    assert (report["seed"], report["runs"], report["rounds"]) == (0, 200, 1000)
    (bad,) = report["machines"]
    assert (bad["machine"], bad["gap"], bad["pulls"]) == (2, 0.5, 72.635)
    assert bad["bound"] == pytest.approx(557.6204)


def test_the_reference_names_every_json_key(cli):
    row = re.search(r"`proof` \|(.*)", TEXTS["reference.md"].split("## JSON")[1])[1]
    assert keys_in(cli("proof --runs 1 --json").json) == set(re.findall(r"`(\w+)`", row))


@pytest.mark.parametrize(
    ("options", "same_as"),
    [
        ("--rewards", ""),
        ("--arms 2", ""),
        ("--rewards --means 0,-0.5", ""),
        ("--means 0,2", "--means 0,2 --family gaussian --rounds 1000"),
        ("--family bernoulli --rewards", "--family bernoulli --means 0,0.5"),
        ("--scenario short.toml", "--rounds 30"),
        ("--scenario short.toml --rounds 40", "--rounds 40"),
        ("--scenario coins.toml", "--family bernoulli --means 0.2,0.6 --rounds 1000"),
    ],
)
def test_each_default_holds_until_it_is_overridden(cli, options, same_as):
    write("short.toml", "rounds = 30\nrewards = true")
    write("coins.toml", "means = [0.2, 0.6]")
    assert cli(f"proof --runs 2 --json {options}").json == cli(f"proof --runs 2 --json {same_as}").json


def test_only_machines_with_a_gap_are_listed(cli):
    report = cli("proof --means 1,0,0,2 --runs 2 --json").json
    assert [bad["machine"] for bad in report["machines"]] == [1, 4]


@pytest.mark.parametrize("options", ["--alpha 2", "--sigma 0.5 --noise 1"])
def test_there_is_no_bound_without_its_conditions(cli, options):
    report = cli(f"proof --runs 2 --json {options}").json
    assert report["regret_bound"] is report["machines"][0]["bound"] is None


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("", "The bound is loose: 7.7 times"),
        ("--rounds 50", "the worst possible regret is 25"),
        ("--alpha 0.5 --rounds 50", "promises nothing here: α = 0.5 is not above 2"),
        ("--sigma 0.5 --noise 1 --rounds 50", "the bound need not hold"),
        ("--means 1,1 --rounds 50", "no pull is a mistake"),
        ("--arms 5 --rounds 3", "no rounds to count"),
        ("--rounds 1", "no rounds to count"),
    ],
)
def test_the_table_says_what_holds(cli, options, said):
    assert said in cli(f"proof {options}").words


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--runs 0", "runs must be"),
        ("--runs 100001", "runs must be"),
        ("--runs 100000 --rounds 100000", "allows 10,000 runs"),
        ("--rounds 100001", "rounds must be"),
        ("--seed 9007199254740991", "last seed"),
        ("--means 0,1e-200", "too small"),
        ("--means 0,x", "must be a number"),
        ("--alpha 0", "alpha"),
        ("--noise -1", "noise"),
        ("--arms 3 --means 0,1", "2 machines are listed"),
        ("--scenario nowhere", "nowhere"),
    ],
)
def test_bad_input_is_refused_with_its_cause(cli, options, cause):
    assert cause in cli(f"proof {options}").refusal


def test_a_rival_gets_a_note(cli):
    assert "plays no part" in cli("proof --runs 1 --rival greedy").err


def test_its_help_gives_its_own_defaults_and_leaves_the_others(cli):
    assert "[default: gaussian]" in cli("proof --help").words
    assert "[default: bernoulli]" in cli("simulate --help").words


@pytest.mark.parametrize("key", ["stakes", "opening"])
def test_stakes_and_an_opening_are_refused_and_not_offered(cli, key):
    assert "so leave out --stakes and --opening" in cli(f"proof --{key} 2,8").refusal
    assert f"--{key}" not in cli("proof --help").words


@pytest.mark.parametrize("text", ["stakes = [2, 8]", "opening = [2, 8]", "records = [[1, 2], [3, 4]]"])
def test_a_scenario_with_stakes_or_an_opening_is_refused(cli, text):
    write("table.toml", text)
    assert "so choose a scenario without" in cli("proof --scenario table.toml").refusal
