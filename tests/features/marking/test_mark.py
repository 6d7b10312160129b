import csv
import errno
import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from bandit_tui.features.marking.referee import sitting
from tests.features.marking.hand_ins import STAYS, TRUST, UCB1, hand_in, patches_workers
from tests.games import ROOT, write

EXAMPLE = ROOT / "examples" / "assignment"
HOMEWORK = """
title = "Homework 2"

[[tasks]]
name = "UCB1"
points = 4
plays_like = "ucb:alpha=4"
runs = 20
game = { arms = 3, rounds = 60 }

[[tasks]]
name = "=Not bad"
points = 1.5
regret_below = "uniform"
runs = 20
game = { means = [0.1, 0.9], rounds = 40 }
"""


@pytest.fixture
def mark(cli):
    write("hw.toml", HOMEWORK)
    return lambda options, path="class": cli(f"mark hw.toml {path} --seed 987654321 {TRUST} {options}")


@pytest.mark.slow
def test_the_examples_solution_gets_every_point_and_its_template_none(cli):
    shutil.copytree(EXAMPLE, "hw")
    book = cli(f"mark hw/assignment.toml hw/solution.py hw/template.py --seed 1 --json {TRUST}").json
    assert [(each["student"], each["points"]) for each in book["students"]] == [("solution", 10), ("template", 0)]


@pytest.mark.slow
def test_careful_exploring_wins_the_examples_and_the_manuals_task_and_greed_loses_it(cli):
    manual = (ROOT / "docs" / "marking.md").read_text(encoding="utf-8")
    solution = (EXAMPLE / "solution.py").read_text(encoding="utf-8")
    greedy = UCB1.replace("class UCB", "class Better").replace("2 * math.log(self.t)", "0")
    hand_in({"careful.py": solution + "policy = Better", "greedy.py": greedy})
    for text in (re.search("```toml(.*?)```", manual, re.DOTALL)[1], (EXAMPLE / "assignment.toml").read_text("utf-8")):
        write("hw.toml", "[[tasks]]" + text.rpartition("[[tasks]]")[2])
        book = cli(f"mark hw.toml class --seed 1 --json {TRUST}").json
        assert [each["points"] for each in book["students"]] == [book["out_of"], 0]


