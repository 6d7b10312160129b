"""--output and --excel."""

import codecs
import csv
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from bandit_tui.features.history.export import tidy_lines
from bandit_tui.storage.disclosure import Disclosure
from tests.games import session_of, store

REPORTS = ["export game.jsonl", "standings game.jsonl --csv", "simulate --runs 3 --csv"]


@pytest.fixture(autouse=True)
def a_finished_game(home):
    store("game.jsonl", name="Zoë", rounds=24)


@pytest.mark.parametrize("report", REPORTS)
def test_a_file_gets_what_would_be_printed_and_is_never_overwritten(report, cli):
    assert cli(report.removesuffix(" --csv"), "--output", "out.csv").out == ""
    assert Path("out.csv").read_bytes().removeprefix(codecs.BOM_UTF8) == cli(report).out.encode()
    assert "already exists" in cli(report, "--output", "out.csv").refusal
    assert "no such folder" in cli(report, "--output", "nowhere/out.csv").refusal
    assert sorted(path.name for path in Path().iterdir()) == ["game.jsonl", "out.csv"]


@pytest.mark.parametrize("report", REPORTS)
def test_for_excel_it_is_marked_as_utf_8_and_has_no_formula(report, cli):
    cli(report, "--excel", "--output", "out.csv")
    written = Path("out.csv").read_bytes()
    assert written.startswith(codecs.BOM_UTF8)
    assert written.decode("utf-8-sig") == cli(report).out.replace("-Inf", "")
    assert cli(report, "--excel").out.encode() == written


@pytest.mark.parametrize("command", ["export", "standings --csv"])
@pytest.mark.parametrize(("name", "is_marked"), [("Zoë", True), ("Zoe", False)])
def test_only_a_file_with_more_than_ascii_gets_a_byte_order_mark(command, name, is_marked, cli):
    path = store("named.jsonl", name=name, rounds=24)
    cli(command, path, "--output", "out.csv")
    assert Path("out.csv").read_bytes().startswith(codecs.BOM_UTF8) == is_marked
    assert "\ufeff" not in cli(command, path).out


def test_json_and_a_csv_file_contradict_each_other(cli):
    assert "contradict" in cli("simulate --json --output out.csv").refusal


def test_the_you_rows_carry_ucbs_index_on_your_pulls(cli):
    path = store("greedy.jsonl", rival="greedy", rounds=24)
    *_, yours, rivals = csv.DictReader(cli("export", path).out.splitlines())
    assert rivals["index_1"] == rivals["mean_1"]
    bonus = 0.5 * np.sqrt(2 * 2.5 * np.log(25) / int(yours["count_1"]))
    assert float(yours["index_1"]) == pytest.approx(float(yours["mean_1"]) - bonus)


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False) | st.floats(-1e-3, 1e-3), min_size=1))
def test_numbers_are_written_as_python_writes_them(numbers):
    session = session_of([0] * len(numbers), arms=2, rounds=len(numbers) + 2)
    game = replace(session.game, losses=np.column_stack([numbers, numbers[::-1]]))
    with np.errstate(all="ignore"):  # the totals may overflow
        rows = list(csv.DictReader(tidy_lines([(replace(session, game=game), Disclosure("all", seed=True))])))
    assert [row["loss_1"] for row in rows[::2]] == [repr(number) for number in numbers]
    assert [row["loss_2"] for row in rows[::2]] == [repr(number) for number in reversed(numbers)]
