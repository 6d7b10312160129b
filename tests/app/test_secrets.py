"""What is hidden stays hidden, and what was seen is remembered."""

import csv
import re
import sys
from contextlib import closing

import click
import pytest

from bandit_tui.features.daily.model import new_rated_game
from bandit_tui.game.session.game_session import GameSession, Player
from bandit_tui.game.session.live_game import NewGame
from bandit_tui.storage.reader import read_session
from tests.games import OPENING, edit, game_of, settings_of, store


def marks_after_playing_on(path):
    with closing(GameSession.resume(path)) as game:
        game.finish(0)
    return read_session(path).marks


@pytest.fixture
def answers(capsys, monkeypatch):
    """The streams become a terminal, at which a person gives these answers."""
    given = []

    def at_a_terminal(*new_answers):
        given.extend(new_answers)
        for stream in (sys.stdin, sys.stdout, sys.stderr):
            monkeypatch.setattr(stream, "isatty", lambda: True)
        monkeypatch.setattr(click, "confirm", lambda *_, **__: given.pop(0))
        return given

    return at_a_terminal


def test_a_reveal_is_remembered_without_another_pull():
    with closing(GameSession.new(NewGame(settings_of(), "blind"), Player("zoe"))) as game:
        game.pull(0)
        game.reveal()
        assert "revealed" in read_session(game.path).marks
    assert marks_after_playing_on(game.path) == ("revealed",)
    assert read_session(game.path).game.show[:3].tolist() == ["blind", "all", "blind"]


@pytest.mark.parametrize("show", ["blind", "open"])
@pytest.mark.parametrize(
    "command",
    [
        "export --reveal",
        "standings --reveal",
        "replay --json --reveal",
        "review --reveal",
        "review --reveal --plot a.svg",
    ],
)
def test_a_look_from_outside_is_remembered_and_leaves_the_file_alone(command, show, cli):
    path = store("game.jsonl", show=show)
    before = path.read_bytes()
    assert cli(command, path).code == 0
    assert path.read_bytes() == before
    assert marks_after_playing_on(path) == ("revealed",)


def test_a_look_while_the_game_is_open_elsewhere_is_remembered(cli):
    path = store("game.jsonl")
    with closing(GameSession.resume(path)) as game:
        cli("export --reveal", path)
        game.finish(0)
    assert read_session(path).marks == ("revealed",)


def test_finishing_a_retry_reveals_the_game_that_it_retries():
    path = store("game.jsonl")
    with closing(GameSession.retry(read_session(path), 5, Player("zoe"))) as retry:
        retry.finish(0)
    assert marks_after_playing_on(path) == ("revealed",)


@pytest.mark.parametrize(
    "command", ["verify game.jsonl", "export", "standings game.jsonl", "sessions", "replay --json game.jsonl"]
)
def test_what_shows_nothing_marks_nothing(command, cli):
    path = store("game.jsonl", show="blind")
    cli(command)
    assert marks_after_playing_on(path) == ()


@pytest.mark.parametrize("show", ["blind", "open"])
def test_an_export_of_an_unfinished_game_holds_what_its_player_saw(show, cli):
    path = store("game.jsonl", show=show)
    ran = cli("export", path)
    rows = list(csv.DictReader(ran.out.splitlines()))
    assert "--reveal fills it in" in ran.err
    assert [int(row["pull"]) - 1 for row in rows if row["side"] == "you"] == OPENING
    assert {row["side"] for row in rows} == ({"you"} if show == "blind" else {"you", "rival"})
    assert {bool(row["regret"]) for row in rows} == {show == "open"}
    assert {row[column] for row in rows for column in ("pseudo_regret", "loss_1", "loss_5")} == {""}
    assert all(row["pseudo_regret"] for row in csv.DictReader(cli("export --reveal", path).out.splitlines()))
    assert cli("export", store("done.jsonl", show=show, rounds=24)).err == ""


EVERY_REPORT = [
    *("sessions", "sessions --json", "verify {}", "export {}", "replay --json {}", "review {}", "review --json {}"),
    *(f"standings {{}} {form} {pool}" for form in ("", "--json", "--csv") for pool in ("", "--pool")),
]


@pytest.mark.parametrize("command", EVERY_REPORT)
def test_no_report_tells_two_blind_games_apart_that_looked_alike(command, cli, home):
    def printed(means):
        path = store(home / "game.jsonl", [0] * 9, show="blind", means=means)
        edit(path, 0, started="2027-03-01T09:00:00Z")
        ran = cli(*command.replace("{}", "").split(), *([path] if "{}" in command else []))
        return re.sub('"conditions":"\\w+"', "", ran.out), ran.err

    assert printed((0.5, 0.1, 0.2)) == printed((0.5, 0.9, 0.7))


@pytest.mark.parametrize("reveal", ["", "--reveal"])
@pytest.mark.parametrize("command", EVERY_REPORT)
def test_no_report_gives_an_unfinished_rated_game_away(command, reveal, cli):
    with closing(new_rated_game(Player("zoe"))) as game:
        game.pull(0)
        game.pull(1)  # of two machines, one has a gap
    ran = cli(*command.replace("{}", "").split(), *([game.path] if "{}" in command else []), *reveal.split())
    score = game.live.game.score("you")
    seeds = [table.settings.seed for table in game.header.set.tables]
    for secret in (*seeds, score.pseudo_regret, score.regret, *game.live.game.means):
        assert str(secret)[:8] not in ran.out + ran.err
    assert marks_after_playing_on(game.path) == ("unfinished",)  # its other tables are still to come


def test_an_altered_round_of_an_unfinished_game_does_not_bring_out_the_true_loss(cli):
    path = edit(store("game.jsonl", show="blind"), 2, losses=[0.5] * 5)
    assert cli("verify", path).out.endswith("round 2 differs from what seed 4866 deals\n")


def test_standings_show_an_unfinished_games_pseudo_regret_on_request(cli):
    path = store("game.jsonl", show="blind")
    hidden, shown = (cli("standings --json", path, *more).json["games"][0] for more in ([], ["--reveal"]))
    assert (hidden["players"][0]["pseudo_regret"], hidden["players"][0]["regret"], hidden["rival"]) == (None,) * 3
    assert shown["players"][0]["pseudo_regret"] == read_session(path).game.score("you").pseudo_regret
    assert shown["rival"]["total_loss"] == game_of([0] * 100).total_loss("rival")


@pytest.mark.parametrize("show", ["blind", "open"])
@pytest.mark.parametrize("command", ["replay --json", "review --json", "review --plot a.svg"])
def test_a_person_is_asked_first(command, show, cli, answers):
    path = store("game.jsonl", show=show)
    unused = answers(False, True)
    assert "stays hidden" in cli(command, path).refusal
    assert cli(command, path).out
    assert unused == []
