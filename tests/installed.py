"""Plays a game with an installed command, outside the checkout: python -m tests.installed COMMAND"""

import os
import subprocess
import sys
import tempfile
from contextlib import chdir

from benchmarks.terminal import Terminal


def check(command):
    with Terminal([command, "--scenario", "jackpot", "--seed", "1"], (80, 24)) as terminal:
        terminal.wait_for("Steady or jackpot")
        for keys, text in (("?", "hidden average"), ("?", "round 1/200"), ("12f", "Same game"), ("e", "no prices")):
            terminal.send(keys)
            terminal.wait_for(text)
        terminal.send("q")
        assert terminal.exit_code() == 0
    for arguments in (["--version"], ["verify"], ["learn", "--list"], ["simulate", "--runs", "20", "--csv"]):
        subprocess.run([command, *arguments], check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["BANDIT_TUI_HOME"] = folder
        check(sys.argv[1])
