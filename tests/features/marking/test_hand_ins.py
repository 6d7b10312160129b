import io
import json
import sys
import zipfile
from pathlib import Path

import pytest

from bandit_tui.core.errors import BanditError
from bandit_tui.core.user_code.user_policy import USUAL_INTERFACE, Interface
from bandit_tui.features.marking.marker import entries_of
from bandit_tui.features.marking.model import hand_ins
from bandit_tui.features.marking.model.hand_ins import find_submissions
from bandit_tui.storage import hand_ins as stored_hand_ins
from bandit_tui.storage.assignments import Assignment, Task
from bandit_tui.storage.hand_ins import read_site_name

POLICY = "class Stays:\n    def select(self): return 0\n    def update(self, arm, loss): pass\n"
OTHER = POLICY.replace("Stays", "Other")
NEWER = POLICY + "# newer\n"
NOTEBOOK = json.dumps({"nbformat": 4, "metadata": {}, "cells": [{"cell_type": "code", "source": [POLICY]}]})


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def write(files, folder="class"):
    for name, text in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            path.mkdir()
        else:
            path.write_bytes(text if isinstance(text, bytes) else text.encode())


def find(*paths, given=(), interface=USUAL_INTERFACE, classes=()):
    Path("scratch").mkdir(exist_ok=True)
    tasks = tuple(Task(name, 1, name, None, 2, (), None, 1.0) for name in classes)
    assignment = Assignment("", tuple(map(Path, given)), interface, tasks)
    return find_submissions([Path(path) for path in paths], Path("scratch"), assignment)


@pytest.fixture(params=["folder", "zip"])
def found_in(request):
    def found(files, **options):
        if request.param == "zip":
            Path("class.zip").write_bytes(zipped(files))
            return find("class.zip", **options)
        write(files)
        return find("class", **options)

    return found


def choice(submission, class_name=None):
    try:
        return " or ".join(entry.file for entry in entries_of(submission, Assignment(), class_name))
    except BanditError as error:
        return str(error)


def choices(found):
    rows = {each.student: choice(each) for each in found.submissions}
    assert len(rows) == len(found.submissions)
    return rows


def files_of(found):
    return {each.student: sorted(each.files) for each in found.submissions}


def names(paths):
    return [Path(path).name for path in paths]


def test_each_subfolder_is_one_student(found_in):
    found = found_in(
        {
            "ann/utils.py": "BEST = 0",
            "ann/agent.py": "from utils import BEST\n" + POLICY,
            "ann/main.py": "import agent\npolicy = agent.Stays(5)",
            "bo/hw/base.py": POLICY,
            "bo/hw/mine.py": "import base\nclass Mine(base.Stays): pass",
            "cy/a.py": POLICY,
            "cy/b.py": OTHER,
            "di/report.pdf": "",
            "ed/": "",
            "flo/.DS_Store": "",
            "__MACOSX/ann/agent.py": "",
        }
    )
    assert choices(found) == {
        "ann": "agent.py",
        "bo": "hw/mine.py",
        "cy": "a.py or b.py",
        "di": "there is no .py file or notebook, only report.pdf",
        "ed": "no files of the student's own were handed in",
        "flo": "no files of the student's own were handed in",
    }
    ann = found.submissions[0]
    assert Path(ann.shown_as).parts in (("class", "ann"), ("class.zip", "ann"))
    assert Path(ann.shown_files["utils.py"]) == Path(ann.shown_as, "utils.py")
    assert ann.files["utils.py"].read_bytes() == b"BEST = 0"


def test_no_failure_hides_behind_another_file(found_in):
    found = found_in(
        {
            "index.html": "",
            "Lab 3/ucb.py": POLICY,
            "Lab 3/Bo_17_assignsubmission_file_/ucb.py": POLICY,
            "Lab 3/Bo_17_assignsubmission_file_/main.py": "import ucb",
            "Lab 3/cy/starter.py": POLICY,
            "Lab 3/cy/mine.py": "class Mine(:",
        }
    )
    assert choices(found) == {"Bo": "ucb.py", "cy": "mine.py or starter.py", "ucb": "ucb.py"}
    assert names(found.ignored) == ["index.html"]


