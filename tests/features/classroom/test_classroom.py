import csv
import io
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from bandit_tui.storage import archive
from tests.games import FIXTURES, OPENING, edit, store, store_class, write
from tests.zips import change_bytes, zip_of


def ranking(game):
    return [(player["rank"], player["player"]) for player in game["players"]]


def csv_rows(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize(
    ("line", "changes", "cause"),
    [(7, {"losses": [0, 0, 0, 0, 0]}, "round 7"), (9, {"rival": 5}, "round 9"), (3, {"losses": [9] * 5}, "round 3")],
)
def test_verify_names_the_first_round_that_differs(line, changes, cause, cli):
    path = store("game.jsonl")
    edit(path, 20, rival=4)  # a later difference
    edit(path, line, **changes)
    ran = cli("verify", path)
    assert ran.code == 1
    assert cause in ran.out


def test_verify_notices_other_machines(cli):
    path = edit(store("game.jsonl"), 0, machines=[{"family": "bernoulli", "mean": 0.5}] * 5)
    ran = cli("verify", path)
    assert ran.code == 1
    assert "machine" in ran.out


def test_verify_goes_on_after_an_unreadable_file(cli):
    ran = cli("verify missing.jsonl", store("game.jsonl"))
    assert ran.code == 2
    assert "missing.jsonl" in ran.err
    assert "game.jsonl: ok" in ran.out


def test_standings_group_rank_and_reject(cli):
    store("class/best.jsonl", [2] * 100, "best")
    store("class/worst.jsonl", [4] * 100, "worst")
    store("class/late é/early.txt", name="early")
    store("class/blind.jsonl", [2] * 100, "blind", show="blind")
    store("class/other.jsonl", [2] * 100, "other", rival="greedy")
    edit(store("class/cheat.jsonl", name="cheat"), 1, losses=[0] * 5)
    write("class/essay.docx", "PK")
    found = cli("standings class --json").json
    assert [ranking(game) for game in found["games"]] == [
        [(1, "best"), (2, "worst"), (None, "early")],
        [(1, "blind")],
        [(1, "other")],
    ]
    assert found["games"][0]["players"][0]["pseudo_regret"] == 0
    assert found["games"][0]["rival"]["total_loss"] == 51
    assert [Path(entry["file"]).name for entry in found["rejected"]] == ["cheat.jsonl", "essay.docx"]
    printed = cli("standings class").words
    for text in ("UCB (rival) 51", "cheat.jsonl", "round 1"):
        assert text in printed


def test_standings_mark_what_a_lecturer_should_know(cli):
    game = "--seed 4866 --rounds 2 --json"
    cli(f"{game} --pulls 1,2 --name script --save a")
    cli(f"{game} --autopilot ucb --name pilot --save b")
    edit(store("c", [0, 1], "peek", rounds=2), 2, show="all")
    edit(store("d", [0, 1], "again", rounds=2), 0, retry_of={"session": "x", "round": 1})
    store("e", [0], "slow", rounds=2)
    store("f", [0, 1], "honest", rounds=2)
    shutil.copy(store("g", [0, 1], "twice", rounds=2), "h")
    (found,) = cli("standings . f --json").json["games"]
    assert {player["file"]: player["marks"] for player in found["players"]} == {
        "a": ["scripted"],
        "b": ["autopilot"],
        "c": ["revealed"],
        "d": ["retried"],
        "e": ["unfinished"],
        "f": [],
        "g": ["duplicate"],
        "h": ["duplicate"],
    }


def test_a_copy_under_another_name_is_a_duplicate(cli):
    for name in ("a", "b"):
        path = store(name, name=name)
        for t in (1, 2, 3):
            edit(path, t, ms=700 + t)
    players = cli("standings . --json").json["games"][0]["players"]
    assert all("duplicate" in player["marks"] for player in players)


def test_a_name_stays_text(cli):
    edit(store("a"), 0, player="=1+1")
    edit(store("b"), 0, player="[/]\x1b[2J")
    assert "'=1+1" in [row["player"] for row in csv_rows(cli("standings a b --csv").out)]
    assert csv_rows(cli("export a").out)[0]["player"] == "'=1+1"
    assert "[/]" in cli("standings b").out
    assert "\x1b" not in cli("standings b").out + cli("export b").out


def test_export_has_a_row_per_round_and_player_that_ends_on_the_report(cli):
    rows = csv_rows(cli("export --reveal", store("game.jsonl")).out)
    report = cli("replay game.jsonl --json --reveal").json
    assert len(rows) == 2 * len(OPENING)
    assert rows[0]["mean_2"] == ""
    assert rows[0]["index_2"] == "-Inf"
    assert all(row["loss"] == row[f"loss_{row['pull']}"] for row in rows)
    for row in rows[-2:]:
        side = report[row["side"]]
        for key in ("total_loss", "regret", "pseudo_regret"):
            assert float(row[key]) == pytest.approx(side[key])
        for column, key in (("count", "counts"), ("mean", "empirical_means"), ("index", "index")):
            assert [float(row[f"{column}_{i}"]) for i in range(1, 6)] == pytest.approx(side[key])


def test_export_joins_games_of_different_sizes_and_never_overwrites(cli):
    sessions = (store("game.jsonl"), FIXTURES / "format-1-retry.jsonl")
    assert cli("export --output all.csv", *sessions).code == 0
    written = Path("all.csv").read_text(encoding="utf-8")
    rows = csv_rows(written)
    assert rows[0]["count_5"] == "0"
    assert rows[-1]["count_5"] == ""
    assert "already exists" in cli("export --output all.csv game.jsonl").refusal
    assert Path("all.csv").read_text(encoding="utf-8") == written


@pytest.mark.parametrize(
    "difference",
    [
        {"seed": 2},
        {"rounds": 50},
        {"means": (0.4, 0.6)},
        {"sigma": 1},
        {"alpha": 3},
        {"rival": "moss"},
        {"show": "all"},
    ],
    ids=str,
)
def test_games_that_differ_in_one_thing_get_a_table_each(difference, cli):
    game = {"means": (0.3, 0.6), "rival": "greedy"}
    store("a", [0, 1], "a", **game)
    store("b", [0, 1], "b", **game)
    store("c", [0, 1], "c", **(game | difference))
    tables = cli("standings . --json").json["games"]
    assert [[player["player"] for player in found["players"]] for found in tables] == [["a", "b"], ["c"]]


@pytest.fixture(params=["folder", "zip"])
def from_a_course_site(request):
    for name, machine in (("Ann Lee_1042", 2), ("=Bo_1043", 4)):
        store(f"site/{name}_assignsubmission_file_/mine.jsonl", [machine] * 100, "student")
    store("site/__MACOSX/mine.jsonl")
    if request.param == "zip":
        return Path(shutil.make_archive("site", "zip", "site")).name
    return "site"


def test_a_course_sites_files_are_told_apart_by_their_paths(from_a_course_site, cli):
    found = cli("standings --json", from_a_course_site).json
    assert ([player["marks"] for player in found["games"][0]["players"]], found["rejected"]) == ([[], []], [])
    assert str(Path("Ann Lee_1042_assignsubmission_file_", "mine.jsonl")) in cli("standings", from_a_course_site).out
    assert cli("verify", from_a_course_site).words.count("ok, 100 rounds") == 2
    assert "1 of 2 beat UCB" in cli("debrief", from_a_course_site).words
    rows = csv_rows(cli("export", from_a_course_site).out)
    assert list(rows[0])[-1] == "file"
    assert {Path(row["file"]).parent.name[:3] for row in rows} == {"Ann", "=Bo"}


@pytest.mark.parametrize("command", ["standings", "debrief", "verify", "export"])
def test_a_zip_that_cannot_be_read_is_an_error(command, cli):
    assert "not a whole zip" in cli(command, write("class.zip", "PK")).refusal


def test_a_zip_past_its_limit_says_so(cli, monkeypatch):
    monkeypatch.setattr(archive, "MAX_ZIP_MB", 0)
    assert "at most 0 MB" in cli("standings", zip_of({"a": "b"})).refusal


def test_a_bad_file_in_a_zip_costs_only_itself(cli):
    zip_of({"a.jsonl": store("a").read_bytes(), "essay.docx": b"PK\xff", "inner.zip": b""})
    found = cli("standings class.zip --json").json
    assert [Path(entry["file"]).name for entry in found["rejected"]] == ["essay.docx", "inner.zip"]
    assert "not UTF-8" in found["rejected"][0]["reason"]
    assert len(found["games"]) == 1
    assert cli("verify class.zip").code == 2


@pytest.mark.skipif(sys.platform == "win32", reason="links need rights")
def test_a_linked_folder_is_followed_once(cli):
    store("elsewhere/a.jsonl")
    Path("class").mkdir()
    for link, target in (
        ("class/one", "elsewhere"),
        ("class/two", "elsewhere"),
        ("elsewhere/up", "."),
        ("elsewhere/back", "class"),
    ):
        Path(link).symlink_to(Path(target).absolute())
    assert cli("verify class").words.count("ok") == 1


def test_pooled_games_are_ranked_by_the_reviews_accuracy(cli):
    store_class("class", 6)
    store("class/longer.jsonl", [0] * 41, show="blind", rounds=41)
    pooled, _ = cli("standings class --pool --json").json["games"]
    assert (pooled["command"], pooled["settings"], pooled["rival"]) == (None, None, None)
    reviewed = {seed: cli(f"review class/0{seed}.jsonl --json").json["you"]["accuracy"] for seed in range(6)}
    best_first = sorted(reviewed.items(), key=lambda each: -each[1])
    assert [(player["seed"], player["accuracy"]) for player in pooled["players"]] == best_first
    assert list(csv_rows(cli("standings class --pool --csv").out)[0].items())[-1] == ("accuracy", str(best_first[0][1]))
    by_loss, _ = cli("standings class --pool --by loss --json").json["games"]
    losses = [player["total_loss"] for player in by_loss["players"]]
    assert losses == sorted(losses)


def test_the_histogram_counts_each_student_once(cli):
    shutil.copy(store("class/a", [2] * 100, "ann"), "class/a copy")
    store("class/b", [4] * 100, "bo")
    assert "1 of 2 finished ahead" in cli("standings class").words


def hand_in(files):
    """`files` maps each path to the name in it. Each game has a seed of its own."""
    for seed, (path, name) in enumerate(files.items()):
        store(Path("class", path), [seed % 5] * 10, name, "blind", seed=seed, rounds=10)


@pytest.mark.parametrize(
    ("files", "students"),
    [
        ({f"hand-in-{number}.jsonl": "student" for number in range(4)}, 4),
        ({"ana/1.jsonl": "student", "ana/2.jsonl": "student", "bo/1.jsonl": "student"}, 2),
        ({"ana/1.jsonl": "asilva", "ana/2.jsonl": "Ana Silva", "bo/1.jsonl": "bo"}, 2),
        ({"wrapper/a.jsonl": "student", "wrapper/b.jsonl": "student"}, 2),
        ({"monday/a": "ana", "monday/b": "bo", "tuesday/c": "cy", "tuesday/d": "di"}, 4),
        ({f"{day}/{number}": "student" for day in ("monday", "tuesday") for number in range(4)}, 8),
        ({"ana/1": "ana", "bo/1": "bo", "late/cy/1": "cy", "late/di/1": "di"}, 4),
        ({"silvaana_7_91_a.jsonl": "x", "silvaana_LATE_7_92_b.jsonl": "y", "lidi_8_93_a.jsonl": "x"}, 2),
        ({"HW_s1_attempt_2026-10-01_a": "x", "HW_s1_attempt_2026-10-02_a": "y", "HW_s2_attempt_2026-10-01_a": "x"}, 2),
    ],
)
def test_who_is_who_comes_from_the_path(files, students, cli):
    hand_in(files)
    assert cli("debrief class").words.startswith(f"{students} students.")
    assert f"of {students} finished ahead" in cli("standings class --pool").words


def test_two_spellings_of_a_name_are_marked_and_both_count(cli):
    hand_in({"one/a.jsonl": "Ana Silva", "two/a.jsonl": "ana  silva", "three/a.jsonl": "Bo"})
    (table,) = cli("standings class --pool --json").json["games"]
    marks = {player["player"]: player["marks"] for player in table["players"]}
    assert marks == {"Ana Silva": ["duplicate"], "ana  silva": ["duplicate"], "Bo": []}
    assert "3 students" in cli("debrief class").words


@pytest.mark.parametrize("name", ["Zoë Müller", "王芳", "Søren"])
def test_names_in_a_zip_that_does_not_declare_its_utf_8(name, cli):
    placeholder = "x" * len(name.encode())
    entry = zipfile.ZipInfo(f"{placeholder}/mine.jsonl")
    entry.create_system = 3  # as `zip -r` writes it
    archive = zip_of({entry: store("game.jsonl").read_bytes()})
    change_bytes(archive, placeholder.encode(), name.encode())
    assert Path(csv_rows(cli("standings --csv", archive).out)[0]["file"]).parent.name == name


def test_names_in_a_zip_from_windows(cli):
    entry = zipfile.ZipInfo("Zox/mine.jsonl")
    entry.create_system = 0
    archive = change_bytes(zip_of({entry: store("game.jsonl").read_bytes()}), b"Zox", "Zoë".encode("cp437"))
    assert Path(csv_rows(cli("standings --csv", archive).out)[0]["file"]).parent.name == "Zoë"
