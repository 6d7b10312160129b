"""A policy's file runs whole and once, and every game starts from what it left."""

import sys
from pathlib import Path

import pytest

from bandit_tui.core.errors import BanditError
from bandit_tui.core.user_code.file_policy import FilePolicy, policy_from_spec
from bandit_tui.core.user_code.loading import PythonFile, RunOfFile
from tests.games import write

MINE = """class Mine:
    c = 0
    def __init__(self, arms=5, c=None): self.heard = []; self.c = c or self.c
    def select(self): return {}
    def update(self, arm, loss): self.heard.append(loss)
"""
RUN = "def run(cls):\n    p = cls(5)\n    for t in range(3): p.update(p.select(), 1)\n    return [3]\n"
HELPER = (
    "C = 0\nT = []\ndef set_c(c):\n    global C\n    C = c\ndef get_c(): return C\nclass Base: pass\nclass Env: ...\n"
)


def load(answer, before="", after="", spec="p.py"):
    """Return the policy, and its answer to select()."""
    write("helper.py", HELPER)
    write("p.py", f"from pathlib import Path\n{before}\n{MINE.format(answer)}{RUN}{after}\n")
    policy = policy_from_spec(spec)
    with policy.loaded() as code:
        return policy, code(5).select()


# What select() returns, and the code above and below the class. Only all of it together gives 3.
WHOLE = {
    "a helper of any name": ("T[0]", "T = []\ndef index(t): t.append(3)", "index(T)"),
    "tuned by an experiment": ("C", "C = 1", "for C in (2, 3): run(Mine)"),
    "later method": ("0", "", "def select(self): return C\nMine.select = select\nC = 3"),
    "partial": ("self.c", "from functools import partial", "policy = partial(Mine, c=run(Mine)[0])"),
    "own module": ("get_c()", "from helper import get_c, set_c", "set_c(3)"),
    "sys.path": ("__import__('far').C", "import sys\nsys.path.append('lib')", ""),
    "else of main": ("C", "if __name__ == '__main__':\n    C = 1\nelse:\n    C = 3", ""),
    "await": ("C", "import asyncio\nC = await asyncio.sleep(0, 3)", ""),
    "an object named policy": ("3", "", "policy = Mine(5)"),
    "a loop's variable named policy": ("3", "", "for policy in [Mine, dict]: pass"),
    "chosen before such a loop": (
        "3",
        "",
        "class Two(Mine): select = lambda s: 2\npolicy = Mine\nfor policy in [Two]: 0",
    ),
    "redefined": ("0", "", f"tried = Mine\n{MINE.format(3)}"),
}


@pytest.mark.parametrize("case", WHOLE)
def test_a_file_runs_whole(case):
    Path("lib").mkdir()
    write("lib/far.py", "C = 3")
    assert load(*WHOLE[case])[1] == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("import sys; sys.exit()", "it called exit()"),
        ("def f(): pass", "it has no policy"),
        (MINE.format(0) + "import tqdm_is_not_installed", "No module named 'tqdm_is_not_installed' (line 6)"),
        (MINE.format(0) + "print(results)", "'results' is not defined (line 6)"),
        (MINE.format(0) + "return", "'return' outside function (line 6)"),
        (MINE.format(0).replace("select", "pick"), "it has pick, update"),
        ("x = " + "1+" * 300_000 + "1\ndef f(): pass", "loading it failed"),
    ],
    ids=range(7),
)
def test_an_error_in_the_file_is_an_error(text, cause):
    write("p.py", text)
    with pytest.raises(BanditError) as raised:
        policy_from_spec("p.py")
    assert cause in str(raised.value)


@pytest.mark.parametrize("command", ["simulate --runs 2 --policy", "--json --autopilot"])
@pytest.mark.slow
def test_a_slow_load_names_its_line_and_advises_a_guard(command, cli):
    write("p.py", f"import time\n{MINE.format(0)}def experiment(): time.sleep(3)\nexperiment()")
    ran = cli(command, "p.py")
    assert ran.code == 0
    assert "p.py is still loading (line 8)" in ran.err and 'if __name__ == "__main__"' in ran.err


