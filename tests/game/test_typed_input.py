import json
import re
from pathlib import Path

import click
import pytest

import bandit_tui
from bandit_tui import play
from bandit_tui.app.main import commands
from bandit_tui.core.command import game_command
from bandit_tui.core.errors import BanditError
from bandit_tui.storage.reader import read_session
from tests.games import edit, settings_of, store, write

MACHINES = '[[machines]]\nfamily = "bernoulli"\nmean = 0.9\n[[machines]]\nfamily = "bernoulli"\nmean = 0.2\n'
NEGATIVE_REWARDS = "--seed 1 --rewards --family uniform --noise 0.1 --means -0.3,-0.6"


def stored_settings(path):
    return json.loads(Path(path).read_text(encoding="utf-8").splitlines()[0])["settings"]


def shown_means(path):
    game = read_session(Path(path)).game
    return pytest.approx((game.settings.reward_offset - game.means).tolist())


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("--rounds 10,000 --seed 1e3 --arms 3.0", "--rounds 10000 --seed 1000 --arms 3"),
        ("--means '30% 50%' --alpha 5/2 --sigma 50%", "--means 0.3,0.5"),
        ("--family Normal --noise 10% --rival ε-greedy", "--family gaussian --noise 0.1 --rival epsilon-greedy"),
        ("--scenario 'Greedy Trap'", "--scenario greedy-trap"),
        ("--scenario 'steady or jackpot'", "--scenario jackpot"),
    ],
)
def test_the_file_has_the_clean_settings(typed, clean, cli):
    assert "Note" not in cli(f"--seed 1 --pulls 1 --save typed {typed}").err
    cli(f"--seed 1 --pulls 1 --save clean {clean}")
    assert stored_settings("typed") == stored_settings("clean")


def test_the_lab_reads_them_too(cli):
    typed = cli("tails --family NORMAL --mean −1 --n 1e1 --delta 10% --json")
    assert typed.json == cli("tails --family gaussian --mean -1 --n 10 --delta 0.1 --json").json
    assert cli("tails --family Jackpot --n 1 --json").json["family"] == "jackpot"


def test_so_does_python():
    typed = bandit_tui.simulate("UCB", family="normal", scenario="Close Race", runs=2)
    assert typed == bandit_tui.simulate("ucb", family="gaussian", scenario="close-race", runs=2)


@pytest.mark.parametrize("name", ["play", "simulate", "tails"])
def test_no_option_uses_clicks_own_numbers(name):
    assert not [option for option in commands.get_command(None, name).params if option.type in (click.INT, click.FLOAT)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--rounds 1.000", "decimals or thousands"),
        ("--alpha 2,5", "with a point"),
        ("--means '0,3, 0,5'", "two ways"),
        ("--family nromal", "Did you mean gaussian?"),
        ("--family poisson", "'poisson'. Choose"),
        ("--family Discrete", "[[machines]]"),
    ],
)
def test_a_refusal_names_the_cause(options, cause, cli):
    assert cause in cli(f"--pulls 1 {options}").refusal


def test_show_takes_any_case(cli):
    cli("--show Blind --pulls 1 --save game.jsonl")
    assert read_session(Path("game.jsonl")).header.show == "blind"


@pytest.mark.parametrize("command", ["--pulls 1", "simulate --runs 1", "proof --runs 1"])
def test_decimal_commas_are_refused(command, cli):
    assert "write decimals with a point" in cli(command, "--family", "gaussian", "--means", "0,3, 0,5").refusal


@pytest.mark.parametrize("command", ["--pulls 1", "--scenario jackpot --pulls 1", "simulate --runs 1", "tails"])
def test_noise_that_can_change_no_machine_is_refused(command, cli):
    assert "give sigma instead" in cli(command, "--noise", "1").refusal


@pytest.mark.parametrize(
    ("scenario", "advice"),
    [
        ("noise = 1", "give sigma instead"),
        ("noise = 1\n" + MACHINES, "give sigma instead"),
        ('family = "gaussian"\nmeans = [0,3, 0,5]', "line 2: .*write decimals with a point"),
        ("rewards = true\n" + MACHINES, 'line 1: .*machines_in = "rewards"'),
    ],
)
def test_a_scenario_with_two_readings_is_refused_in_python_too(scenario, advice, cli):
    path = write("s.toml", scenario)
    assert re.search(advice, cli("--scenario s.toml --pulls 1").refusal)
    with pytest.raises(BanditError, match=advice):
        play([0], scenario=path)


