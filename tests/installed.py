"""Plays a game with an installed command, outside the checkout: python -m tests.installed COMMAND [--with-extras]"""

import asyncio
import os
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from benchmarks.hosting import Host, Student
from benchmarks.terminal import Terminal
from tests.features.marking.hand_ins import TRUST


def check(command):
    with Terminal([command, "--scenario", "jackpot", "--seed", "1"], (80, 24)) as terminal:
        terminal.wait_for("Steady or jackpot")
        for keys, text in (
            ("?", "hidden average"),
            ("?", "round 1/200"),
            ("12f", "These add up"),
            ("jj", "To deal this game"),  # under the scenario's lesson
            ("e", "cannot be judged"),
        ):
            terminal.send(keys)
            terminal.wait_for(text)
        terminal.send("q")
        assert terminal.exit_code() == 0
    for page, text in (("learn 1", "Two machines"), ("puzzles", "Which machine"), ("daily", "today's daily")):
        with Terminal([command, *page.split()], (80, 24)) as terminal:
            terminal.wait_for(text)
    for arguments in (["--version"], ["verify"], ["learn", "--list"], ["simulate", "--runs", "20", "--csv"]):
        subprocess.run([command, *arguments], check=True)
    Path("mine.py").write_text("def policy(seen): return seen.counts", encoding="utf-8")
    ranked = subprocess.check_output(
        [command, "tournament", "mine.py", "--runs", "2", "--csv", *TRUST.split()], text=True
    )
    assert "1,mine.py,policy" in ranked  # confinement works on an installed package too


def check_that_the_extras_are_missing(command):
    for arguments, extra in ((["host"], "web"), (["simulate", "--plot", "a.png"], "plots")):
        ran = subprocess.run([command, *arguments], capture_output=True, text=True, timeout=60)
        assert f"from the {extra} extra" in ran.stderr


async def check_the_extras(command):
    subprocess.run([command, "simulate", "--runs", "20", "--plot", "a.png"], check=True)
    with Host(Path("class"), program=[command]) as host:
        async with Student(host.url) as student:
            await student.join("Ann")
            await student.play_to_the_end()
            assert "The set's score is" in student.words
            for file in ("", "page.js", "page.css", "connection.js"):
                assert (await student.browser.get(host.url + file)).status == 200


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["BANDIT_TUI_HOME"] = folder
        if "--with-extras" in sys.argv:
            asyncio.run(check_the_extras(sys.argv[1]))
        else:
            check(sys.argv[1])
            check_that_the_extras_are_missing(sys.argv[1])