@pytest.mark.slow
def test_every_student_has_a_row_points_and_feedback(mark):
    hand_in(
        {
            "ashann_101_9001_ucb.py": UCB1,
            "birchbo_102_9002_ucb.py": UCB1.replace("math.log(self.t)", "math.log(1)"),
            "cedarcy_103_9003_report.pdf": "",
            "dunndi_104_9004_ucb.py": STAYS.format("1 / 0"),
        }
    )
    ran = mark("--output marks.csv --feedback back")
    rows = list(csv.DictReader(Path("marks.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [(row["student"], row["id"], row["UCB1"], row["'=Not bad"], row["points"]) for row in rows] == [
        ("ashann", "101", "4.0", "1.5", "5.5"),
        ("birchbo", "102", "0", "1.5", "1.5"),
        ("cedarcy", "103", "", "", ""),
        ("dunndi", "104", "0", "0", "0"),
    ]
    assert re.search(r"look at: 1 of 4 students\s+cedarcy\s+UCB1, =Not bad: It could not be played", ran.err)
    ann, bo, cy, di = (path.read_text(encoding="utf-8") for path in sorted(Path("back").iterdir()))
    assert "5.5 of 5.5 points" in ann
    assert "clock" in bo
    assert "report.pdf" in cy
    assert "ZeroDivisionError" in di
    assert "987654" not in ann + bo + cy + di


@pytest.mark.slow
def test_a_student_sees_their_own_feedback(mark):
    write("mine.py", STAYS.format(0))
    words = mark("", "mine.py").words
    assert "UCB1: 0 of 4" in words
    assert "round 2" in words


def test_gradescopes_file_is_for_one_students_folder(mark):
    hand_in({"anything.py": UCB1, "report.pdf": "", "experiment.py": "print(1)"})
    assert mark("--output results.json").code == 0
    results = json.loads(Path("results.json").read_bytes())
    assert results["score"] == 5.5
    assert [(test["name"], test["score"], test["max_score"], test["status"]) for test in results["tests"]] == [
        ("UCB1", 4, 4, "passed"),
        ("=Not bad", 1.5, 1.5, "passed"),
    ]
    assert "one student" in mark("--output again.json", "class/anything.py class/experiment.py").refusal


@pytest.mark.slow
def test_a_course_names_its_methods_and_gives_a_module_once(cli):
    interface = '[interface]\nselect = "give_pull"\nupdate = "get_reward"\nhears = "reward"\n'
    write("hw.toml", 'given = ["scoring.py"]\n' + HOMEWORK.replace("[[tasks]]", interface + "[[tasks]]", 1))
    write("scoring.py", "from math import log, sqrt")
    theirs = UCB1.replace("import math", "import scoring as math").replace("reward", "r")
    theirs = theirs.replace("select", "give_pull").replace("update", "get_reward")
    hand_in({"ann/hw/ucb.py": theirs, "ann/hw/scoring.py": "log = sqrt = None", "bo/ucb.py": theirs})
    assert [each["points"] for each in cli(f"mark hw.toml class --seed 1 --json {TRUST}").json["students"]] == [5.5] * 2
    ranked = cli(f"tournament class --assignment hw.toml --seed 1 --runs 5 --json {TRUST}").json["entries"]
    simulated = cli("simulate --policy class/bo/ucb.py --assignment hw.toml --seed 1 --runs 5 --json").json
    assert [entry["pseudo_regret"] for entry in ranked] == [simulated["policies"][0]["pseudo_regret"]] * 2


def one_task(cli, task, files, options=""):
    """Mark a class on one task of one point, and return each student's points and all that is said of them."""
    write("one.toml", f'[[tasks]]\nname = "A"\npoints = 1\n{task}')
    hand_in(files)
    students = cli(f"mark one.toml class --seed 1 --json {TRUST} {options}").json["students"]
    return {
        each["student"]: (each["points"], " ".join([*each["notes"], each["tasks"][0]["reason"]])) for each in students
    }


def assert_marks(found, expected):
    assert {name: points for name, (points, _) in found.items()} == {name: case[1] for name, case in expected.items()}
    assert {name: said for name, (_, said) in found.items() if expected[name][2] not in said} == {}


LIKE_UCB1 = 'plays_like = "ucb:alpha=4"\nruns = 10\ngame = { arms = 3, rounds = 30 }'
WRONG = UCB1.replace("max(index)", "min(index)")


@pytest.mark.slow
def test_a_0_needs_evidence_against_the_students_own_work(cli):
    cases = {
        "wrong": (WRONG, 0, "worst index"),
        "crashes": (UCB1.replace("self.t += 1", "self.tick += 1"), 0, "AttributeError"),
        "unfinished": (STAYS.format(None), 0, "returned None"),
        "lacks_a_library": ("import otter_x\n" + UCB1 + "otter_x.check()", 1, "No module named 'otter_x' (line 1)"),
        "experiments": (UCB1 + "while True: UCB(2).select()", 1, "stopped after 0.2 s (line 14)"),
        "wrong_after_an_error": ("import otter_x\n" + WRONG, None, "Not all of wrong_after_an_error.py ran"),
        "needs_a_library": (STAYS.format("__import__('otter_x')"), None, "otter_x"),
        "older_numpy": (STAYS.format("__import__('numpy').Infinite"), None, "has no attribute 'Infinite'"),
        "dropped_method": (STAYS.format("__import__('numpy').ones(1).gone()"), None, "has no attribute 'gone'"),
        "magic": ("%pylab inline\n" + STAYS.format("argmax([1])"), None, "NameError"),
        "wants_the_round": (UCB1.replace("select(self)", "select(self, t)"), None, "TypeError"),
        "not_told": (UCB1.replace("self, arms", "self, c=2.0, n=9").replace("arms", "n"), None, "no parameter named"),
        "also_a_function": (STAYS.format(0) + "def policy(seen): pass", None, "Stays was played, and not policy"),
        "float": (STAYS.format("1.0"), None, "returned 1.0"),
        "other_arguments": (UCB1.replace("[0] * arms,", "[0] * len(arms),"), None, "before round 1"),
        "two_classes": (UCB1 + STAYS.format(0), None, "several classes"),
        "derived": (UCB1 + "class Tuned(UCB): select = lambda self: 0", None, "Tuned was played, and not UCB"),
        "swept": ("c = 2\n" + UCB1.replace("(2 *", "(c *") + "for c in (2, 99): pass", None, "sets c more than once"),
        "redefined": (UCB1 + WRONG, None, "sets UCB more than once"),
        "library_state": (UCB1.replace("self.t += 1", "self.t += 1; math.t = self.t"), None, "library (math.t)"),
    }
    files = {f"{name}.py": code for name, (code, _, _) in cases.items()}
    assert_marks(one_task(cli, LIKE_UCB1, files, "--timeout 6"), cases)


@pytest.mark.slow
def test_a_seed_in_the_students_code_never_fails_a_correct_random_policy(cli):
    def thompson(init="pass", select="pass", rng="np.random"):
        draws = f"[{rng}.beta(1 + s, 1 + n - s) for n, s in zip(self.n, self.s)]"
        body = UCB1[UCB1.index("    def update") :]
        return (
            "import numpy as np\nclass TS:\n"
            f"    def __init__(self, k): self.n, self.s, self.t = [0] * k, [0] * k, 0; {init}\n"
            f"    def select(self): {select}; return np.argmax({draws})\n{body}"
        )

    drawn_ahead = thompson("np.random.seed(1); self.z = np.random.rand(k)")
    cases = {
        "global": (thompson("np.random.seed(42)"), 1, "sets a seed in __init__"),
        "own": (thompson("self.rng = np.random.default_rng(42)", rng="self.rng"), 1, "sets a seed in __init__"),
        "none": (thompson(rng="np.random.default_rng()"), 1, "same seed in two ways"),
        "in_play": (thompson(select="np.random.seed(self.t)"), None, "sets a seed or makes a generator"),
        "hidden": (
            thompson(select="r = np.random.default_rng(self.t)", rng="r"),
            None,
            "sets a seed or makes a generator",
        ),
        "drawn_ahead": (drawn_ahead.replace("np.argmax(", "np.argmax(self.z + "), None, "whatever __init__ draws"),
        "no_draw": (UCB1.replace("2 * math.log(self.t)", "0"), 0, "draws nothing"),
    }
    task = 'plays_like = "thompson"\nruns = 200\ngame = { arms = 3, rounds = 6 }'
    assert_marks(one_task(cli, task, {f"{name}.py": code for name, (code, _, _) in cases.items()}), cases)


@pytest.mark.slow
def test_attempts_in_an_unknown_order_and_rival_files_count_only_if_their_marks_agree(cli):
    files = {
        "1-5 - Ann - 9 okt 2026 0900/a.py": WRONG,
        "1-5 - Ann - 12 okt 2026 0900/a.py": UCB1,
        "2-5 - Bo - 9 okt 2026 0900/a.py": UCB1,
        "2-5 - Bo - 12 okt 2026 0900/a.py": UCB1 + "# tidied",
        "4-5 - Di - 9 okt 2026 0900/policy.py": UCB1,
        "4-5 - Di - 9 okt 2026 0900/template.py": WRONG,
        "5-5 - Ed - 9 okt 2026 0900/policy.py": WRONG,
        "5-5 - Ed - 9 okt 2026 0900/policy_final.py": UCB1,
        "3-5 - Cy - 9 okt 2026 0900/a.py": WRONG,
        "3-5 - Cy - 9 okt 2026 0900/b.py": UCB1,
    }
    expected = {
        "Ann": ("", None, "cannot be read"),
        "Bo": ("", 1, ""),
        "Cy": ("", None, "(a.py: 0 of 1; b.py: 1 of 1)"),
    }
    expected |= {"Di": ("", 1, ""), "Ed": ("", None, "policy_final.py: 1 of 1")}
    assert_marks(one_task(cli, LIKE_UCB1, files), expected)


@pytest.mark.slow
def test_the_limit_is_on_processor_time_and_a_sleeper_is_stopped_much_later(cli):
    def waits(seconds):
        return "import time\n" + UCB1.replace("self.t += 1", f"self.t += 1; time.sleep({seconds})")

    found = one_task(cli, LIKE_UCB1, {"waits.py": waits(0.003), "sleeps.py": waits(99)}, "--timeout 0.8")
    assert_marks(found, {"waits": ("", 1, ""), "sleeps": ("", None, "within 0.8 s (line 12)")})


@patches_workers
def test_what_a_student_writes_is_capped_in_all(cli, monkeypatch):
    monkeypatch.setattr(sitting, "MOST_MB_WRITTEN", 1)
    ways = {"named": "open(str(time.time_ns()), 'wb')"}
    if sys.platform == "linux":
        ways["unnamed"] = "tempfile.TemporaryFile()"
    logs = "import tempfile, time\nfiles = []\n" + STAYS.format(
        "files.append({}) or files[-1].write(b'x' * 99_999) and time.sleep(0.02) or 0"
    )
    found = one_task(cli, LIKE_UCB1, {f"{name}.py": logs.format(way) for name, way in ways.items()})
    assert_marks(found, dict.fromkeys(ways, ("", None, "wrote more than 1 MB")))


@pytest.mark.parametrize("failures", [1, 2])
@patches_workers
def test_a_full_disk_is_tried_again_and_then_stops_the_command(failures, cli, monkeypatch):
    def copy(original, to, real=shutil.copyfile):
        write(f"try-{time.time_ns()}", "")
        if len(list(Path().glob("try-*"))) <= failures:
            raise OSError(errno.ENOSPC, "No space left on device")
        real(original, to)

    monkeypatch.setattr(sitting.shutil, "copyfile", copy)
    if failures == 1:
        assert one_task(cli, LIKE_UCB1, {"a.py": UCB1})["a"][0] == 1
    else:
        with pytest.raises(AssertionError, match=r"no space left on device.*a fault of this computer"):
            one_task(cli, LIKE_UCB1, {"a.py": UCB1})


def test_a_file_is_run_once_for_all_tasks_and_each_task_starts_afresh(cli):
    counts_its_runs = "open('runs', 'a').write('.')\nassert open('runs').read() == '.'\n"
    shares_its_clock = UCB1.replace("self.t += 1", "UCB.t += 1").replace(", self.t = ", ", _ = ") + "UCB.t = 0"
    write("hw.toml", HOMEWORK)
    hand_in({"a.py": counts_its_runs + shares_its_clock})
    (student,) = cli(f"mark hw.toml class --json {TRUST}").json["students"]
    assert (student["points"], student["notes"]) == (5.5, [])


@pytest.mark.slow
def test_more_games_are_played_until_a_copy_of_the_policy_to_beat_has_failed(cli):
    task = 'regret_below = "ucb:alpha=4"\nruns = 20\ngame = { means = [0.2, 0.8], rounds = 10 }'
    points, said = one_task(cli, task, {"a.py": UCB1})["a"]
    assert points == 0
    assert 100 < int(re.search(r"in ([\d,]+) games", said)[1].replace(",", "")) < 2_000


@pytest.mark.slow
def test_a_policy_on_the_bar_itself_is_undecided_at_the_cap(cli):
    found = one_task(cli, "regret_below = 0.5\ngame = { means = [0, 1], rounds = 1 }", {"a.py": STAYS.format(0)})
    assert_marks(found, {"a": ("", None, "in 20,000 games")})


SOLUTION = """import numpy as np
def tuned(seen):
    assert isinstance(seen.t, int)
    return np.where(seen.counts == 0, -np.inf, seen.means - np.log(seen.t) / seen.counts)
def bold(seen): return seen.beta(0.2 + seen.sums, 0.2 + seen.counts - seen.sums)
def mixes(seen): return seen.means - np.log(seen.counts.sum() + 2) / (seen.counts + 1)
def ties(seen): return np.where(seen.uniform(1)[:, :1] < 0.1, seen.uniform(), seen.means)
def in_turn(seen): return (np.arange(5) != (seen.t - 1) % 5) + 1e-9 * seen.uniform()
def lags(seen): return np.where(seen.counts, seen.means - np.sqrt(2 * np.log(seen.t - 1) / seen.counts), -np.inf)
class Whole: select = update = print
"""


@pytest.mark.slow
def test_a_task_takes_variants_and_the_lecturers_own_functions(cli):
    write("solution.py", SOLUTION)
    index = "s / n + math.sqrt(2 * math.log(self.t) / n)"
    cases = {
        "plain": (UCB1, 1, "that of ucb:alpha=4"),
        "tuned": (UCB1.replace(index, "s / n + math.log(self.t) / n"), 1, "that of solution.py:tuned"),
        "bold": ("import random\n" + UCB1.replace(index, "random.betavariate(0.2 + s, 0.2 + n - s)"), 1, ":bold"),
        "stays": (STAYS.format(0), 0, "pulls machine 0 in every round"),
    }
    task = 'plays_like = ["ucb:alpha=4", "solution.py:tuned", "solution.py:bold"]\nruns = 40'
    assert_marks(one_task(cli, task, {f"{name}.py": code for name, (code, _, _) in cases.items()}), cases)


@pytest.mark.slow
def test_a_functions_t_may_lag_only_throughout_and_a_tie_break_is_no_draw(cli):
    write("solution.py", SOLUTION)
    turns = UCB1.replace("        if 0 in", "        return {}\n        if 0 in")
    files = {"turns.py": turns.format("self.t % 5"), "skips.py": turns.format("self.t % 5 // 2 * 2"), "ucb.py": UCB1}
    files["ucb_t.py"] = UCB1.replace("log(self.t)", "log(self.t + 1)")
    found = one_task(cli, 'plays_like = ["solution.py:in_turn", "solution.py:lags"]\nruns = 5', files)
    assert {name: points for name, (points, _) in found.items()} == {"turns": 1, "skips": 0, "ucb": 1, "ucb_t": 1}


@pytest.mark.parametrize(
    ("name", "cause"),
    [("mixes", "more than the position"), ("ties", "also has ties"), ("Whole", "is a class"), ("tunde", "mean tuned?")],
)
def test_a_function_that_cannot_serve_as_a_reference_is_refused(name, cause, cli):
    write("solution.py", SOLUTION)
    write("hw.toml", HOMEWORK.replace("ucb:alpha=4", f"solution.py:{name}"))
    assert cause in cli(f"mark hw.toml class {TRUST}").refusal


def test_a_task_may_allow_an_index_to_be_off(cli):
    rounded = {"a.py": UCB1.replace("[s / n +", "[round(s / n, 1) +")}
    assert [one_task(cli, f"{LIKE_UCB1}\ntolerance = {off}", rounded)["a"][0] for off in (0.001, 0.05)] == [0, 1]


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs it on Linux")
@pytest.mark.parametrize("case", ["right", "undecided", "not installed"])
def test_the_examples_autograder_always_writes_results(case):
    shutil.copytree(EXAMPLE, "source")
    write("source/assignment.toml", HOMEWORK)
    hand_in({"a.py": UCB1 if case == "right" else "import otter_x"})
    Path("class").rename("submission")
    if case != "not installed":
        Path("venv").symlink_to(sys.prefix)
    subprocess.run(["bash", "source/run_autograder"], env=os.environ | {"AUTOGRADER": str(Path.cwd()), "TRUST": TRUST})
    results = json.loads(Path("results/results.json").read_bytes())
    said = {"right": "5.5 of 5.5 points", "undecided": "with 5.5 undecided", "not installed": "could not be marked"}
    assert said[case] in results["output"]
    assert [test.get("score") for test in results.get("tests", [])] == {"right": [4, 1.5], "undecided": [None] * 2}.get(
        case, []
    )


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("plays_like", "play_like", "unknown field `play_like`"),
        ('"uniform"', '"unifrom"', "uniform"),
        ('"uniform"', '"uniform"\nplays_like = "ucb"', "either plays_like or regret_below"),
        ('"uniform"', '"uniform"\ntolerance = 0.1', "only with plays_like"),
        ('"ucb:alpha=4"', '["ucb", "kl-ucb:c=-1"]', "c must be 0 or more"),
        ('"ucb:alpha=4"', "[]", "either plays_like or regret_below"),
        ("points = 4", "points = -4", "task 'UCB1': points"),
        ("arms = 3", "arm = 3", "arms"),
        ("arms = 3", "machines = 3", "as arms"),
        ("arms = 3", "rewards = True", "lower case"),
        ("arms = 3", "seed = 3", "--seed"),
        ("arms = 3", 'scenario = "missing.toml"', "missing.toml"),
        ("rounds = 60", "rounds = 1000000", "at most 5,000,000"),
        ("[0.1, 0.9]", "[0,1, 0,9]", "decimals with a point"),
        ("=Not bad", "UCB1", "same name"),
        ('title = "Homework 2"', 'given = ["gone.py"]', "gone.py"),
        (HOMEWORK, 'title = "Nothing"', "no [[tasks]]"),
    ],
)
def test_a_bad_assignment_is_refused_before_any_code_runs(old, new, cause, cli):
    write("hw.toml", HOMEWORK.replace(old, new))
    assert cause in cli("mark hw.toml class").refusal


