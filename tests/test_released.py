"""Whatever a release printed or stored, this version prints too. It may add keys and last columns."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from tests.games import FIXTURES
from tests.released import CALLS, COMMANDS

RELEASE = FIXTURES / "release-1.0"
OUTPUTS = json.loads((RELEASE / "outputs.json").read_text(encoding="utf-8"))
CORRECTED = {"grade"}  # as the reference lists


@pytest.fixture(autouse=True)
def released_files(home, monkeypatch):
    shutil.copytree(RELEASE / "files", Path.cwd(), dirs_exist_ok=True)
    monkeypatch.setenv("BANDIT_TUI_HOME", ".")


def assert_keeps(now, released, where="$"):
    assert type(now) is type(released), where
    if isinstance(released, dict):
        for key in released.keys() - CORRECTED:
            assert_keeps(now[key], released[key], f"{where}.{key}")
    elif isinstance(released, list):
        for position, pair in enumerate(zip(now, released, strict=True)):
            assert_keeps(*pair, f"{where}[{position}]")
    elif isinstance(released, float):  # maths libraries differ in their last bits
        assert now == pytest.approx(released, rel=1e-9, abs=1e-12), where
    else:
        assert now == released, where


def cells(text):
    return [[number_or_text(cell) for cell in row] for row in csv.reader(text.splitlines())]


def number_or_text(cell):
    try:
        return json.loads(cell)
    except ValueError:
        return cell


@pytest.mark.parametrize("command", [command for command in COMMANDS if "--json" in command])
def test_json(command, cli):
    assert_keeps(cli(command).json, json.loads(OUTPUTS[command]))


@pytest.mark.parametrize("command", [command for command in COMMANDS if "--json" not in command])
def test_csv(command, cli):
    released = cells(OUTPUTS[command])
    ran = cli(command)
    assert ran.code == 0
    assert_keeps([row[: len(released[0])] for row in cells(ran.out)], released)


@pytest.mark.parametrize("name", CALLS)
def test_the_python_api(name):
    assert_keeps(CALLS[name](), OUTPUTS[name])


@pytest.mark.parametrize("name", ["finished", "classmate", "blind", "retry", "gaussian"])
def test_a_stored_game_is_what_its_seed_deals(name, cli):
    assert cli("verify", f"{name}.jsonl").code == 0


def test_a_game_is_stored_as_the_release_stored_it(cli):
    cli("--seed 11 --family gaussian --arms 3 --rounds 12 --rewards --name pilot --autopilot moss --json --save again")
    now, released = (
        [json.loads(line) for line in Path(name).read_text(encoding="utf-8").splitlines()]
        for name in ("again", "gaussian.jsonl")
    )
    del released[0]["started"]
    assert_keeps(now, released)
