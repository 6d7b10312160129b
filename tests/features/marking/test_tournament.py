import csv
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

from bandit_tui.features.marking.model.tournament import Played, rank_policies
from benchmarks.terminal import BANDIT_TUI
from tests.features.marking.hand_ins import STAYS, TRUST, UCB1, by_file, hand_in
from tests.games import FIXTURES
from tests.images import texts_in, words_in

ON_TWO = f"--means 0.2,0.7 --runs 10 --json {TRUST}"


@pytest.mark.slow
def test_a_folder_is_ranked_on_the_simulators_seeds(cli, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    left_out = shutil.ignore_patterns("never*", "class_state.py", "commit_once.py", "own_seed.py", "__pycache__")
    shutil.copytree(FIXTURES / "policies", "class", ignore=left_out)
    found = cli(f"tournament class --seed 5 --policy ucb:alpha=4 --json --plot a.svg {TRUST}").json
    assert by_file(found["entries"], "rank") == {
        "numpy_beta.py": 1,
        "step_size.py": 2,
        "own_clock.py": 3,
        "plain_class.py": 3,
        "total_pulls.py": 3,
    }
    expected = cli("simulate --seed 5 --runs 200 --policy ucb:alpha=4 --json").json["policies"][0]
    for row in (found["entries"][-1], found["baselines"][0]):
        assert (row["pseudo_regret"], row["standard_error"]) == (expected["pseudo_regret"], expected["standard_error"])
    assert [row["apart_from_next"] for row in found["entries"]][::2] == [True, False, None]
    assert found["failed"] == found["undecided"] == []
    assert "step_size.py" in words_in("a.svg")
    assert "Unless a policy sets its own, σ = 0.5." in words_in("a.svg")  # the only α is the baseline's own
    assert not Path("class/__pycache__").exists()


@pytest.mark.parametrize(("differences", "apart"), [([1, 1, 1, 2], True), ([9, -8, 9, -5], False)])
def test_neighbours_are_compared_seed_by_seed(differences, apart):
    regrets = np.array([0.0, 10, 20, 30])
    found = rank_policies(range(4), [Played("a.py", "A", regrets), Played("b.py", "B", regrets + differences)], [])
    assert [entry.apart_from_next for entry in found.entries] == [apart, None]


@pytest.mark.slow
def test_each_fault_costs_only_its_own_entry(cli):
    faults = {
        "crash.py": (STAYS.format("1 / 0"), "ZeroDivisionError: division by zero (line 2)"),
        "loop.py": ("def policy(seen):\n    while True: pass", "within 5 s (line 2)"),
        "asks.py": ("input()", "called input()"),
        "exits.py": ("import sys; sys.exit()", "called exit()"),
        "dies.py": ("import os; os._exit(0)", "ended its own process"),
        "memory.py": (
            "import time\ndef policy(seen):\n a = b'x' * 1_100_000_000\n time.sleep(99)",
            "more than 1,024 MB",
        ),
        "syntax.py": ("def policy(:", "SyntaxError"),
        "empty.py": ("", "has no policy"),
        "notebook.ipynb": ("{}", "notebook"),
    }
    hand_in({name: text for name, (text, _) in faults.items()})
    hand_in({"loud.py": STAYS.format("print('x' * 10_000) or 0"), "README.md": "hello"})
    ran = cli(f"tournament class --timeout 5 {ON_TWO}")
    assert list(by_file(ran.json["entries"], "rank")) == ["loud.py"]
    assert list(by_file(ran.json["failed"], "reason")) == ["crash.py"]
    reasons = by_file(ran.json["failed"] + ran.json["undecided"], "reason")
    assert reasons.keys() == faults.keys()
    assert [name for name, (_, cause) in faults.items() if cause not in reasons[name]] == []
    assert f"--seed {ran.json['seed']}" in ran.err


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.slow
def test_each_subfolder_is_one_student(zipped, cli):
    hand_in(
        {
            "ann/utils.py": "BEST = 0",
            "ann/agent.py": "from utils import BEST\n" + STAYS.format("BEST"),
            "ann/main.py": "import agent\ninput()",
            "bo/hw/utils.py": "BEST = 1",
            "bo/hw/base.py": STAYS.format("self.best"),
            "bo/hw/mine.py": "import base, utils\nclass Mine(base.Stays):\n    best = utils.BEST",
            "cy/a.py": STAYS.format(0),
            "cy/b.py": STAYS.format(1),
            "di/report.pdf": "",
            "__MACOSX/ann/agent.py": "",
        }
    )
    path = Path(shutil.make_archive("all", "zip", "class")).name if zipped else "class"
    found = cli(f"tournament {path} {ON_TWO}").json
    regrets = by_file(found["entries"], "pseudo_regret")
    assert regrets["ann/agent.py"] + regrets["bo/hw/mine.py"] == pytest.approx(50)  # each keeps to one of the two
    reasons = by_file(found["undecided"], "reason")
    assert "they play differently (a.py, b.py)" in reasons.pop("cy")
    assert "report.pdf" in reasons.pop("di")
    assert reasons == {}


@pytest.mark.slow
def test_no_failure_hides_behind_another_file(cli):
    hand_in(
        {
            "index.html": "",
            "Lab 3/ucb.py": STAYS.format("1 / 0"),
            "Lab 3/Bo_17_assignsubmission_file_/ucb.py": STAYS.format(0),
            "Lab 3/Bo_17_assignsubmission_file_/main.py": "import ucb",
            "Lab 3/cy/starter.py": STAYS.format(0),
            "Lab 3/cy/mine.py": "class Mine(:",
        }
    )
    found = cli(f"tournament class {ON_TWO} --plot a.svg").json
    assert (len(found["entries"]), list(by_file(found["failed"], "reason"))) == (
        1,
        ["Lab 3/ucb.py"],
    )
    assert list(by_file(found["undecided"], "reason")) == ["Lab 3/cy"]
    assert "Bo" in texts_in(Path("a.svg").read_bytes())


@pytest.mark.slow
def test_listed_machines_are_shuffled_so_that_keeping_to_the_first_does_not_win(cli):
    hand_in({"a.py": STAYS.format(0)})
    assert "always shuffles" in cli(f"tournament class --means 0.3,0.5,0.7 --no-shuffle {TRUST}").refusal
    (entry,) = cli(f"tournament class --means 0.3,0.5,0.7 --seed 1 --json {TRUST}").json["entries"]
    assert entry["pseudo_regret"] == pytest.approx(20, abs=3 * entry["standard_error"])


def test_stakes_and_an_opening_are_played_as_in_a_simulation(cli):
    hand_in({"a.py": UCB1})
    game = "--seed 1 --runs 20 --stakes 2,3,15 --means 0.3,0.5,0.7 --shuffle --opening 1,2,9 --json"
    (entry,) = cli(f"tournament class {game} {TRUST}").json["entries"]
    assert entry["pseudo_regret"] == cli(f"simulate --policy class/a.py {game}").json["policies"][0]["pseudo_regret"]


@pytest.mark.slow
def test_the_table_and_the_spreadsheet(cli):
    hand_in({"=a.py": STAYS.format(0), "b.py": STAYS.format(0), "c.py": ""})
    alike = f"--means 0.2,0.2 --runs 5 {TRUST}"
    assert "1 =a.py Stays 0.00 ± 0.00 ≈ 1 b.py" in cli(f"tournament class {alike}").words
    rows = list(csv.DictReader(cli(f"tournament class/=a.py class/c.py {alike} --csv").out.splitlines()))
    assert [(row["rank"], row["policy"]) for row in rows] == [("", "ucb"), ("1", "Stays"), ("", "")]


@pytest.mark.parametrize(("path", "cause"), [("missing", "no such file"), (".", "no Python files")])
def test_nothing_to_mark(path, cause, cli):
    assert cause in cli(f"tournament {TRUST}", path).refusal


def test_a_bad_number_of_runs_is_quoted_as_it_was_given(cli):
    assert "not -5" in cli(f"tournament class --runs -5 {TRUST}").refusal


@pytest.mark.skipif(sys.platform == "win32", reason="signals")
@pytest.mark.parametrize("ending", [None, "SIGINT", "SIGTERM", "SIGKILL"])
@pytest.mark.slow
def test_nothing_is_left_running(ending):
    starts_another = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)'])"
    hand_in({"a.py": f"import subprocess, sys\ndef policy(seen):\n    {starts_another}\n    while True: pass"})
    command = [*BANDIT_TUI, "tournament", "class", "--trust", "--timeout", "99" if ending else "3"]
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        while len(family := psutil.Process(process.pid).children(recursive=True)) < 3:
            time.sleep(0.05)
        if ending:
            process.send_signal(getattr(signal, ending))
    _, alive = psutil.wait_procs(family, timeout=3)
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []
