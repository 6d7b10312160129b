import pytest

from bandit_tui.storage.reader import read_session
from tests.games import write

GREEDY = """import numpy as np

def mine(seen):
    print("hi")
    return np.where(seen.counts, seen.means, -np.inf)
"""


def test_a_file_plays_on_the_same_draws_as_the_built_in_policy(cli):
    write("my policy.py", GREEDY)
    mine = cli("--seed 3 --json --autopilot", "my policy.py:mine").json
    built_in = cli("--seed 3 --json --autopilot greedy").json
    assert mine == built_in


def test_a_file_is_simulated_in_workers_too(cli, eager_workers):
    write("p.py", GREEDY)
    mine, built_in = cli("simulate --policy p.py:mine --policy greedy --runs 200 --jobs 2 --json").json["policies"]
    assert mine["curve"] == built_in["curve"]
    assert mine["worst_command"].endswith("--autopilot p.py:mine")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("return 1 / 0", "ZeroDivisionError"),
        ("raise SystemExit", "SystemExit"),
        ("return seen.means[:, 0]", "shape"),
        ("return seen.means * float('nan')", "NaN"),
        ("return None", "None"),
        ("seen.counts[:] = 0", "read-only"),
    ],
)
def test_a_fault_names_the_file_and_the_round_and_keeps_the_game(fault, cause, cli):
    path = write("p.py", f"def mine(seen):\n    if seen.t < 7:\n        return seen.counts\n    {fault}\n")
    for command in ("simulate --runs 3 --policy p.py:mine", "--json --autopilot p.py:mine --save game.jsonl"):
        message = cli(command).refusal
        assert "p.py:mine" in message
        assert "round 7" in message
        assert cause in message
    assert read_session(path.with_name("game.jsonl")).game.played == 6


@pytest.mark.parametrize(
    ("text", "spec", "cause"),
    [
        (GREEDY, "other.py:mine", "no such file"),
        (GREEDY, "p.py", "name the class or function too, as in p.py:NAME"),
        (GREEDY, "p.py:mien", "Did you mean mine?"),
        ("def mine(:", "p.py:mine", "SyntaxError"),
        ("import no_such_module", "p.py:mine", "no_such_module"),
    ],
)
def test_a_file_that_cannot_load_is_named(text, spec, cause, cli):
    write("p.py", text)
    assert cause in cli("simulate --policy", spec).refusal