def test_python_refuses_decimal_commas_and_a_noise_that_changes_nothing():
    with pytest.raises(BanditError, match="with a point"):
        play([0], family="gaussian", means="0,3, 0,5")
    with pytest.raises(BanditError, match="give sigma instead"):
        play([0], noise=1)


def test_a_family_without_noise_replaces_a_scenarios_noise(cli):
    write("s.toml", 'family = "gaussian"\nnoise = 2')
    assert cli("--scenario s.toml --family bernoulli --pulls 1").code == 0


def test_a_file_wins_over_another_spelling_of_a_built_in_name():
    write("Needle", MACHINES)
    assert settings_of("Needle").arms == 2


def test_rewards_are_shown_as_typed_in_a_file_and_through_its_command(cli):
    ran = cli(NEGATIVE_REWARDS, "--pulls", "1,2", "--save", "first")
    assert "−0.30" in ran.words
    assert stored_settings("first")["means"] == [0.3, 0.6]
    assert shown_means("first") == [-0.3, -0.6]
    command = read_session(Path("first")).command_line
    assert "--means -0.3,-0.6" in command
    cli(command, "--pulls", "1", "--save", "again")
    assert stored_settings("again") == stored_settings("first")


@pytest.mark.parametrize("options", ["--rewards --means 0.3,0.6", "--scenario s.toml --show open"])
def test_other_sessions_gain_no_key(options, cli):
    write("s.toml", 'show = "blind"\n' + MACHINES)
    cli(options, "--pulls", "1", "--save", "game")
    assert list(stored_settings("game"))[-1] == "machines"


def test_a_wrong_offset_in_a_file_is_refused(cli):
    path = store("game.jsonl", rewards=True)
    edit(path, 0, settings=stored_settings(path) | {"reward_offset": 7})
    assert "0 or 1" in cli("replay game.jsonl --json").refusal


def test_losses_that_no_rewards_spell_are_printed_as_losses():
    write("s.toml", 'family = "uniform"\nnoise = 0.1\nmeans = [-0.3, -0.6]')
    assert game_command(settings_of("s.toml", rewards=True)).endswith("--means -0.3,-0.6 --noise 0.1")


def test_machines_that_say_that_they_are_losses_stay_losses_under_rewards(cli):
    write("s.toml", 'rewards = true\nmachines_in = "losses"\n' + MACHINES)
    ran = cli("--scenario s.toml --pulls 1 --json")
    assert (ran.json["means"], ran.err) == ([0.9, 0.2], "")


@pytest.mark.parametrize(
    ("tables", "means"),
    [
        ("{family = 'bernoulli', mean = 0.9}, {family = 'bernoulli', mean = 0.2}", [0.9, 0.2]),
        ("{family = 'bernoulli', mean = 0.9}, {family = 'gaussian', mean = 3}", [0.9, 3]),
        ("{family = 'uniform', mean = -0.5}, {family = 'discrete', values = [0, -1], weights = [3, 1]}", [-0.5, -0.25]),
    ],
)
def test_machines_can_be_listed_in_rewards(tables, means, cli):
    write("s.toml", f'machines_in = "Rewards"\nmachines = [{tables}]')
    assert "Note" not in cli("--scenario s.toml --pulls 1 --save game").err
    assert shown_means("game") == means
    assert cli("verify game").code == 0


def test_printed_commands_undo_a_scenarios_level(cli):
    write("s.toml", 'show = "blind"\n' + MACHINES)
    cli("--scenario s.toml --show open --pulls 1 --save first")
    (result,) = cli("simulate --scenario s.toml --runs 2 --json").json["policies"]
    for name, command in (("same", read_session(Path("first")).command_line), ("worst", result["worst_command"])):
        cli(command, "--pulls", "1", "--save", name)
        assert read_session(Path(name)).header.show == "open"


def test_files_whose_names_begin_with_a_hyphen(cli):
    write("-s.toml", MACHINES)
    write("-p.py", "def mine(seen): return seen.counts")
    (result,) = cli("simulate --scenario=-s.toml --policy=-p.py:mine --runs 2 --json").json["policies"]
    command = result["worst_command"]
    assert "--scenario ./-s.toml" in command
    assert "--autopilot ./-p.py:mine" in command
    assert cli(command, "--json").json["you"]["pseudo_regret"] == pytest.approx(result["worst_pseudo_regret"])