def test_moodle(found_in):
    found = found_in(
        {
            "Zoë Lee_11_assignsubmission_file/policy.py": POLICY,
            "Zoë Lee_11_assignsubmission_onlinetext/onlinetext.html": "",
            "Bo Li_12_assignsubmission_file_my_policy.py": POLICY,
            "Bo Li_12_assignsubmission_file_helpers.py": "",
            "Bo Li_13_assignsubmission_file_/hw.zip": zipped({"hw/policy.py": POLICY}),
        }
    )
    assert [(each.student, each.id, sorted(each.files)) for each in found.submissions] == [
        ("Bo Li", "12", ["helpers.py", "my_policy.py"]),
        ("Bo Li", "13", ["hw/policy.py"]),
        ("Zoë Lee", "11", ["onlinetext.html", "policy.py"]),
    ]


def test_canvas(found_in):
    found = found_in(
        {
            "ann_1_99_policy.py": POLICY,
            "ann_1_100_policy-1.py": NEWER,
            "bo_LATE_2_92_policy.py": "import helpers\n" + POLICY,
            "bo_LATE_2_93_helpers-2.py": "",
            "bo_LATE_2_94_means-1.csv": "",
            "cy_3_95_task-1.py": POLICY,
            "cy_3_96_task-2.py": OTHER,
            "di_4_text.html": "",
            "ed_5_97_ucb.py": "from ann_1_99_policy import Stays as policy",
            "ed_5_98_..": "",
        }
    )
    assert files_of(found) == {
        "ann": ["policy-1.py", "policy.py"],
        "bo": ["helpers-2.py", "helpers.py", "means-1.csv", "means.csv", "policy.py"],
        "cy": ["task-1.py", "task-2.py", "task.py"],
        "di": ["text.html"],
        "ed": ["ucb.py"],
    }
    ann, bo, cy, *_ = found.submissions
    assert (ann.files["policy.py"].read_bytes().decode(), ann.id, Path(ann.shown_as).name) == (NEWER, "1", "ann_1")
    assert (choice(ann), choice(cy, "Stays"), choice(cy, "Other")) == ("policy.py", "task-1.py", "task-2.py")
    assert ann.notes == ("policy-1.py is taken for the latest upload of policy.py",)
    assert bo.notes[0] == "Canvas marked it as late"


def test_blackboard(found_in):
    first, second = "Lab_a_lee_attempt_2026-10-01-09-00-00", "Lab_a_lee_attempt_2026-10-02-08-00-00"
    receipt = f"Name: Ann Lee (a_lee)\n\nFiles:\n\tOriginal filename: é.py\n\tFilename: {second}_c3a9.py\n"
    found = found_in(
        {
            f"{first}.txt": "Name: Ann Lee (a_lee)",
            f"{first}_old.py": POLICY,
            f"{second}.txt": receipt,
            f"{second}_c3a9.py": POLICY,
            "Lab_s2_attempt_2026-10-01-09-30-00.txt": "Name: Bo",
            "Lab_s2_attempt_2026-10-01-09-30-00_policy.tar.gz": "",
            "Lab_s3_attempt_2026-10-01-09-30-00_policy.txt": POLICY,
            "Lab_s4_attempt_2026-10-01-09-30-00.txt": "Name: Di\x1b",
        }
    )
    assert choices(found) == {
        "Ann Lee": "é.py",
        "Bo": "policy.tar.gz is an archive that cannot be opened; hand in a .zip, or the files themselves",
        "s3": "the code is in policy.txt, but a Python file's name must end in .py, and a notebook's in .ipynb",
        "Di�": "no files of the student's own were handed in",
    }
    assert [each.id for each in found.submissions] == ["a_lee", "s2", "s3", "s4"]
    assert found.submissions[0].notes == ("of 2 attempts, the latest counts (2026-10-02-08-00-00)",)


def test_brightspace(found_in):
    found = found_in(
        {
            "11-678 - Ann Lee-Ng - Sep 30, 2026 1159 PM/old.py": POLICY,
            "11-678 - Ann Lee-Ng - Oct 1, 2026 1205 AM/old.py": POLICY,
            "11-678 - Ann Lee-Ng - Oct 1, 2026 900 AM/new.py": POLICY,
            "12-678 - Bo Li - Oct 1, 2026 1100 AM - a - b.py": POLICY,
            "12-678 - Bo Li - Oct 1, 2026 100 PM - report.pdf": "",
            "index.html": "",
        }
    )
    assert files_of(found) == {"Ann Lee-Ng": ["new.py"], "Bo Li": ["a - b.py"]}
    assert [(each.id, *each.notes) for each in found.submissions] == [
        ("11", "of 3 attempts, the latest counts (Oct 1, 2026 900 AM)"),
        ("12", "of 2 attempts, the latest with code counts (Oct 1, 2026 1100 AM)"),
    ]
    assert names(found.ignored) == ["index.html"]


