"""Homework with a roster: reading it, the private links, and who did not play."""

import csv
from pathlib import Path

import pytest

from bandit_tui.core.errors import BanditError
from bandit_tui.features.classroom.model.admission import RoomOptions, parse_deadline
from bandit_tui.features.classroom.model.roster import Enrolled, read_roster
from benchmarks.hosting import CODE, Host, Student
from tests.features.classroom.hosted import FOLDER, room_for
from tests.games import write

# Imitations of the course sites' exports.
ROSTERS = {
    "plain": "id,name\n17,Zoë Ng\n018,Bo Li\n",
    "Canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (3)\n,,,,,Manual Posting\n    Points Possible,,,,,10\n"
        'Zoë Ng,901,17,zng,A,\nBo Li,902,018,bli,A,7\n"Student, Test",999,,a1b2,A,\n'
    ),
    "Moodle": '"First name","Last name","ID number","Email address"\nZoë,Ng,17,\nBo,Li,018,\n',
    "Blackboard": '"Last Name","First Name","Username","Student ID"\n"Ng","Zoë","17",""\n"Li","Bo","018","5"\n',
    "Brightspace": "OrgDefinedId,Last Name,First Name,End-of-Line Indicator\n#17,Ng,Zoë,#\n#018,Li,Bo,#\n",
    "Excel in Europe": "\ufeffID;Name\r\n17;Zoë Ng\r\n018; Bo  Li \r\n;\r\n",
    "in two sections": "\nstudent_id\tname\tsection\n17\tZoë Ng\tA\n018\tBo Li\tA\n17\tZoë Ng\tB",
}


@pytest.mark.parametrize("site", ROSTERS)
def test_a_course_sites_roster_is_read(site):
    assert read_roster(write("r.csv", ROSTERS[site])) == [Enrolled("17", "Zoë Ng", ""), Enrolled("018", "Bo Li", "")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "lists no student"),
        (b"17,Ann\n18,Bo", "first line must name a column"),
        (b"name\nAnn", "has no ids"),
        (b"id,name\n1,Ann\n,Bo", "line 3: this student has no id"),
        (b"id,name\n1,Ann\n1,Bo", "line 3: two students have the id"),
        (b"id,name\n1,Lee, Ann", "line 2: it has more cells"),
        (b'id,name\n1,"Ann\n2,Bo', "not CSV"),
        ("id,name\n1,Zoë".encode("cp1252"), "CSV UTF-8"),
        ("id,name\n1,Ann".encode("utf-16"), "CSV UTF-8"),
        (b"id\n" + b"\n".join(b"%d" % number for number in range(501)), "501 students, but there are 500 seats"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_roster_is_refused_with_its_cause(content, cause, cli):
    Path("r.csv").write_bytes(content)
    assert cause in cli("host --port 0 --roster r.csv").refusal


def links():
    with (FOLDER / "links.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def key_of(student_id):
    return links()[student_id]["link"].partition("#seat=")[2]


async def test_a_link_leads_to_one_seat_from_any_device_and_standings_list_everyone(cli):
    write("r.csv", "id,name,email\n17,Ann,a@example.org\n18,Ann,b@example.org\n19,=1+1,c@example.org\n")
    with Host(FOLDER, "--roster", "r.csv", "--rounds", "5") as host:
        assert links()["17"]["link"].startswith(f"{host.url}#seat=")
        assert (links()["18"]["email"], links()["19"]["name"]) == ("b@example.org", "'=1+1")
        async with Student(host.url, key_of("17")) as phone, Student(host.url, key_of("17")) as laptop:
            await phone.look()
            await phone.act(phone.move_on(0))
            assert "4 pulls left" in await laptop.look()
            await laptop.play_to_the_end()
        async with Student(host.url, key_of("18")) as namesake:
            assert "5 pulls left" in await namesake.look()
            await namesake.act(namesake.move_on(0))
        for key in ("", key_of("17")[:-1]):
            async with Student(host.url, key) as stranger:
                await stranger.join("Eve", CODE)
                assert "needs your private link" in stranger.words
    rows = list(csv.DictReader(cli("standings class --csv").out.splitlines()))
    assert [(row["game"], row["id"], row["player"], row["played"], row["marks"]) for row in rows] == [
        ("1", "17", "Ann", "5", ""),
        ("1", "18", "Ann", "1", "unfinished"),
        ("1", "19", "'=1+1", "0", "absent"),
    ]
    found = cli("standings class --json").json
    assert (found["absent"], found["rejected"]) == ([{"id": "19", "player": "=1+1", "class_game": 1}], [])
    assert "19 =1+1 – – – absent" in cli("standings class").words


def test_links_stay_when_the_roster_changes(cli):
    ann, bo, cy = (Enrolled(name, name, f"{name}@example.org") for name in ("ann", "bo", "cy"))
    with room_for(room=RoomOptions(roster=[ann, bo])) as room:
        before = room.record.seats
    assert "No one has played this game ann ann bo bo" in cli("standings class").words
    with room_for(room=RoomOptions(roster=[cy, bo])) as room:
        assert (room.record.seats[:2], room.record.seats[2].student_id) == (before, "cy")
    with room_for() as room:  # the roster was forgotten, which must not open the door
        assert "private link" in room.why_no_one_can_join
    for other in ([Enrolled("1", "ann", "")], [bo, Enrolled("1", "ann", ann.email)]):  # a second try for Ann
        with pytest.raises(BanditError, match="not those of the folder's class"):
            room_for(room=RoomOptions(roster=other))


def test_a_deadline_is_a_local_time_or_the_end_of_a_day():
    assert f"{parse_deadline('2030-01-15'):%d %H:%M}" == "15 23:59"
    assert f"{parse_deadline(' 2030-01-15 18:00'):%d %H:%M}" == "15 18:00"
    assert parse_deadline("2030-01-15T18:00+02:00") == parse_deadline("2030-01-15 16:00Z")
