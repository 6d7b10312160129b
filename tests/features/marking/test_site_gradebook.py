"""`--gradebook` fills in Canvas's gradebook and Moodle's grading worksheet, as their importers read them."""

from pathlib import Path

import pytest

from tests.features.marking.hand_ins import STAYS, TRUST, UCB1, hand_in
from tests.games import write

HOMEWORK = 'title = "HW 2"\n[[tasks]]\nname = "A"\npoints = 7.5\nplays_like = "ucb:alpha=4"\nruns = 2'
CANVAS = """\ufeffStudent;ID;SIS Login ID;Section;HW 1 (11);HW 2 (12);Assignments Current Score (2026)
;;;;;Manual Posting;
    Points Possible;;;;10,00;7,50;(read only)
Sample, Zoë;41;zs;A;9,00;2,00;90
Tester, Bo;42;bt;A;8,00;;80
Unsure, Cy;43;cu;A;;3,00;
Excused, Di;44;de;A;;EX;
Absent, Ed;45;ea;A;;;
"""
MOODLE = """\ufeffIdentifiant,Nom complet,Numéro,Statut,Note,Note maximale,Modifiable,Modification,Commentaires
Participant501,Jörg O'Neil,7001,Remis,,"10,00",Oui,-,"Vu,
merci"
Participant502,Änne Muster,7002,Remis,"4,00","10,00",Oui,-,
"""
FROM_MOODLE = {"Jörg ONeil_501_assignsubmission_file/a.py": UCB1, "Team 1_502_assignsubmission_file/a.py": UCB1}


@pytest.fixture
def fill(cli):
    def filled(export, files, options="--output out.csv"):
        write("hw.toml", HOMEWORK)
        write("export.csv", export)
        hand_in(files)
        return cli(f"mark hw.toml class --gradebook export.csv {options} {TRUST}")

    return filled


@pytest.mark.slow
def test_canvas_gets_only_this_assignments_column_and_keeps_what_is_not_decided(fill):
    code = {"samplezoe_41": UCB1, "testerbo_LATE_42": STAYS.format(0), "unsurecy_43": "", "di_44": UCB1, "flo_9": UCB1}
    said = fill(CANVAS, {f"{name}_900_a.py": text for name, text in code.items()}).err
    assert Path("out.csv").read_text(encoding="utf-8").splitlines() == [
        "Student,ID,SIS Login ID,Section,HW 2 (12)",
        ",,,,Manual Posting",
        '    Points Possible,,,,"7,50"',
        '"Sample, Zoë",41,zs,A,7.5',
        '"Tester, Bo",42,bt,A,0',
        '"Unsure, Cy",43,cu,A,"3,00"',
        '"Excused, Di",44,de,A,EX',
        '"Absent, Ed",45,ea,A,',
    ]
    for remark in ("in the export: flo (7.5).", "excused: di.", "replace 1 earlier mark: samplezoe.", "unsurecy"):
        assert remark in said
    assert "scaled" not in said


def test_moodle_in_any_language_and_a_groups_number_is_not_taken_for_a_students(fill):
    said = fill(MOODLE, FROM_MOODLE).err
    assert Path("out.csv").read_text(encoding="utf-8") == MOODLE.replace("Remis,,", "Remis,7.5,")
    assert "in the export: Team 1 (7.5)." in said
    assert "out of 7.5, but Moodle has this assignment out of 10" in said


def test_moodles_blind_marking(fill):
    fill("Identifier,Status,Grade\nParticipant 7,Submitted,\n", {"Participant_7_assignsubmission_file_/a.py": UCB1})
    assert Path("out.csv").read_text(encoding="utf-8-sig").endswith("Participant 7,Submitted,7.5\n")


@pytest.mark.parametrize(
    ("export", "cause"),
    [
        (CANVAS.replace("HW 2", "Essay"), "It has HW 1 (11), Essay (12)"),
        (CANVAS.replace(";41;", ";501;"), "nobody who handed in has a row"),
        (MOODLE.replace('"10,00"', "Oui"), "column of grades cannot be told"),
        ('Identifier,Grade,Scale\nParticipant 501,,"Poor\nGood"\n', "graded on a scale"),
        ("First name,Last name,Course total\nJörg,Beispiel,-\n", "neither Canvas's gradebook"),
        ("", "neither Canvas's gradebook"),
    ],
    ids=range(6),
)
def test_an_export_that_does_not_fit_is_refused_before_any_code_runs(export, cause, fill):
    assert cause in fill(export, FROM_MOODLE).refusal
    assert not Path("out.csv").exists()


def test_the_export_itself_is_never_changed(fill):
    assert "give --output" in fill(MOODLE, FROM_MOODLE, options="").refusal