@pytest.mark.parametrize(
    ("date", "order"),
    [
        ("2 October, 2026 1405", (2026, 10, 2, 14, 5)),
        ("2026-10-02 9_05", (2026, 10, 2, 9, 5)),
        ("2 okt 2026 900", ()),
        ("2 marraskuuta 2026 900", ()),
    ],
)
def test_brightspace_dates(date, order):
    name = read_site_name(f"1-2 - Ann - {date} - a.py")
    assert (name.student, name.order, name.original) == ("Ann", order, "a.py")


def test_downloads_side_by_side_give_each_student_once(found_in):
    found = found_in({"mon/ann_1_5_a.py": POLICY, "tue/ann_LATE_1_9_a-1.py": NEWER, "tue/bo_2_6_a.py": POLICY})
    assert choices(found) == {"ann": "a-1.py", "bo": "a.py"}


def test_a_bad_zip_is_only_its_own_students_problem(found_in):
    locked = bytearray(zipped({"a.py": POLICY}))
    locked[locked.index(b"PK\1\2") + 8] |= 1
    deep = zipped({"a.py": POLICY})
    for _ in range(3):
        deep = zipped({"z.zip": deep})
    files = {"ann.zip": zipped({"in.zip": zipped({"a.py": POLICY})}), "bo.zip": "PK", "cy.zip": bytes(locked)}
    assert choices(found_in(files | {"di.zip": deep})) == {
        "ann": "a.py",
        "bo": "bo.zip cannot be read: this is not a whole zip; download it again",
        "cy": "a.py cannot be read: it is locked with a password; unpack the zip first",
        "di": "z.zip cannot be read: zips are opened only 3 deep",
    }


def test_libraries_are_left_out(found_in):
    clutter = ["env/pyvenv.cfg", "env/bin/a.py", "c/conda-meta/x", "c/a.py", "site-packages/a.py", "node_modules/a.py"]
    files = {f"ann/{name}": OTHER for name in [*clutter, ".ipynb_checkpoints/a.py"]} | {"ann/a.py": POLICY}
    files |= {"bo/pyvenv.cfg": "", "bo/bin/b.py": OTHER, "bo/a.py": POLICY, "cy/v/pyvenv.cfg": "", "v/pyvenv.cfg": ""}
    assert files_of(found_in(files)) == {"ann": ["a.py"], "bo": ["a.py"], "cy": []}


@pytest.mark.skipif(sys.platform == "win32", reason="links")
def test_links_are_not_followed():
    write({"ann/a.py": POLICY, "bo/": "", "cy.py": "open('up/ann/a.csv')\n" + POLICY, "ann/a.csv": ""})
    Path("class/bo/a.py").symlink_to("../ann/a.py")
    Path("class/ann/up").symlink_to("..")
    ann, bo, _ = find("class").submissions
    assert (sorted(ann.files), *ann.doubts) == (
        ["a.csv", "a.py"],
        "Left out: up (it is a link, and links are not followed).",
    )
    assert bo.problem == "a.py cannot be read: it is a link, and links are not followed"
    Path("class/up").symlink_to(".")
    assert files_of(find("class/cy.py")) == {"cy": ["cy.py"]}


def test_limits(monkeypatch):
    monkeypatch.setattr(stored_hand_ins, "MOST_FILES_OF_A_STUDENT", 3)
    monkeypatch.setattr(stored_hand_ins, "MOST_MB_OF_A_STUDENT", 1)
    monkeypatch.setattr(stored_hand_ins, "MAX_ZIP_ENTRIES", 3)
    two = zipped({"a.py": POLICY, "b.csv": ""})
    write({f"ann/{number}.py": POLICY for number in range(4)})
    write({"bo.zip": zipped({"a.py": "#" * 2_000_000}), "cy.zip": two, "di.zip": two})
    rows = choices(find("class"))
    assert "all the zips together may unpack to at most 3 files" in rows.pop("di")
    assert rows == {
        "ann": "a hand-in may hold at most 3 files",
        "bo": "bo.zip cannot be read: a hand-in may hold at most 1 MB",
        "cy": "a.py",
    }
    monkeypatch.setattr(hand_ins, "MOST_SUBMISSIONS", 3)
    with pytest.raises(BanditError, match="at most 3 students"):
        find("class")


