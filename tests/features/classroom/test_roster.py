"""Homework with a roster: reading it, the private links, and who did not play."""

import csv
import shutil
from pathlib import Path

import pytest

from bandit_tui.core.errors import BanditError
from bandit_tui.features.classroom.model.admission import RoomOptions, parse_deadline
from bandit_tui.features.classroom.model.roster import Enrolled, read_roster
from benchmarks.hosting import CODE, Host, Student
from tests.features.classroom.hosted import FOLDER, room_for
from tests.games import FIXTURES, write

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
    "Moodle in German": "Vorname,Nachname,ID-Nummer,Institution,E-Mail-Adresse\nZoë,Ng,17,,\nBo,Li,018,,\n",
    "its worksheet": '\ufeffID,"Vollständiger Name",Status\n17,"Zoë Ng",abgegeben\n018,"Bo Li",\n',
    "a German list": "Name;Vorname;Matrikelnummer\nNg;Zoë;17\nLi;Bo;018\n",
    "Moodle in French": 'Prénom,"Nom de famille","Numéro d’identification"\nZoë,Ng,17\nBo,Li,018\n',
    "an older one": 'Prénom,Nom,"Numéro d\'identification"\nZoë,Ng,17\nBo,Li,018\n',
    "its French worksheet": 'Identifiant,"Nom complet",Statut\n17,"Zoë Ng",\n018,"Bo Li",\n',
    "Excel's first line": "\ufeffsep=;\r\nid;name;a, b, c, d\r\n17;Zoë Ng;\r\n018;Bo Li;\r\n",
    "Excel on an old Mac": "id,name\r17,Zoë Ng\r018,Bo Li\r",
    "with a tutor": "id,name,tutor\n17,Zoë Ng,t@example.org\n018,Bo Li,t@example.org\n",
    "a first name and a name": "id,First name,Name\n17,Zoë,Ng\n018,Bo,Li\n",
    "in two sections": "\nstudent_id\tname\tsection\n17\tZoë Ng\tA\n018\tBo Li\tA\n17\tZoë Ng\tB",
}


@pytest.mark.parametrize("site", ROSTERS)
def test_a_course_sites_roster_is_read(site):
    assert read_roster(write("r.csv", ROSTERS[site])) == [Enrolled("17", "Zoë Ng", ""), Enrolled("018", "Bo Li", "")]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_blackboards_utf_16_is_read(encoding):
    text = '\ufeff"Last Name"\t"First Name"\t"Username"\t"Student ID"\r\n"Ng"\t"Zoë"\t"zn1"\t"17"\r\n'
    Path("gc.xls").write_bytes(text.encode(encoding))
    assert read_roster(Path("gc.xls")) == [Enrolled("17", "Zoë Ng", "")]


@pytest.mark.parametrize(
    "text",
    [
        "Student,ID,SIS Login ID\nAnn,1,a@example.org\nBo,2,b@example.org\nCy,3,cy\n",
        "name,login,Correo\nAnn,a@example.org,a@example.org\nBo,b@example.org,b@example.org\nCy,cy,-\n",
        "name,login,Adresse de courriel\nAnn,1@example.org,a@example.org\nBo,2@example.org,b@example.org\nCy,3,n/a\n",
        "id,name,email\n1,Ann,\n1,Ann,a@example.org\n2,Bo,b@example.org\n2,Bo,\n3,Cy,\n",
        "id,name,email,contact\n1,Ann,, a@example.org\n2,Bo,,b@example.org\n3,Cy,,\n",
    ],
)
def test_emails_are_found_by_what_they_look_like(text):
    assert [student.email for student in read_roster(write("r.csv", text))] == ["a@example.org", "b@example.org", ""]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "lists no student"),
        (b"id,name\n", "lists no student"),
        (b"17,Ann\n18,Bo", "Its first row has the headings '17', 'Ann'"),
        (b"name,Nr\nAnn,1", "headings 'name', 'Nr'. Rename the column of ids to 'id'"),
        (b"ID,Nombre\n1,Ann", "headings 'ID', 'Nombre'. Rename the column of names to 'name'"),
        (b"id,student\n1,7001", "no names were found"),
        (b"Student,Email\ns1234567,a@example.org", "no names were found"),
        (b"id,name\n" + b"".join(b"%d,A %d\n" % (n, n) for n in range(501)), "it lists more than 500 students"),
        (b"id,first name,apellido\n1,Ann,Lee", "no names were found"),
        (b"id,name\n1,Ann\n2,", "line 3: this student has no name"),
        (b"id,name,Name\n1,Ann,Lee", "several columns are headed 'name'"),
        (b"id,name,own,parent\n1,Ann,a@example.org,p@example.org", "'own' (column 3) and 'parent' (column 4). Rename"),
        (b"sep=;\nid;name\n1;Ann\n;Bo", "line 4: this student has no id"),
        (b"id,name\n1,Ann\n,Bo", "line 3: this student has no id"),
        (b"id,name\n1,Ann\n1,Bo", "line 3: two students have the id"),
        (b"id,name\n1,Lee, Ann", "line 2: it has more cells"),
        (b'id,name\n1,"Ann\n2,Bo', "not CSV"),
        ("id,name\n1,Zoë".encode("cp1252"), "CSV UTF-8"),
        ("id,name\n1,Ann".encode("utf-16-le"), "CSV UTF-8"),  # which has no byte-order mark
        (b"id,name\n" + b"".join(b"%d,A\n" % number for number in range(501)), "501 students, but there are 500 seats"),
        (b"id,name\n" + b"1,A\n" * 6_000 + b'"a broken row that is never reached', "5,000 rows, but a host has 500"),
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


