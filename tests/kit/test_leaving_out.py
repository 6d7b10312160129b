"""A policy's file runs without the statements that the policy does not need, and with all that it does need."""

from pathlib import Path

import pytest

from bandit_tui.core.errors import BanditError
from bandit_tui.kit.own_policies.file_policy import policy_from_spec
from tests.games import write

MINE = """class Mine:
    c = 0
    def __init__(self, arms=5, c=None): self.heard = []; self.c = c or self.c
    def select(self): return {}
    def update(self, arm, loss): self.heard.append(loss)
"""
RUN = "def run(cls):\n    p = cls(5)\n    for t in range(3): p.update(p.select(), 1)\n    return [3]\n"
# It leaves a file behind if it runs, and uses names that the files above it use too.
EXPERIMENT = """
import matplotlib.pyplot as plt
from tqdm_is_not_installed import bar
curve = [0] * 3
for i in bar(range(3)):
    x = Mine(5)
    row = [x.select(), i]
    x.update(row[0], 1)
    curve[i] += x.select()
    Path("ran").touch()
plt.plot(curve)
print(max(curve))
"""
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
NEEDED = {
    "constant": ("C", "C = 1", "C = 3"),
    "loop": ("T[2]", "T = []\nfor i in range(4): T.append(i + 1)", ""),
    "loop variable": ("last", "for last in range(4): pass", ""),
    "rows": ("T[0][0]", "T = [[0]]\nfor row in T: row.append(3); row.pop(0)", ""),
    "alias": ("T[0]", "T = [0]\nU = T\nU.insert(0, 3)", ""),
    "held": ("T[0][0]", "U = []\nT = [U]", "U.append(3)"),
    "perhaps an alias": ("T[0]", "T = []\nU = T\nif len(T): U = []\nU.append(3)", ""),
    "filled by a function": ("T[0]", "T = []\ndef fill(): T.append(3)", "fill()"),
    "passed to a function": ("T[0]", "T = []\ndef fill(t): t.append(3)", "fill(T)"),
    "passed to a library": ("T[0]", "import heapq\nT = [4]", "heapq.heappush(T, 3)"),
    "out": ("T[0]", "import numpy as np\nT = np.array([9.0])", "np.sqrt(9, out=T)"),
    "global": ("C", "C = 0\ndef set_up():\n    global C\n    C = 3", "set_up()"),
    "comprehension": ("T[0]", "T = []", "[T.append(x) for x in [3]]"),
    "walrus": ("C", "", "print(C := 3)"),
    "match": ("C", "", "match int(3):\n    case C: pass"),
    "augmented": ("C", "C = 1", "C += int(2)"),
    "lambda": ("f()", "f = lambda: C", "C = int(3)"),
    "function in a table": ("T[0]()", "def f(): return C\nT = []\nT.append(f)", "C = int(3)"),
    "object": ("h.get()", "class H:\n    def get(self): return C\nh = H()", "C = int(3)"),
    "closure": ("get()", "def make():\n    t = []\n    return t.append, lambda: t[0]\nput, get = make()", "put(3)"),
    "default": ("f()[0]", "def f(x=None, t=[]):\n    t.append(x)\n    return t", "f(3)"),
    "constructor": ("H.n", "class H:\n    n = 2\n    def __init__(self): H.n += 1", "H()"),
    "class attribute": ("self.c", "", "Mine.c = int(3)"),
    "setattr": ("self.c", "", "setattr(Mine, 'c', 3)"),
    "classes in a list": ("self.c", "", "all = [Mine]\nfor each in all: each.c = 3"),
    "later method": ("0", "", "def select(self): return C\nMine.select = select\nC = int(3)"),
    "partial": ("self.c", "from functools import partial", "C = int(3)\npolicy = partial(Mine, c=C)"),
    "register": ("T[0]()", "T = []\ndef add(f): T.append(f)\n@add\ndef f(): return C", "C = int(3)"),
    "subclass hook": ("len(T)", "T = []\nclass A:\n    def __init_subclass__(c): T.extend('abc')\nclass B(A): ...", ""),
    "seed": ("C", "import random\nrandom.seed(1)\nrandom.random()\nC = int(random.random() * 4)", ""),
    "generator": ("C", "import random\nr = random.Random(1)\nr.random()\nC = int(r.random() * 4)", ""),
    "environment": ("int(os.getenv('P_C'))", "import os", "os.environ.update(P_C='3')"),
    "sys.path": ("far.C", "import sys\nsys.path.append('lib')\nimport far", ""),
    "try": ("C", "try:\n    from nowhere import C\nexcept ImportError:\n    C = 3", ""),
    "own module": ("get_c()", "from helper import get_c, set_c", "set_c(3)"),
    "a module's table": ("T[0]", "from helper import T\ndef fill(t): t.append(3)", "fill(T)"),
    "alias of sys.path": ("far.C", "import sys\nfolders = sys.path\nfolders.append('lib')\nimport far", ""),
    "star": ("get_c()", "from helper import *", "set_c(3)"),
    "import for its effect": ("helper.C", "import helper, patch", ""),
    "file": (
        "C",
        "import json, os\nif not os.path.exists('c.json'):\n    print('new')\n    Path('c.json').write_text('3')\n"
        "C = json.loads(Path('c.json').read_text())",
        "",
    ),
    "else of main": ("C", "if __name__ == '__main__':\n    C = 1\nelse:\n    C = int(3)", ""),
}