def test_helpers_are_shared_and_classmates_are_not(found_in):
    found = found_in(
        {
            "ann.py": "import tools, random\nopen('data/means.csv')\n" + POLICY,
            "ann.pdf": "",
            "bo.py": "from ann import Stays as policy\nimport cy\nopen('ann.py'), open('di.txt')",
            "cy.py": "class Broken(:",
            "di.txt": POLICY,
            "ed/a.py": "import more, scoring\n" + POLICY,
            "flo/a.py": "import tools\n" + POLICY,
            "flo/tools.py": "",
            "random.py": "",
            "tools.py": "import more",
            "more.py": "",
            "scoring.py": "",
            "data/means.csv": "",
            "README.md": "",
        },
        given=["course/scoring.py"],
    )
    assert files_of(found) == {
        "ann": ["ann.pdf", "ann.py", "data/means.csv", "more.py", "tools.py"],
        "bo": ["bo.py"],
        "cy": ["cy.py"],
        "di": ["di.txt"],
        "ed": ["a.py", "more.py"],
        "flo": ["a.py", "tools.py"],
        "random": ["random.py"],
    }
    assert (names(found.shared), names(found.ignored)) == (["data", "more.py", "tools.py"], ["README.md"])


def test_one_students_folder_is_one_row(found_in):
    files = {"policy.py": "import base\n" + POLICY, "base.py": OTHER, "run.py": "import policy", "report.pdf": ""}
    files |= {"data/run_1_2_a.csv": ""}
    found = found_in(files)
    assert (choices(found), files_of(found)) == ({"class": "policy.py or base.py"}, {"class": sorted(files)})
    assert found.submissions[0].notes[0].endswith("is taken for one student's work")


def test_a_class_with_one_policy_keeps_its_other_students(found_in):
    assert list(choices(found_in({"ann.py": POLICY, "bo.pdf": "", "cy.py": ""}))) == ["ann", "bo", "cy"]


def test_a_single_file_takes_what_it_uses():
    write({"mine.py": "import base, lib.x\nopen('d/a.csv'), '../out.csv', 'other.py'\n" + OTHER, "other.py": POLICY})
    write({"base.py": "import deep\n" + POLICY, "deep.py": "", "lib/x.py": "", "d/a.csv": "", "d/b.csv": ""})
    write({"out.csv": ""}, ".")
    found = find("class/mine.py", "class/../class/mine.py")
    assert files_of(found) == {"mine": ["base.py", "d/a.csv", "deep.py", "lib/x.py", "mine.py"]}
    assert choices(found) == {"mine": "mine.py"}
    found = find("class/mine.py", "class/base.py", "class/deep.py")
    assert files_of(found) == {"base": ["base.py", "deep.py"], "mine": ["d/a.csv", "lib/x.py", "mine.py"]}


@pytest.mark.parametrize(
    ("files", "class_name", "chosen"),
    [
        ({"a.ipynb": NOTEBOOK, "b.py": "x = 1"}, None, "a.ipynb"),
        ({"a.ipynb": NOTEBOOK, "a.py": NEWER}, None, "a.ipynb or a.py"),
        ({"a.py": POLICY, "old/a.py": POLICY}, None, "a.py"),
        ({"a.py": POLICY, "test_a.py": "import a\n" + OTHER}, None, "a.py"),
        ({"a.py": POLICY, "b.py": OTHER + "policy = Other"}, None, "b.py"),
        ({"a.py": POLICY, "notes.py": "to do: more"}, None, "a.py"),
        ({"a.py": "import b", "b.py": "def policy(seen): pass"}, None, "b.py"),
        ({"a.py": POLICY, "b.py": OTHER}, "Other", "b.py"),
        ({"a.py": POLICY, "b.py": "class Other(:"}, "Other", "b.py"),
        ({"a.py": POLICY}, "UCB", "a.py"),
        ({"a.py": POLICY, "b.py": NEWER}, "Stays", "a.py or b.py"),
        ({"policy.py": POLICY, "final.py": NEWER}, "Stays", "policy.py or final.py"),
    ],
)
def test_the_file_to_run(files, class_name, chosen):
    write({f"ann/{name}": text for name, text in files.items()} | {"bo.pdf": ""})
    assert choice(find("class").submissions[0], class_name) == chosen


def test_a_courses_own_names_and_files():
    interface = Interface(select="give_pull")
    write({"ann/a.py": POLICY, "ann/b.py": OTHER.replace("select", "give_pull"), "ann/kit.py": "", "bo.pdf": ""})
    ann = find("class", given=["kit.py"], interface=interface).submissions[0]
    assert (choice(ann), sorted(ann.files)) == ("b.py", ["a.py", "b.py"])


