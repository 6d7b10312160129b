"""Sets of tables: dealing, saving, resuming, and every command that reads one."""

import csv
import io
from contextlib import closing
from pathlib import Path

import pytest

import bandit_tui
from bandit_tui.core.options import Options
from bandit_tui.game.requests import PlayRequested
from bandit_tui.game.review.model.verdict import judge
from bandit_tui.game.session.game_session import GameSession
from bandit_tui.game.sets.dealing import requested_game
from bandit_tui.game.sets.rules_of_thumb import RULES_OF_THUMB
from bandit_tui.storage.reader import read_session
from tests.driver import PLAYER, opened
from tests.games import edit, store_set, write

TWO_TABLES = """
title = "Two tables"
seed = 3
show = "blind"

[[tables]]
records = [[8, 8], [0, 1], [1, 3]]
stakes = [5, 8, 100, 387]

[[tables]]
title = "Short one"
means = [0.2, 0.6]
opening = [4, 1]
stakes = [2, 18]
"""
MOVES = "2,3,1,1,2,1"


@pytest.fixture
def scenario():
    return str(write("two.toml", TWO_TABLES))


def begun(scenario, path="set.jsonl"):
    return GameSession.new(requested_game(Options(), scenario), PLAYER, Path(path))


def test_a_set_is_one_file_and_one_result(scenario, cli):
    played = cli(f"--scenario {scenario} --pulls {MOVES} --json --save set.jsonl").json
    first, second = read_session(Path("set.jsonl")).tables
    assert (first.game.pulls["you"] + 1).tolist() == [2] * 5 + [3] * 8 + [1] * 487
    assert (second.game.pulls["you"] + 1).tolist() == [2] * 2 + [1] * 18
    assert cli("replay set.jsonl --json").json == played
    assert cli("verify set.jsonl").code == 0
    scores = [table.score for table in judge(read_session(Path("set.jsonl"))).tables]
    assert cli("review set.jsonl --json").json["score"] == pytest.approx(sum(scores) / 2)


@pytest.mark.parametrize(
    ("pulls", "sentence"),
    [
        ("1,1,2", "beat UCB at 2 of 3 tables, but lost by 1 in total"),
        ("2,2,1", "beat UCB at 1 of 3 tables, but won by 1 in total"),
        ("1,1,1", "beat UCB at 3 of 3 tables, and won by 5 in total"),
        ("2,2,2", "beat UCB at 0 of 3 tables, and lost by 5 in total"),
    ],
)
def test_a_set_is_won_by_its_total_and_says_so(pulls, sentence, cli):
    # With so large an α, UCB pulls the machines in turn, so it pays half of each table's rounds.
    tables = "".join(f"[[tables]]\nstakes = [{rounds}]\n" for rounds in (2, 2, 6))
    write("three.toml", f"means = [0, 1]\nalpha = 1000\n{tables}")
    cli(f"--scenario three.toml --pulls {pulls} --save set.jsonl")
    assert sentence in cli("review set.jsonl").words


def test_the_api_plays_a_set_as_the_command_does(scenario, cli):
    by_command = cli(f"--scenario {scenario} --pulls {MOVES} --json").json
    by_api = bandit_tui.play([1, 2, 0, 0, 1, 0], scenario=scenario)
    assert [table["you"]["losses"] for table in by_api["tables"]] == [
        table["you"]["losses"] for table in by_command["tables"]
    ]


@pytest.mark.parametrize("stop_after", range(1, 6))
def test_a_set_resumes_after_any_move_without_its_scenario(stop_after, scenario, cli):
    whole = cli(f"--scenario {scenario} --pulls {MOVES} --json").json
    moves = [int(move) - 1 for move in MOVES.split(",")]
    with closing(begun(scenario)) as game:
        for move in moves[:stop_after]:
            game.go_to_next_table()
            game.pull(move)
    Path(scenario).unlink()
    with closing(GameSession.resume(Path("set.jsonl"))) as game:
        for move in moves[stop_after:]:
            game.go_to_next_table()
            game.pull(move)
    resumed = cli("replay set.jsonl --json").json
    assert [table["you"] for table in resumed["tables"]] == [table["you"] for table in whole["tables"]]


def test_a_move_that_a_crash_cut_short_is_completed_on_the_same_machine(scenario):
    with closing(begun(scenario)) as game:
        game.pull(1)
        game.pull(2)
    path = Path("set.jsonl")
    path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:8]))
    with closing(GameSession.resume(path)) as game:
        assert game.live.game.pulls["you"].tolist() == [1] * 5 + [2] * 8