def test_nothing_is_overwritten(mark):
    hand_in({"a.py": UCB1})
    assert "already exists" in mark("--feedback class").refusal


@pytest.mark.slow
def test_packages_and_a_notebook_with_a_scratch_cell_are_played(mark):
    cells = [{"cell_type": "code", "source": text} for text in (UCB1, "plot(results,")]
    hand_in(
        {
            "ann/hw/src/agent.py": UCB1.replace("import math", "from src import tools as math"),
            "ann/hw/src/tools.py": "from math import log, sqrt",
            "bo/pack/agent.py": UCB1.replace("import math", "from . import tools as math"),
            "bo/pack/tools.py": "from math import log, sqrt",
            "cy/work.ipynb": json.dumps({"cells": cells}),
        }
    )
    assert [each["points"] for each in mark("--json").json["students"]] == [5.5] * 3


def test_a_tournament_plays_the_class_of_the_last_task(cli):
    ranked = cli(
        f"tournament --runs 2 --json {TRUST} --assignment", EXAMPLE / "assignment.toml", EXAMPLE / "solution.py"
    )
    assert [entry["policy"] for entry in ranked.json["entries"]] == ["Better"]


def test_a_task_may_have_more_machines_than_a_game(mark):
    write("hw.toml", HOMEWORK.replace("arms = 3", "arms = 51").replace("runs = 20", "runs = 2", 1))
    hand_in({"ann.py": UCB1})
    assert mark("--json").json["students"][0]["tasks"][0]["points"] == 4
