import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandit_tui.core.command import game_command
from bandit_tui.storage.reader import read_session
from bandit_tui.storage.scenarios import BUILTIN_SCENARIOS
from tests.games import FIXTURES, settings_of, store, stored_games, write

GOLDEN = json.loads((FIXTURES / "golden.json").read_text(encoding="utf-8"))


def approximately(value):
    if isinstance(value, dict):
        return {key: approximately(part) for key, part in value.items()}
    return pytest.approx(value, abs=1e-9)


@pytest.mark.parametrize("game", GOLDEN, ids=lambda game: game["command"][:70])
def test_reference_games_play_and_replay(game, cli):
    report = approximately(game["report"]) | {"stakes": None, "opening": None}
    assert cli(game["command"], "--save", "game.jsonl").json == report
    assert cli("replay game.jsonl --json --reveal").json == report
    assert cli("verify game.jsonl").code == 0


def test_a_script_prints_a_summary_and_saves_nothing(cli, home):
    words = cli("--seed 4866 --rounds 5 --pulls 1,2,3,4,5").words
    assert "A tie: the script's pulls cost 4, and UCB's cost 4." in words
    assert "To deal this game again: bandit-tui --seed 4866 --rounds 5" in words
    assert not home.exists()


def test_rewards_change_the_words_and_not_the_json(cli):
    in_rewards, in_losses = "--seed 1 --pulls 1,2 --rewards --means 0.7,0.4", "--seed 1 --pulls 1,2 --means 0.3,0.6"
    assert cli(in_rewards, "--json").json == cli(in_losses, "--json").json
    assert "true pay" in cli(in_rewards).words
    assert "loss" not in cli(in_rewards).words


@pytest.mark.parametrize("options", ["--alpha 2", "--sigma 0.1"])
def test_a_void_guarantee_is_allowed_with_a_note(options, cli):
    ran = cli(f"--pulls 1 {options}")
    assert ran.code == 0
    assert "regret bound is not assured" in ran.err


@given(
    scenario=st.sampled_from([None, None, None, *BUILTIN_SCENARIOS]),
    options=st.fixed_dictionaries(
        {},
        optional={
            "rounds": st.integers(1, 50),
            "family": st.sampled_from(["bernoulli", "gaussian", "uniform"]),
            "means": st.lists(st.sampled_from([0, 0.1, 0.25, 0.7, 1]), min_size=2, max_size=4).map(tuple),
            "shuffle": st.booleans(),
            "noise": st.sampled_from([0.1, 0.5, 1]),
            "sigma": st.sampled_from([0.1, 0.5, 1]),
            "alpha": st.sampled_from([0.5, 2.5]),
            "rival": st.sampled_from(["ucb", "thompson", "ucb:alpha=1,sigma=2"]),
            "rewards": st.booleans(),
        },
    ),
)
@pytest.mark.slow
def test_the_printed_command_deals_the_same_game(scenario, options, cli, tmp_path_factory):
    if "noise" in options:
        options = options | {"family": "uniform" if options.get("family") == "uniform" else "gaussian"}
    settings, path = settings_of(scenario, **options), tmp_path_factory.mktemp("game") / "game.jsonl"
    assert cli(game_command(settings), "--pulls", "1", "--save", path).code == 0
    assert read_session(path).game.settings == settings


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("--arms 1", "from 2 to 50"),
        ("--arms 51", "from 2 to 50"),
        ("--arms two", "--arms"),
        ("--rounds 0", "rounds must be"),
        ("--rounds 100001", "100,000"),
        ("--seed -1", "seed must be"),
        (f"--seed {2**53}", "seed must be"),
        ("--daily", "No such option"),
        ("--means 0.5", "from 2 to 50"),
        ("--means 0.5,1.5", "from 0 to 1"),
        ("--means 0.5,x", "must be a number"),
        ("--means 0,nan --family gaussian", "finite"),
        ("--means 0,1e10 --family gaussian", "1e9"),
        ("--means 0.1,0.2 --arms 3", "arms is 3, but 2"),
        ("--sigma nan", "finite"),
        ("--sigma 0", "greater than 0"),
        ("--alpha inf", "finite"),
        ("--noise -1", "greater than 0"),
        ("--family gausian", "Did you mean gaussian?"),
        ("--rival tompson", "Did you mean thompson?"),
        ("--rival mine.py:f", "only --policy and --autopilot load code"),
        ("--scenario neddle", "Did you mean needle?"),
        ("--scenario missing.toml", "missing.toml"),
        ("--pulls 6", "machines are 1 to 5"),
        ("--pulls 0", "machines are 1 to 5"),
        ("--pulls 1,,2", "whole number"),
        ("--pulls 1,2 --rounds 1", "more pulls than"),
        ("--no-save", "contradict"),
        ("--autopilot ucb", "contradict"),
        (f"--name {'x' * 101}", "100"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(command, cause, cli, tmp_path):
    assert cause in cli(f"play --pulls 1 --save new.jsonl {command}").refusal
    assert [path.name for path in tmp_path.rglob("*")] == ["work"]


def test_save_never_overwrites(cli):
    path = write("notes.txt", "precious")
    assert "already exists" in cli("--pulls 1 --save notes.txt").refusal
    assert path.read_text(encoding="utf-8") == "precious"


def test_a_game_whose_file_cannot_be_written_goes_to_the_sessions_folder(cli, home):
    ran = cli("--pulls 1,2 --json --save", write("file", "x") / "game.jsonl")
    assert ran.json["played"] == 2
    assert "went to the sessions folder" in ran.err
    assert [session.game.played for session in stored_games(home)] == [2]


def test_a_game_that_can_be_saved_nowhere_is_still_printed(cli, home):
    home.touch()
    ran = cli("--pulls 1,2 --json --save", write("file", "x") / "game.jsonl")
    assert (ran.code, json.loads(ran.out)["played"]) == (2, 2)
    assert "Could not save the game" in ran.err


@pytest.mark.parametrize("command", ["", "play", "replay game.jsonl", "resume game.jsonl"])
def test_without_a_terminal_it_points_to_pulls(command, cli):
    store("game.jsonl")
    assert "--pulls" in cli(command).refusal


def test_a_misspelt_command_gets_the_nearest(cli):
    assert "Did you mean simulate?" in cli("simulat").refusal


def test_the_replay_command_that_it_prints_works(cli):
    ran = cli("--seed 1 --pulls 1,2 --save", "Zoë's game.jsonl")
    assert cli(ran.err.splitlines()[-1].strip(), "--json", "--reveal").json["played"] == 2