@pytest.mark.parametrize("case", NEEDED)
def test_what_the_policy_needs_is_kept_and_the_experiment_is_not(case, monkeypatch):
    monkeypatch.setenv("P_C", "0")
    Path("lib").mkdir()
    write("lib/far.py", "C = 3")
    write("patch.py", "import helper\nhelper.C = 3")
    answer, before, after = NEEDED[case]
    assert load(answer, before, after + EXPERIMENT)[1] == 3
    assert not Path("ran").exists()


TUNED = {
    "reused name": ("C", "C = 1", "for C in (2, 3): run(Mine)"),
    "result": ("C", "C = 0", "C = run(Mine)[0]"),
    "attribute": ("self.c", "", "for c in (2, 3):\n    Mine.c = c\n    run(Mine)"),
    "attribute of a variable": ("self.c", "", "for cls in [Mine]:\n    cls.c = 3\n    run(cls)"),
    "through a function": ("self.c", "def put(cls, c): cls.c = c", "best = run(Mine)[0]\nput(Mine, best)"),
    "partial": ("self.c", "from functools import partial", "policy = partial(Mine, c=run(Mine)[0])"),
    "table": ("T[-1]", "T = [0]\ndef train(t): t += run(Mine)", "train(T)"),
    "object": ("len(H)", "H = []", "warm = Mine()\nfor _ in range(3): warm.update(warm.select(), 0)\nH = warm.heard"),
    "a module's table": ("sum(T)", "from helper import T\ndef train(t): t += run(Mine)", "train(T)"),
    "module": ("get_c()", "from helper import get_c, set_c", "set_c(run(Mine)[0])"),
    "file": ("int(Path('c').read_text())", "Path('c').write_text('0')", "Path('c').write_text(str(run(Mine)[0]))"),
}


@pytest.mark.parametrize("case", TUNED)
def test_an_experiment_that_the_policy_depends_on_is_kept_and_named(case):
    policy, answer = load(*TUNED[case])
    assert answer == 3
    assert "Code that runs the policy was kept" in policy.note


