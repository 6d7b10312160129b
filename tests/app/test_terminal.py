"""The real command in a pseudo-terminal. KILLS=200 makes the crash test a long one."""

import os
import random
import re
import signal
import time

import pytest
from textual.color import Color
from textual.theme import BUILTIN_THEMES

from bandit_tui.kit.cli.output import time_left
from bandit_tui.kit.ui.themes import DAY, NIGHT
from bandit_tui.storage.reader import first_difference, read_session
from benchmarks.terminal import BANDIT_TUI, Terminal
from tests.games import stored_games

termios = pytest.importorskip("termios", reason="needs a pseudo-terminal")


def started(*arguments, **environment):
    return Terminal((*BANDIT_TUI, *arguments), (80, 24), **environment)


def restored(terminal):
    left_the_screen = terminal.output.rfind(b"\x1b[?1049l") > terminal.output.rfind(b"\x1b[?1049h")
    return left_the_screen and termios.tcgetattr(terminal.slave) == terminal.modes_before


@pytest.mark.parametrize(("quit_key", "environment"), [("q", {}), ("\x03", {"NO_COLOR": "1"})])
@pytest.mark.slow
def test_a_burst_of_300_keys_plays_a_whole_game(quit_key, environment, home):
    pulls = [t * t % 5 for t in range(300)]
    with started("--rounds", "300", **environment) as terminal:
        terminal.wait_for("round 1/300")
        terminal.send("".join(str(pull + 1) for pull in pulls) + "111")
        terminal.wait_for("To deal this game again")
        terminal.send(quit_key)
        assert terminal.exit_code() == 0
        assert restored(terminal)
    (session,) = stored_games(home)
    assert session.game.pulls["you"].tolist() == pulls
    assert f"bandit-tui replay {session.id}".encode() in terminal.output


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_it_and_restores_the_terminal(number):
    with started() as terminal:
        terminal.wait_for("round 1/100")
        terminal.process.send_signal(number)
        assert terminal.exit_code() == 128 + number
        assert restored(terminal)


@pytest.mark.slow
def test_a_closed_terminal_ends_it():
    with started() as terminal:
        terminal.wait_for("round 1/100")
        terminal.hang_up()
        assert terminal.exit_code() != 0


def test_a_dumb_terminal_is_told_so():
    with started(TERM="dumb") as terminal:
        assert terminal.exit_code() == 2
        assert b"--pulls" in terminal.output


@pytest.mark.parametrize("colours", [{}, {"COLORTERM": "", "TERM": "xterm"}, {"NO_COLOR": "1"}], ids=str)
@pytest.mark.slow
def test_updates_that_write_only_what_changed_leave_the_screen_that_a_full_repaint_does(colours):
    with started("--seed", "4866", **colours) as terminal:
        terminal.wait_for("Menu")
        for played, key in enumerate("123414554454", 2):
            terminal.send(key)
            terminal.wait_for(f"round {played}/")
        terminal.settle(1)
        updated = terminal.cells
        terminal.send("?")
        terminal.wait_for("hidden average")
        terminal.send("\x1b")
        terminal.wait_for("A pin's head")
        terminal.settle(1)
        assert terminal.cells == updated


@pytest.mark.slow
def test_a_long_simulation_says_how_long_it_will_take():
    with started("simulate", "--runs", "100000", "--rounds", "100000", "--jobs", "1") as terminal:
        terminal.wait_for(" left")


@pytest.mark.parametrize(
    ("share", "seconds", "said"),
    [
        (0, 9, ""),
        (0.5, 1, ""),
        (0.25, 10, "about 30 seconds"),
        (0.99, 10, "under a second"),
        (0.1, 20, "about 3 minutes"),
        (0.001, 18, "about 5 hours"),
    ],
)
def test_the_time_left_follows_from_the_pace_so_far(share, seconds, said):
    assert time_left(share, seconds) == (said and f"  {said} left")


def test_the_lab_opens_on_a_view_of_the_epsilon_that_was_given():
    with started("tails", "--epsilon", "0.2") as terminal:
        terminal.wait_for("At ε = 0.2")


def test_ctrl_c_stops_a_simulation_cleanly():
    with started("simulate", "--runs", "100000", "--rounds", "100000") as terminal:
        terminal.wait_for("Simulating")
        os.killpg(terminal.process.pid, signal.SIGINT)
        assert terminal.exit_code() == 130
        assert b"Traceback" not in terminal.output


@pytest.mark.parametrize(
    ("name", "theme"), [(DAY.name, DAY), ("no-such-theme", NIGHT), ("gruvbox", BUILTIN_THEMES["gruvbox"])]
)
def test_the_environment_chooses_the_theme(name, theme):
    with started(TEXTUAL_THEME=name, COLORTERM="truecolor") as terminal:
        terminal.wait_for("Menu")
        terminal.send("q")
        assert terminal.exit_code() == 0
    assert b"48;2;%d;%d;%d" % Color.parse(theme.background).rgb in terminal.output


def test_no_color_is_obeyed():
    with started(NO_COLOR="1") as terminal:
        terminal.wait_for("Menu")
    assert b"48;2;%d;%d;%d" % Color.parse(NIGHT.background).rgb not in terminal.output
    assert b"38;2;%d;%d;%d" % Color.parse(NIGHT.accent).rgb not in terminal.output


@pytest.mark.slow
def test_after_kill_9_every_shown_round_is_in_the_file_and_it_resumes(tmp_path):
    chance, path, played = random.Random(0), tmp_path / "game.jsonl", 0
    for kill in range(int(os.environ.get("KILLS", 3))):
        with started(*(("resume", path) if kill else ("--rounds", "100000", "--save", path))) as terminal:
            terminal.wait_for(f"round {played + 1:,}/")
            terminal.send("1")
            terminal.wait_for(f"round {played + 2:,}/")
            terminal.send(chance.choice(["--p", "12345" * 40]))
            deadline = time.monotonic() + chance.uniform(0, 0.3)
            while time.monotonic() < deadline:
                terminal.read(0.001)
            terminal.process.kill()
            terminal.exit_code()
            shown = int(re.search(r"round ([\d,]+)/", terminal.text)[1].replace(",", "")) - 1
        played = read_session(path).game.played
        assert played >= shown
    assert first_difference(read_session(path)) is None