COUNTS_ITS_RUNS = "with open('runs', 'a') as file: file.write('.')\ndel file\n"


@pytest.mark.parametrize(
    ("state", "tick", "runs_once"),
    [
        ("n = []", "n.append(0) or len(n)", True),
        ("import helper", "helper.T.append(0) or len(helper.T)", True),
        ("import abc\nclass A(abc.ABC): n = []", "A.n.append(0) or len(A.n)", True),
        ("from scipy.stats import beta\nn = []", "n.append(beta.rvs(1, 1)) or len(n)", True),
        ("n = []", "eval('n.append(0) or len(n)')", True),
        ("import itertools\nn = itertools.count(1)", "next(n)", False),
        ("import queue\nn = queue.Queue()", "n.put(0) or n.qsize()", False),
        ("import argparse\ns = argparse.Namespace(n=[])", "s.n.append(0) or len(s.n)", False),
        ("import sys\nn = []", "(m := getattr(sys.modules[__name__], 'n')).append(0) or len(m)", True),
        ("import tabnanny", "tabnanny.tick()", True),  # a helper that has the name of a standard module
    ],
)
def test_a_file_is_run_again_only_where_its_state_cannot_be_restored(state, tick, runs_once, cli, monkeypatch):
    write("helper.py", HELPER)
    write("tabnanny.py", "n = []\ndef tick(): return n.append(0) or len(n)")
    monkeypatch.delitem(sys.modules, "tabnanny", raising=False)
    write("p.py", f"{COUNTS_ITS_RUNS}{state}\n{MINE.format(f'min(({tick}) // 3, 4)')}")
    found = cli("simulate --runs 3 --rounds 20 --sweep c=1,2 --json --policy p.py").json
    assert [point["policies"][0]["counts"] for point in found["points"]] == [[2, 3, 3, 3, 9]] * 2
    assert (Path("runs").read_text(encoding="utf-8") == ".") == runs_once


def test_what_the_top_level_draws_is_the_same_in_every_command(cli):
    write("p.py", f"import random\nORDER = random.choices(range(5), k=100)\n{MINE.format('ORDER[len(self.heard)]')}")
    alone = cli("--seed 2 --json --autopilot p.py").json["you"]["counts"]
    assert cli("simulate --runs 3 --json --policy p.py").json["policies"][0]["counts"] == alone


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("import tqdm_is_not_installed, math as M", "No module named 'tqdm_is_not_installed' (line 2)"),
        ("exit()", "it called exit() (line 2)"),
        ("while True: pass", "stopped after 0.05 s (line 2)"),
        ("while True:\n try: sum(range(99))\n except Exception: pass", "stopped after 0.05 s (line 2)"),
        ("while True: time.sleep(0.1)", "stopped after 0.05 s (line 2)"),
    ],
)
def test_with_a_budget_a_statement_that_does_not_finish_is_reported_and_the_rest_goes_on(statement, cause):
    path = write("p.py", f"import time; from sys import exit\n{statement}\n{MINE.format(3)}")
    run = RunOfFile(PythonFile.read(path, budget=0.05), quiet=True)
    (reported,) = run.unfinished
    assert cause in reported
    assert FilePolicy.find(run).spec == "Mine"
    assert ("M" in run.names) == ("math" in statement)


def test_a_change_of_folder_holds_for_the_policy_alone(cli):
    Path("data").mkdir()
    write("data/arm", "3")
    write("p.py", "import os, pathlib\nos.chdir('data')\n" + MINE.format("int(pathlib.Path('arm').read_text())"))
    assert cli("simulate --runs 2 --policy p.py --output out.csv").code == 0
    assert Path("out.csv").exists() and not Path("data/out.csv").exists()


def test_waiting_uses_up_no_processor_time():
    path = write("p.py", "import time\ntime.sleep(0.6)")
    assert RunOfFile(PythonFile.read(path, budget=0.3), quiet=True).unfinished == []