TOUCH = "Path('ran').touch()"
NOT_NEEDED = {
    "shared constants": ("C", "C, K = 3, 5", f"for _ in range(K): Mine(K, C); {TOUCH}"),
    "shared settings": ("S['c']", "S = {'c': 3}", f"if Mine(5, S['c']): {TOUCH}"),
    "shared means": ("len(M)", "M = [1, 2, 3]", f"if Mine(len(M)).select() < M[0] - max(M): 0\nelse: {TOUCH}"),
    "shared generator": ("r and 3", "import random\nr = random.Random(1)", f"if 1: Mine(r.random()); {TOUCH}"),
    "log": ("L.append(0) or 2 + len(L)", "L = []", f"if run(Mine): {TOUCH}\nprint(L)"),
    "object named policy": (
        "3",
        "",
        f"policy = Mine(5)\nfor t in range(2): policy.update(policy.select(), 0); {TOUCH}",
    ),
    "variable named policy": ("3", "", f"for policy in [Mine]: run(policy); {TOUCH}"),
    "chosen and played": ("3", "", f"policy = Mine\nif run(policy): {TOUCH}"),
    "table of classes": ("3", "", f"all = {{'a': Mine}}\nfor name, cls in all.items(): run(cls); {TOUCH}"),
    "main": ("3", "", f"def main(): run(Mine); {TOUCH}\nmain()"),
    "course's module": ("Base and 3", "from helper import Base, Env", f"if 1: Env().pull(Mine().select()); {TOUCH}"),
    "course's runner": ("3", "from absent import simulate", "simulate(Mine, 100)"),
    "saved results": ("3", "", "r = run(Mine)\nPath('ran').write_text(str(r))"),
    "redefined": ("0", "", f"if run(Mine): {TOUCH}\n{MINE.format(3)}if run(Mine): {TOUCH}"),
    "colab": ("3", "from google.colab import drive\ndrive.mount('x')", ""),
    "input and exit": ("3", "import sys", "input('Press Enter')\nsys.exit()"),
    "assert": ("3", "", "assert Mine().select() == 0"),
    "stale cell": ("3", "", "df"),
}


@pytest.mark.parametrize("case", NOT_NEEDED)
def test_what_the_policy_does_not_need_never_runs(case):
    policy, answer = load(*NOT_NEEDED[case])
    assert (answer, Path("ran").exists()) == (3, False)
    assert "was left out" in policy.note and "was kept" not in policy.note


def test_a_policy_chosen_by_name_keeps_what_it_needs():
    after = "C = int(3)\nbold = partial(Mine, c=C)\nrun(bold)"
    policy, answer = load("self.c", "from functools import partial", after, "p.py:bold")
    assert (answer, policy.note) == (3, "Code that the policy does not need was left out (line 14).")


@pytest.mark.parametrize("after", ["globals().update(C=3)", "exec('C = 3')", "vars().update(C=3)"])
def test_nothing_is_left_out_of_a_file_that_cannot_be_followed(after):
    policy, answer = load("C", "C = 0", f"{after}\nprint(C)")
    assert (answer, policy.note) == (3, None)


def test_a_tidy_file_gets_no_note():
    before = '"""Mine."""\nimport math, os\nimport numpy as np\nUNUSED = [1]'
    assert load(3, before, "if __name__ == '__main__':\n    run(Mine)")[0].note is None


@pytest.mark.parametrize("command", ["simulate --runs 2 --policy", "--json --autopilot"])
def test_the_note_names_the_lines(command, cli):
    write(
        "p.py", f"import matplotlib.pyplot as plt, random\n{MINE.format('random.randrange(2)')}p = Mine()\nplt.show()"
    )
    ran = cli(command, "p.py")
    assert ran.code == 0
    assert ran.err == "Note: p.py: Code that the policy does not need was left out (line 1; lines 7 to 8).\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("import sys; sys.exit()", "it called exit()"),
        ("def f(): pass\ninput()", "it has no policy"),
        (MINE.format("C") + "C = 1 / int(0)", "division by zero (line 6)"),
        (MINE.format(0) + "raise ValueError('unfinished')", "unfinished (line 6)"),
        (MINE.format(0).replace("select", "pick") + RUN + "while True: run(Mine)", "it has pick, update"),
        ("x = " + "1 + " * 20_000 + "1\ndef f(): pass", "it"),
    ],
    ids=range(6),
)
def test_a_file_that_cannot_be_played_names_the_cause(text, cause):
    write("p.py", text)
    with pytest.raises(BanditError) as raised:
        policy_from_spec("p.py")
    assert cause in str(raised.value)