@pytest.mark.slow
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
        for key, cause in (("", "needs your private link"), (key_of("17")[:-1], "was cut short")):
            async with Student(host.url, key) as stranger:
                await stranger.join("Eve", CODE)
                assert cause in stranger.words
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


def host_once(text):
    """Start a host on this roster, and return what it says."""
    with Host(FOLDER, "--roster", str(write("r.csv", text)), "--rounds", "5") as host:
        return host.stop()


def people():
    return [(row["id"], row["name"], row["email"], key_of(row["id"])) for row in links().values()]


@pytest.mark.slow
def test_a_corrected_roster_changes_names_and_emails_but_no_link():
    assert "No email" not in host_once("id,name,email\n1,Ann Lee,ann@exmaple.org\n2,Bob,bob@example.org\n")
    corrected = [("1", "Ann Li", "ann@example.org", key_of("1")), ("2", "Bob", "bob@example.org", key_of("2"))]
    assert "Ann Lee is now Ann Li." in host_once("id,name,email\n1,Ann Li,ann@example.org\n2,Bob,bob@example.org\n")
    assert people() == corrected
    assert "No email was found for: Cy." in host_once("id,name\n1,Ann Li\n2,Bob\n3,Cy\n")
    assert people()[:2] == corrected


def test_a_roster_without_emails_is_said_to_have_none():
    assert "No email was found in the roster" in host_once("id,name\n1,Ann\n")


@pytest.mark.slow
def test_a_folder_keeps_its_column_of_ids():
    canvas = "Student,ID,SIS User ID,Section\nAnn,11,13,A\nBo,12,14,A\n"
    host_once(canvas)
    before = people()
    host_once(canvas + "Guest,13,,A\n")
    with_the_guest = people()
    assert with_the_guest == [*before, ("id 13", "Guest", "", key_of("id 13"))]
    host_once(canvas + "Guest,13,15,A\n")
    assert people() == with_the_guest


@pytest.mark.parametrize(
    "names",
    [("Ann", "Bo", "Di", "Cy"), ("Ann", "Cy"), ("Eve", "Flo", "Gus"), ("Ann", "Flo", "Gus"), ("Ann", "Bo", "Di")],
    ids=["one is put in", "one is taken out", "another class", "another class with a namesake", "one is replaced"],
)
def test_seats_are_not_given_to_other_people(names):
    def numbered(names):
        return RoomOptions(roster=[Enrolled(str(number), name, "") for number, name in enumerate(names)])

    with room_for(room=numbered(["Ann", "Bo", "Cy"])):
        pass
    with pytest.raises(BanditError, match="not those of the folder's class"):
        room_for(room=numbered(names))


@pytest.mark.slow
def test_surnames_can_be_added_to_a_whole_class():
    host_once("id,name\n1,Ann\n2,Bob\n")
    host_once("id,name\n1,Ann Lee\n2,Bob Kim\n")
    assert [name for _, name, _, _ in people()] == ["Ann Lee", "Bob Kim"]


@pytest.mark.slow
def test_a_mended_email_that_was_the_id_gives_no_second_seat(cli):
    host_once("name,email\nAnn,a@exmaple.org\nBo,b@example.org\n")
    write("mended.csv", "name,email\nAnn,a@example.org\nBo,b@example.org\n")
    refusal = cli(f"host --port 0 --rounds 5 --folder {FOLDER} --roster mended.csv").refusal
    assert "Ann has the id 'a@exmaple.org'" in refusal
    host_once("id,name,email\na@exmaple.org,Ann,a@example.org\nb@example.org,Bo,b@example.org\n")
    assert [email for _, _, email, _ in people()] == ["a@example.org", "b@example.org"]


def test_a_class_that_has_ids_for_names_gets_its_names():
    with room_for(room=RoomOptions(roster=[Enrolled("501", "501", "")])):
        pass
    with room_for(room=RoomOptions(roster=[Enrolled("501", "Jörg", "j@example.org")])) as room:
        assert [(seat.name, seat.email) for seat in room.record.seats] == [("Jörg", "j@example.org")]


def test_a_stored_class_takes_a_corrected_roster():
    shutil.copytree(FIXTURES / "release-2.0" / "class", FOLDER)
    with Host(FOLDER, "--roster", str(write("r.csv", "student id,id,name\n8,1,Ana\n9,2,Bo Li\n"))):
        assert people() == [
            ("1", "Ana", "a@example.org", "kGOgk6SuiOR7Mv4ufPn4pw"),
            ("2", "Bo Li", "", "of7sypNUyevAKi2X7etQmg"),
        ]


def test_a_deadline_is_a_local_time_or_the_end_of_a_day():
    assert f"{parse_deadline('2030-01-15'):%d %H:%M}" == "15 23:59"
    assert f"{parse_deadline(' 2030-01-15 18:00'):%d %H:%M}" == "15 18:00"
    assert parse_deadline("2030-01-15T18:00+02:00") == parse_deadline("2030-01-15 16:00Z")
