import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from bandit_tui.features.marking.model.marks import RegretComparison
from tests.features.marking.hand_ins import STAYS, TRUST, UCB1, hand_in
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


def test_the_examples_solution_gets_every_point_and_its_template_none(cli):
    shutil.copytree(EXAMPLE, "hw")
    book = cli(f"mark hw/assignment.toml hw/solution.py hw/template.py --seed 1 --json {TRUST}").json
    assert [(each["student"], each["points"]) for each in book["students"]] == [("solution", 10), ("template", 0)]


def test_every_student_has_a_row_points_and_feedback(mark):
    hand_in(
        {
            "ashann_101_9001_ucb.py": UCB1,
            "birchbo_102_9002_ucb.py": UCB1.replace("math.log(self.t)", "math.log(1)"),
            "cedarcy_103_9003_report.pdf": "",
            "dunndi_104_9004_ucb.py": STAYS.format("1 / 0"),
        }
    )
    assert mark("--output marks.csv --feedback back").code == 0
    rows = list(csv.DictReader(Path("marks.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [
        (row["student"], row["id"], *map(float, (row["UCB1"], row["'=Not bad"], row["points"]))) for row in rows
    ] == [
        ("ashann", "101", 4, 1.5, 5.5),
        ("birchbo", "102", 0, 1.5, 1.5),
        ("cedarcy", "103", 0, 0, 0),
        ("dunndi", "104", 0, 0, 0),
    ]
    ann, bo, cy, di = (path.read_text(encoding="utf-8") for path in sorted(Path("back").iterdir()))
    assert "5.5 of 5.5 points" in ann
    assert "clock" in bo
    assert "report.pdf" in cy
    assert "ZeroDivisionError" in di
    assert "987654" not in ann + bo + cy + di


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


def test_the_policy_to_beat_itself_is_too_close_to_call(cli):
    write("hw.toml", '[[tasks]]\nname = "A"\npoints = 1\nregret_below = "ucb:alpha=4"\nruns = 20')
    write("mine.py", UCB1)
    (student,) = cli(f"mark hw.toml mine.py --seed 1 --json {TRUST}").json["students"]
    assert (student["points"], "too close to call" in student["tasks"][0]["reason"]) == (0, True)


def test_a_sure_but_tiny_lead_over_a_policy_is_too_close_to_call():
    bar = np.array([100.0, 200.0])
    assert [RegretComparison.of(bar - lead, bar).is_below for lead in (2.9, 3.1)] == [False, True]


@pytest.mark.parametrize(("bar", "below", "close"), [(13.1, True, False), (12.9, False, True), (6.9, False, False)])
def test_a_bar_must_be_three_standard_errors_away(bar, below, close):
    found = RegretComparison.of(np.array([9.0, 11.0]), bar)
    assert (found.margin, found.is_below, found.is_too_close) == (pytest.approx(3), below, close)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("plays_like", "play_like", "unknown field `play_like`"),
        ('"uniform"', '"unifrom"', "uniform"),
        ('"uniform"', '"uniform"\nplays_like = "ucb"', "either plays_like or regret_below"),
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
