"""The real command, with streams, signals and folders that are not as they should be."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import platformdirs
import pytest

from tests.games import store, write

COMMAND = (sys.executable, "-m", "bandit_tui")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals or descriptors")


def run_python(code, **options):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8", **options)


@pytest.mark.parametrize("arguments", ["export game.jsonl", "--help", "sessions --json", "simulate --runs 2"])
def test_a_closed_pipe_ends_quietly_with_141(arguments):
    store("game.jsonl", rounds=24)
    reading, writing = os.pipe()
    os.close(reading)
    ran = subprocess.run([*COMMAND, *arguments.split()], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (ran.returncode, ran.stderr) == (141, b"")


@posix_only
@pytest.mark.parametrize(
    ("closed", "arguments", "code", "said"),
    [
        (1, "--pulls 1 --json", 2, "cannot write the output"),
        (1, "export game.jsonl --output out.csv", 0, "Wrote"),
        (2, "--pulls 1 --json --alpha 1", 0, '"played":1'),
        (2, "--arms 1", 2, ""),
        (0, "review game.jsonl --json", 0, '"played":24'),
    ],
)
def test_a_closed_stream_gives_no_traceback(closed, arguments, code, said):
    store("game.jsonl", rounds=24)
    ran = subprocess.run([*COMMAND, *arguments.split()], capture_output=True, preexec_fn=lambda: os.close(closed))
    assert ran.returncode == code
    assert said.encode() in ran.stdout + ran.stderr
    assert b"Traceback" not in ran.stderr


def test_redirected_messages_are_utf_8_in_any_locale():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    ran = subprocess.run([*COMMAND, "--pulls", "1", "--alpha", "1"], capture_output=True, env=environment)
    assert "α = 1 is not above 2" in ran.stderr.decode("utf-8")


@pytest.mark.parametrize("module", ["numpy", "click", "textual"])
def test_ctrl_c_during_start_up_is_quiet(module):
    ran = run_python(
        "import signal, sys\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "def interrupt(event, details):\n"
        f"    if event == 'import' and details[0] == {module!r}: signal.raise_signal(signal.SIGINT)\n"
        "sys.addaudithook(interrupt)\n"
        "from bandit_tui.__main__ import main\n"
        "main()"
    )
    assert (ran.returncode, ran.stderr) == (130, "")


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
def test_a_signal_leaves_no_half_of_an_export(name):
    store("game.jsonl", rounds=24)
    ran = run_python(
        "import os, signal, sys\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "signal.signal(signal.SIGHUP, signal.SIG_DFL)\n"
        f"os.fsync = lambda _: signal.raise_signal(signal.{name})\n"
        "sys.argv[1:] = ['export', 'game.jsonl', '--output', 'out.csv']\n"
        "from bandit_tui.__main__ import main\n"
        "main()"
    )
    assert ran.returncode == 128 + getattr(signal, name)
    assert [path.name for path in Path().iterdir()] == ["game.jsonl"]


def test_the_folder_of_the_same_name_does_not_hide_the_function_play():
    ran = run_python("from bandit_tui import *; print(play([0])['played'])")
    assert ran.stdout == "1\n"


def no_home():
    raise RuntimeError("Could not determine home directory.")


@pytest.mark.parametrize("answer", [lambda: Path("~/.local/share/bandit-tui"), no_home])
def test_without_a_home_folder_files_still_open_and_the_rest_says_what_to_set(answer, cli, monkeypatch):
    monkeypatch.delenv("BANDIT_TUI_HOME")
    monkeypatch.setattr(platformdirs, "user_data_path", lambda *_, **__: answer())
    assert cli("--pulls 1,2 --save game.jsonl").code == 0
    assert cli("replay game.jsonl --json --reveal").json["played"] == 2
    assert "set BANDIT_TUI_HOME" in cli("sessions").refusal
    assert [path.name for path in Path().iterdir()] == ["game.jsonl"]


@pytest.mark.parametrize("stray", ['{"note": "buy milk"}\n', "", "hello"])
def test_a_stray_file_does_not_stand_in_for_the_latest_game(stray, cli, home):
    os.utime(store(home / "game.jsonl", rounds=24), (0, 0))
    write(home / "notes.jsonl", stray)
    ran = cli("replay --json")
    assert ran.json["played"] == 24
    assert "notes.jsonl" in ran.err


def test_a_damaged_latest_game_is_named_and_not_passed_over(cli, home):
    os.utime(store(home / "old.jsonl"), (0, 0))
    write(home / "new.jsonl", '{"format": 1}\n')
    assert "new.jsonl" in cli("replay --json").refusal


def test_a_file_whose_name_looks_like_an_option_is_printed_in_a_command_that_works(cli):
    *_, command, name = cli("--pulls 1,2 --save=-x.jsonl").err.split()
    assert cli(command, name, "--json", "--reveal").json["played"] == 2
