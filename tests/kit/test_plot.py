"""`--plot`, on every command that has it."""

import re
import sys
from pathlib import Path

import pytest

from bandit_tui.app.app import BanditApp
from bandit_tui.features.lab import command as tails
from bandit_tui.features.proof import command as proof
from bandit_tui.game.review import command as review
from bandit_tui.storage import files as new_file
from tests.games import store
from tests.images import words_in

pytestmark = pytest.mark.filterwarnings("error")

QUICK = ["proof --runs 3 --rounds 20", "tails --n 2", "review ../game.jsonl", "simulate --runs 3"]
# Each would fail for another reason, were it to start.
DOOMED = ["proof --runs 0", "tails --n 0", "review missing.jsonl", "simulate --runs 0", "tournament --trust missing"]


@pytest.fixture(autouse=True)
def game(home):
    store("../game.jsonl", rounds=24)


def files():
    return [path.name for path in Path().iterdir()]


@pytest.mark.parametrize(("name", "start"), [("a.png", b"\x89PNG"), ("a.b.SVG", b"<?xml"), ("$ü.Pdf", b"%PDF")])
def test_the_suffix_chooses_the_format(name, start, cli):
    assert cli("tails --n 2 --plot", name).err == f"Wrote {name}\n"
    assert Path(name).read_bytes().startswith(start)


@pytest.mark.parametrize("option", ["", "--json"])
@pytest.mark.parametrize("command", QUICK)
def test_the_report_is_printed_too_and_no_screen_opens(command, option, cli, monkeypatch):
    report = cli(f"{command} {option}").out
    for module in (proof, review, tails):
        monkeypatch.setattr(module, "has_terminal", lambda: True)
    monkeypatch.setattr(BanditApp, "run_async", lambda _: pytest.fail("the screen opened"))
    assert cli(f"{command} {option} --plot a.svg").out == report
    assert "seed" in words_in("a.svg")


@pytest.mark.parametrize("command", DOOMED)
def test_a_bad_file_is_refused_before_any_work(command, cli):
    Path("old.png").write_bytes(b"mine")
    assert ".png, .svg or .pdf" in cli(command, "--plot", "a.jpg").refusal
    assert ".png, .svg or .pdf" in cli(command, "--plot", "png").refusal
    assert "never overwritten" in cli(command, "--plot", "old.png").refusal
    assert "no such folder" in cli(command, "--plot", "nowhere/a.png").refusal
    assert "cannot be written" in cli(command, "--plot", "a" * 300 + ".png").refusal
    assert (files(), Path("old.png").read_bytes()) == (["old.png"], b"mine")


@pytest.mark.parametrize("command", DOOMED)
def test_without_the_extra_it_says_how_to_install_it(command, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    refusal = cli(command, "--plot", "a.png").refusal
    assert re.search(r"`pipx inject bandit-tui matplotlib`.*`uv pip install --python \S+ matplotlib`", refusal)
    assert "-m pip install matplotlib" in refusal


def test_a_full_disk_leaves_no_file(cli, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(new_file.os, "fsync", fail)
    assert "no space left" in cli("tails --n 2 --plot a.png").refusal
    assert files() == []


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (
            "proof --runs 3 --rounds 20",
            "2 Gaussian (sd 1), with mean losses 0, 0.5. Runs: 3 of 20 rounds, on seeds 0 to 2",
        ),
        ("proof --runs 3 --rounds 20 --alpha 1", "promises nothing"),
        ("proof --runs 1 --rounds 1", "Runs: 1 of 1 round, on seed 0"),
        ("proof --runs 3 --rounds 20 --means 1,1", "same mean"),
        ("tails --n 2 --rewards --mean 0.8", "mean reward 0.8"),
        ("tails --n 2 --sigma 0.1", "too small for this machine"),
        ("tails --n 1 --mean 0", "averages of 1 draw,"),
        ("review ../game.jsonl", "24 rounds against ucb"),
    ],
)
@pytest.mark.slow
def test_the_caption_is_true_of_the_game(command, expected, cli):
    assert cli(command, "--plot", "a.svg").code == 0
    assert expected in words_in("a.svg")


def test_an_unfinished_blind_game_stays_hidden(cli):
    store("../blind.jsonl", show="blind")
    assert "stays hidden" in cli("review ../blind.jsonl --plot a.svg").refusal
    assert files() == []
    assert cli("review ../blind.jsonl --plot a.svg --reveal").code == 0
    assert "24 of 100 rounds" in words_in("a.svg")


def test_the_caption_of_a_watched_game_does_not_call_its_moves_yours(cli):
    cli("--rounds 8 --autopilot greedy --json --save ../auto.jsonl")
    cli("review ../auto.jsonl --plot a.svg")
    assert "Auto" in words_in("a.svg")
    assert "You" not in words_in("a.svg")