@pytest.mark.parametrize(("path", "cause"), [("missing", "no such file"), ("class/a.zip", "not a whole zip")])
def test_a_path_that_cannot_be_read_is_refused(path, cause):
    write({"a.zip": "PK"})
    with pytest.raises(BanditError, match=cause):
        find(path)


def test_a_single_file_from_a_site_cannot_import_a_classmate():
    write({"ann_1_5_a.py": POLICY, "bo_2_6_b.py": "from ann_1_5_a import Stays as policy"})
    assert files_of(find("class/bo_2_6_b.py")) == {"bo": ["b.py"]}


@pytest.mark.parametrize("name", ["i̇nceali", "शर्माप्रिया", "ใจดีสมศักดิ์", "3musketeers", "team_a", "王明"])
def test_canvas_names_in_any_script(name, found_in):
    found = found_in({f"{name}_1041_9002_2024_policy.py": POLICY, f"{name}_1041_9003_helper.py": "", "bo_2_6_a.py": ""})
    assert files_of(found) == {name: ["2024_policy.py", "helper.py"], "bo": ["a.py"]}


@pytest.mark.parametrize(("word", "label"), [("poging", "Naam: "), ("尝试", "姓名：")])
def test_blackboard_in_any_language(word, label, found_in):
    old, new = (f"Lab 1_alee_{word}_2026-10-0{day}-09-00-00" for day in (1, 2))
    receipt = f"{label}Ann Lee (alee)\n\t{label}é.py\n\t{label}{new}_c3a9.py"
    found = found_in({f"{old}_a.py": POLICY, f"{new}.txt": receipt, f"{new}_c3a9.py": POLICY, f"{new}_b.py": ""})
    assert files_of(found) == {"Ann Lee": ["b.py", "é.py"]}


@pytest.mark.parametrize(("later", "counts"), [({"a.pdf": ""}, "old.py"), ({"new.py": POLICY}, "new.py")])
def test_a_later_zip_counts_only_if_it_holds_code(later, counts, found_in):
    files = {"1-2 - Ann - Oct 1, 2026 900 AM/old.py": POLICY, "1-2 - Ann - Oct 2, 2026 900 AM/a.zip": zipped(later)}
    assert choices(found_in(files)) == {"Ann": counts}


@pytest.mark.parametrize(
    "files",
    [
        ["ann_ucb.py", "ann_thompson.py", "bo_ucb.py", "bo_thompson.py"],
        ["Ann Lee - policy.py", "Ann Lee - helper.py", "Bo - policy.py", "Bo - helper.py", "Cy - policy.py"],
        ["ml_hw_ann_2026-10-01-09-00-00_a.py", "ml_hw_bo_2026-10-01-09-00-01_a.py"],
        ["hw_2_1001_policy.py", "hw_2_1002_policy.py"],
    ],
)
def test_a_download_that_cannot_be_divided_is_refused(files, found_in):
    with pytest.raises(BanditError, match="cannot be told which of these files belong to one student"):
        found_in(dict.fromkeys(files, POLICY))


def test_students_who_share_parts_of_their_names_are_still_told_apart(found_in):
    students = ["wang_li", "wang_wei", "zhang_li", "zhang_wei", *(f"student{number}_hw" for number in range(20))]
    assert sorted(choices(found_in({f"{name}.py": POLICY for name in students}))) == sorted(students)


@pytest.mark.parametrize(
    "files",
    [
        {"main.py": "from agents.mine import Stays", "agents/base.py": "", "agents/mine.py": POLICY},
        {"src/mine.py": POLICY, "tests/test_mine.py": OTHER, "report.pdf": ""},
        {"policy.py": NEWER, "template.py": POLICY, "handout.md": ""},
        {"first.py": POLICY, "second.py": OTHER},
    ],
)
def test_a_students_own_folder_is_read_as_it_is_in_a_download(files):
    write(files, "own")
    write(files, "class/Ann_1_assignsubmission_file")
    (own,), (handed_in,) = (find(path, classes=["Stays", "Other", "Undone"]).submissions for path in ("own", "class"))
    assert (own.files.keys(), choice(own, "Stays")) == (handed_in.files.keys(), choice(handed_in, "Stays"))


def test_a_date_in_a_students_own_file_name_is_not_taken_for_blackboards(found_in):
    log = "ucb_regret_log_2026-10-01-09-00-00.txt"
    files = {"ann/policy.py": POLICY, f"ann/{log}": "", "bo_1043_9002_ucb_final_2026-10-01-09-00-00_v2.py": POLICY}
    assert sorted(choices(found_in(files))) == ["ann", "bo"]