@pytest.mark.parametrize(("line", "change"), [(3, {"you": 1}), (505, {"losses": [0.5, 0.5]})])
def test_verify_finds_a_change_at_any_table(line, change, scenario, cli):
    cli(f"--scenario {scenario} --pulls {MOVES} --json --save set.jsonl")
    edit(Path("set.jsonl"), line, **change)
    assert cli("verify set.jsonl").code != 0


def test_export_names_each_rows_table_move_and_stake(scenario, cli):
    cli(f"--scenario {scenario} --pulls {MOVES} --json --save set.jsonl")
    rows = csv.DictReader(io.StringIO(cli("export set.jsonl").out))
    moves = dict.fromkeys((row["table"], row["move"], row["stake"]) for row in rows)
    assert [" ".join(move) for move in moves] == ["1 1 5", "1 2 8", "1 3 100", "1 4 387", "2 1 2", "2 2 18"]


def test_an_unfinished_set_gives_no_later_table_away(scenario, cli):
    cli(f"--scenario {scenario} --pulls 2,3,1,1,2 --json --save set.jsonl")
    rows = [row for row in csv.DictReader(io.StringIO(cli("export set.jsonl").out)) if row["table"] == "2"]
    assert {(row["side"], row["pseudo_regret"], row["loss_1"]) for row in rows} == {("you", "", "")}
    assert "--reveal" in cli("review set.jsonl --json").refusal


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("tables = []", "number of tables"),
        ("[[tables]]\nrounds = 9\nstakes = [2, 3]", "table 1"),
        ("[[tables]]\nrepeat = 100000000", "repeat"),
        ("[[tables]]\narms = 3\nopening = [1, 1]", "each of the 3 machines"),
        ("[[tables]]\n[[tables.tables]]", "table"),
    ],
)
def test_a_bad_set_is_refused_with_its_cause(text, cause, cli):
    assert cause in cli("--autopilot ucb --json --scenario", write("bad.toml", text)).refusal


@pytest.mark.parametrize("command", ["simulate", "proof"])
def test_a_command_for_one_game_refuses_a_set(command, cli):
    assert "set" in cli(f"{command} --scenario high-stakes").refusal


def test_standings_rank_sets_by_their_score_and_add_their_tables_up(cli):
    Path("class").mkdir()
    for name, rule in (("ann", RULES_OF_THUMB[-1]), ("bo", RULES_OF_THUMB[0])):
        store_set(f"class/{name}.jsonl", requested_game(Options(seed=len(name)), "high-stakes"), rule, name)
    (ranked,) = cli("standings class --pool --json").json["games"]
    verdict = judge(read_session(Path("class/ann.jsonl")))
    assert [player["player"] for player in ranked["players"]] == ["ann", "bo"]
    assert ranked["players"][0]["accuracy"] == verdict.score
    assert ranked["players"][0]["total_loss"] == sum(table.game.total_loss("you") for table in verdict.tables)
    assert "Ranked by score" in cli("standings class --pool").words
    assert "2 students. High stakes: 4 tables" in cli("debrief class").words


def test_standings_keep_games_with_other_stakes_apart_and_the_debrief_shows_them(cli):
    Path("class").mkdir()
    for name, stakes in (("a", "5,15"), ("b", "10,10"), ("c", "5,15")):
        cli(f"--seed 3 --opening 2,2,2,2,2 --stakes {stakes} --pulls 1,2 --json --name {name} --save class/{name}")
    assert [len(game["players"]) for game in cli("standings class --json").json["games"]] == [2, 1]
    assert "have no accuracy" not in cli("debrief class").words


async def test_a_set_is_played_by_keys_with_a_result_after_each_table(scenario):
    async with opened(PlayRequested(begun(scenario))) as ui:
        await ui.press("enter")
        assert ui.app.game.live.played == 0  # no machine is chosen for the player before the last move
        await ui.press("2", "3", "1", "enter")
        await ui.finish_work()
        assert ui.screen == "Result"
        assert len(set(ui.app.game.live.game.pulls["you"][-387:])) == 1
        await ui.press("enter")
        assert (ui.screen, ui.app.game.header.table) == ("Game", 2)
        assert "Short one" in ui.text
        await ui.play_out_the_set()
        assert ui.screen == "SetResult"
        assert "ccuracy" not in ui.text
        await ui.press("e")
        await ui.finish_work()
        assert ui.screen == "Review"


async def test_a_key_skips_the_count_and_spends_no_stake(scenario):
    async with opened(PlayRequested(begun(scenario))) as ui:
        await ui.press("2", "3")
        ui.app.animation_level = "full"
        ui.burst("1", "2")
        await ui.settle()
        assert ui.app.game.live.played == 113
        assert ui.screen == "Game"
