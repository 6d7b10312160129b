"""What a class plays, and what each student is shown, as the page would ask for it."""

import cProfile
import csv
import json
import pstats
import shutil
from datetime import timedelta

import pytest

from bandit_tui.core import clock
from bandit_tui.features.classroom.host.desk import Desk
from bandit_tui.features.classroom.model.admission import RoomOptions
from bandit_tui.features.classroom.model.record import read_room
from bandit_tui.features.classroom.model.room import Vote
from bandit_tui.game.engine import stakes
from bandit_tui.game.review.model.verdict import judge
from bandit_tui.game.web.model.board import GoTo, MakeMove
from bandit_tui.storage.reader import read_session
from benchmarks.hosting import CODE, Student
from tests.features.classroom.hosted import FOLDER, room_for, seat_and_play, seated, served
from tests.games import FIXTURES, stored_games, write

TRUTH = "What each machine cost"  # heads the true means


def positions(session):
    return [(table.settings.records, table.settings.stakes) for table in session.header.set.tables]


@pytest.mark.slow
async def test_by_default_a_class_faces_one_set_with_means_of_their_own(cli):
    async with served() as room, seated(room.url) as ann, seated(room.url, " ann") as namesake:
        assert (ann.scene["player"], namesake.scene["player"]) == ("Ann", "ann (2)")
        assert "Pay as little as you can" in ann.words
        await ann.play_to_the_end()
        await namesake.play_to_the_end(machine=1)
    first, second = stored_games(FOLDER)
    assert positions(first) == positions(second)
    assert len(positions(first)) == 4
    for one, other in zip(first.tables, second.tables, strict=True):
        assert one.game.means.tolist() != other.game.means.tolist()
        assert str(one.game.settings.seed) not in ann.received
    assert f"The set's score is {judge(first).score:.0f} of 100" in ann.words
    assert "bandit-tui " not in ann.received  # as a command would begin
    assert cli("verify class").code == 0
    (table,) = cli("standings class --json").json["games"]
    assert sorted((each["player"], each["marks"]) for each in table["players"]) == [("Ann", []), ("ann (2)", [])]
    assert "2 students. High stakes: 4 tables against UCB" in cli("debrief class").words


def test_a_position_is_solved_once_for_the_whole_class(monkeypatch):
    solved = []
    solve = stakes.expected_totals
    monkeypatch.setattr(stakes, "expected_totals", lambda *given: solved.append(tuple(given[1])) or solve(*given))
    # Solutions last as long as the process, so these are positions that no other test meets.
    tables = "".join(f"[[tables]]\nstakes = [{first}, 13, 47]\n" for first in (2, 3, 5, 7))
    with room_for(str(write("set.toml", f"records = [[23, 19], [1, 2]]\n{tables}"))) as room:
        games = [seat_and_play(room, name, [0] * 12) for name in "abc"]
    for game in games:
        judge(game.session)
    assert [solved.count(table.settings.stakes) for table in room.record.game.tables] == [1] * 4


@pytest.mark.parametrize(
    "options",
    [
        {"stakes": (3, 40), "rival": "thompson", "opening": (2, 0, 5)},
        {"stakes": (3, 40), "rival": "gittins"},
        {"stakes": (3, 40), "family": "gaussian", "means": (0, 1), "opening": (1, 3), "rival": "moss"},
        {"stakes": (3, 40), "scenario": "jackpot", "rival": "epsilon-greedy"},
    ],
    ids=str,
)
def test_a_rival_that_is_played_for_all_seats_at_once_is_the_seeds_own(options, cli):
    with room_for(**options) as room:
        for name in "abc":
            seat_and_play(room, name, [0, 1])
    assert cli("verify class").out.count("ok, 43 rounds") == 3


@pytest.mark.parametrize(
    "options",
    [
        {"arms": 2, "family": "gaussian", "rewards": True, "show": "open"},
        {"arms": 50, "family": "uniform", "show": "open", "rival": "thompson"},
        {"scenario": "jackpot", "rounds": 12, "hints": True},
        {"stakes": (1, 2, 5), "family": "gaussian"},
        {"stakes": (1,) * 12, "arms": 2, "show": "open", "rival": "uniform"},
        {"rounds": 1},
        {"scenario": "high-stakes", "rewards": True, "show": "open"},
    ],
    ids=str,
)
async def test_every_kind_of_game_is_played_to_its_result(options, cli):
    async with served(**options) as room, seated(room.url) as student:
        await student.play_to_the_end()
        room.end_play()
        await student.look()
    assert student.scene["title"] == "Your result"
    assert "null" not in json.dumps([each.get("points") or 0 for each in student.scene["parts"]])
    assert stored_games(FOLDER)[0].is_over
    assert cli("verify class").code == 0


async def test_a_blind_scene_depends_only_on_the_students_own_outcomes():
    received = []
    for others in ((0.1, 0.2), (0.9, 0.7)):
        shutil.rmtree(FOLDER, ignore_errors=True)
        async with served(means=(1, *others), seed=len(received)) as room, seated(room.url) as student:
            for _ in range(39):
                await student.act(student.move_on(0))
                received.append(student.scene | {"version": ""})
    assert received[:39] == received[39:]


@pytest.mark.parametrize(
    ("show", "hints", "has_indices", "has_advice"),
    [
        (None, None, False, False),
        ("open", None, True, False),
        ("open", True, True, True),
        ("open", False, False, False),
    ],
)
async def test_there_is_no_advice_unless_the_lecturer_asks(show, hints, has_indices, has_advice):
    async with served(show=show, hints=hints, rounds=9) as room, seated(room.url) as student:
        await student.act(student.move_on(0))
    assert ("index B" in student.received, "UCB to you" in student.received) == (has_indices, has_advice)
    assert ('"pick":"advice"' in student.received) == has_advice
    assert ("Regret" in student.received) == (show == "open")


async def test_a_move_is_played_once_and_only_in_its_turn():
    async with served(rounds=9) as room, seated(room.url) as student:
        move = student.move_on(2) | {"ms": 1234}
        for action in (move, move, move | {"number": 5}, move | {"number": 1, "machine": 5}):
            await student.act(action)
        await student.act(move | {"number": 1, "machine": -1})
        await student.act(move | {"number": 1, "game": "game 2"})
        await student.act(move | {"number": 1, "table": 1})
        assert "8 pulls left" in student.words
    game = stored_games(FOLDER)[0].game
    assert (game.pulls["you"].tolist(), game.ms.tolist()) == ([2], [1234])


async def test_a_player_who_has_settled_can_finish():
    async with served(rounds=40) as room, seated(room.url) as student:
        for _ in range(8):
            assert student.buttons == {}
            await student.act(student.move_on(1))
        assert student.machines["button"]["question"].startswith("Put all 32 pulls that are left on machine 2?")
        await student.act(student.buttons["Finish on 2"])
    assert stored_games(FOLDER)[0].game.by.tolist() == ["human"] * 8 + ["finish"] * 32


async def test_no_result_is_given_before_its_table_is_over():
    async with served() as room, seated(room.url) as student:
        await student.act(student.move_on(0))
        for place, table in (
            ("table", 0),
            ("table", 3),
            ("table", -1),
            ("whole", 0),
            ("board", 1),
            ("review", 0),
            ("long run", 0),
        ):
            await student.act({"do": "GoTo", "game": "game 1", "place": place, "table": table})
        await student.act({"do": "ShowTruth", "game": "game 1"})
        assert (student.scene["title"], student.can_move) == ("Table 1 of 4", True)
    assert TRUTH not in student.received
    assert stored_games(FOLDER)[0].marks == ("unfinished",)


@pytest.mark.parametrize("options", [{"means": (0.17, 0.83)}, {"seed": 0}, {"scenario": "high-stakes", "seed": 987654}])
async def test_shared_means_wait_until_play_ends(options):
    async with served(**options) as room, seated(room.url) as done, seated(room.url, "Bo") as other:
        await done.play_to_the_end()
        await done.act({"do": "GoTo", "game": "game 1", "place": "table"})
        assert "when your lecturer ends play" in done.words
        assert not any(secret in done.received for secret in (TRUTH, "987654", "price", "UCB's", "beat", "A tie"))
        await other.act(other.move_on(0))
        write(FOLDER / ".ended", "")
        await done.look()
        assert TRUTH in done.received
    settings = [session.tables[0].game.settings for session in stored_games(FOLDER)]
    is_listed = "means" in options
    assert (settings[0].shuffle, settings[0].seed != settings[1].seed) == (is_listed, is_listed)


async def test_a_table_that_a_scenario_seeds_is_the_same_for_all_and_hides_its_result():
    path = write("set.toml", "stakes = [1, 5]\n[[tables]]\nseed = 0\n[[tables]]")
    with room_for(str(path)) as room:
        one, other = (seat_and_play(room, name, [0] * 4).session for name in "ab")
        assert room.record.game.shares_means
    assert [table.game.settings.seed == 0 for table in (*one.tables, *other.tables)] == [True, False, True, False]
    assert one.game.settings.seed != other.game.settings.seed


async def test_play_that_was_ended_gives_a_review_and_can_be_reopened():
    async with served(rounds=40) as room, seated(room.url) as slow, seated(room.url, "Bo") as curious:
        for student in (slow, curious):
            for machine in (0, 1, 2, 3, 4, 0, 1, 2, 3, 4):
                await student.act(student.move_on(machine))
        late_move = slow.move_on(0)
        room.end_play()
        await slow.act(late_move)
        assert "You played 10 of 40 rounds" in slow.words
        await slow.act(slow.buttons["Review"])
        assert "with a price of" in slow.words
        for place in ("long run", "many games"):
            await slow.act({"do": "GoTo", "game": "game 1", "place": place})
        assert "pseudo" not in slow.received.lower()
        assert TRUTH not in slow.received
        await curious.look()
        await curious.act(curious.buttons["Show the true means"])
        assert TRUTH in curious.received
        assert "marked as revealed, since" in curious.words
        async with Student(room.url) as latecomer:
            assert "Play has ended" in await latecomer.look()
            assert "Questionnaire" not in latecomer.received
            room.reopen_play()
            await latecomer.look()
            assert "Questionnaire" in latecomer.received
        for student in (slow, curious):
            assert "30 pulls left" in await student.look()
            await student.play_to_the_end()
    assert [session.marks for session in stored_games(FOLDER)] == [(), ("revealed",)]


async def test_an_unfinished_set_shows_its_finished_tables_and_keeps_the_other_hidden():
    async with served() as room, seated(room.url) as student:
        while student.scene["title"] != "Table 2 of 4":
            await student.act(student.move_on(0) if student.can_move else student.onward)
        await student.act(student.move_on(0))
        room.end_play()
        assert "the set has no score" in await student.look()
        tables = student.buttons
        for label, shows_means in (("Table 1", True), ("Table 2", False)):
            await student.act(tables[label])
            assert (TRUTH in json.dumps(student.scene)) == shows_means
            await student.act(student.buttons["Review"])
            assert ": putting" in student.words
            assert any(face["truth"] for face in student.machines["faces"]) == shows_means


@pytest.mark.slow
async def test_the_next_game_needs_no_typing_and_survives_a_restart(cli):
    async with Student("") as student:
        async with served() as room:
            student.url = room.url
            await student.join("Ann")
            old_move = student.move_on(0)
            await student.play_to_the_end()
            room.end_play()
            room.begin_next_game()
            await student.act(old_move)
            assert (student.scene["title"], room.sessions) == ("Table 1 of 4", [])
            await student.act(student.move_on(1))
        async with served() as room:
            student.url = room.url
            await student.look()
            await student.play_to_the_end()
    (first,), (second,) = stored_games(FOLDER), stored_games(FOLDER / "game-2")
    assert (second.header.player, second.tables[0].game.pulls["you"][0]) == ("Ann", 1)
    assert positions(first) != positions(second)
    assert len(cli("standings class --json").json["games"]) == 2
    for folder, session in (("class", first), ("class/game-2", second)):
        assert f"mean score was {judge(session).score:.0f} of 100." in cli("debrief", folder).words


def test_the_next_game_on_a_shared_seed_has_another_seed():
    with room_for(seed=5) as room:
        room.end_play()
        room.begin_next_game()
        seeds = {seat_and_play(room, name, [0]).session.game.settings.seed for name in "ab"}
    assert len(seeds) == 1
    assert seeds != {5}


async def test_a_vote_counts_each_seat_once_and_keeps_its_answer_until_it_is_shown():
    async with served() as room, seated(room.url) as ann, seated(room.url, "Bo") as bo:
        move = judge(seat_and_play(room, "c", [0]).session).tables[0].moves[0]
        room.end_play()
        room.vote = Vote(move)
        for student, machines in ((ann, (0, 1)), (bo, (1,))):
            await student.look()
            for machine in machines:
                await student.act(student.move_on(machine))
        late_vote = bo.move_on(0)
        await bo.act(late_vote | {"machine": 50})
        assert "price" not in ann.received
        room.vote.is_answered = True
        await bo.act(late_vote)
        assert room.vote.counts[:2] == [0, 2]
        expected = "machine 2 was right" if move.best_pull == 1 else f"Machine {move.best_pull + 1} is the best"
        assert expected in await ann.look()
        assert ("1 chosen" in ann.words, "2 chosen" in ann.words) == (True, False)  # as on the projector


async def test_the_deadline_ends_play_and_outlasts_a_restart(monkeypatch):
    until = clock.now() + timedelta(hours=1)
    async with served(rounds=9, room=RoomOptions(CODE, until=until)) as room, seated(room.url) as student:
        assert f"Play ends on {until:%A}" in student.words
        await student.act(student.move_on(0))
        monkeypatch.setattr(clock, "now", lambda: until)
        await student.act(student.move_on(0))
        assert "You played 1 of 9 rounds" in student.words
    with room_for(rounds=9) as room:
        assert room.has_ended
        room.reopen_play()
    with room_for(rounds=9, room=RoomOptions(until=until)) as room:
        assert not room.has_ended


def test_a_deadline_outlasts_a_restart_before_anyone_has_joined_unless_it_has_passed(monkeypatch):
    until = clock.now() + timedelta(hours=1)
    with room_for(room=RoomOptions(until=until)):
        pass
    with room_for() as room:
        assert room.record.deadline == until
    monkeypatch.setattr(clock, "now", lambda: until)
    with room_for() as room:
        assert (room.record.deadline, room.has_ended) == (None, False)


async def test_a_class_of_format_1_plays_on(monkeypatch):
    shutil.copytree(FIXTURES / "release-1.1" / "class", FOLDER)
    before = (FOLDER / "002-bo-09c1e0.jsonl").read_bytes()
    for _ in range(2):  # the second time from the record that the first has written
        with room_for(rounds=6, room=RoomOptions()) as room:
            bo = room.record.seats[1]
            room.game_of(bo).move(0, to_the_end=False, ms=0)
            assert (room.record.code, bo.token_hash[:8], room.record.seeds[1]) == (
                "123456",
                "605c8bb1",
                1152783483746497,
            )
    assert (FOLDER / bo.file).read_bytes().startswith(before)
    assert read_session(FOLDER / bo.file).game.played == 4


def test_a_default_class_of_format_1_opens_with_no_option():
    FOLDER.mkdir()
    text = (FIXTURES / "release-1.1" / "class" / ".room.json").read_text(encoding="utf-8")
    write(FOLDER / ".room.json", text.replace('"rounds":6', '"rounds":40'))
    with room_for() as room:
        game = room.game_of(room.record.seats[0]).session.game
    assert (game.settings.seed, game.settings.rounds) == (3555237199331801, 40)


@pytest.mark.slow
async def test_a_study_shows_only_outcomes_and_exports_a_row_for_each_move(cli):
    async with served("horizon") as room, seated(room.url) as student, seated(room.url, "Bo") as other:
        assert sum(len(face["outcomes"]) for face in student.machines["faces"]) == 4
        while student.can_move or student.onward:
            await student.act(student.move_on(1) | {"ms": 700} if student.can_move else student.onward)
        await other.act(other.move_on(0))
        assert "Earn as much as you can" in json.dumps(other.scene["parts"][0]["parts"])  # in a fold
        room.end_play()
        assert "Thank you" in await student.look()
    for word in ("UCB", "lecturer", "score", "verage ", "Total", "Grid", "Plot", "probably"):
        assert word not in student.received
    session, others = stored_games(FOLDER)
    orders = [
        [(table.settings.means, table.settings.rounds) for table in each.header.set.tables]
        for each in (session, others)
    ]
    assert orders[0] != orders[1]
    assert sorted(orders[0]) == sorted(orders[1])
    rows = list(csv.DictReader(cli("export", session.path).out.splitlines()))
    assert len(rows) == 40 * 1 + 40 * 6
    number, long_table = next((number, each) for number, each in enumerate(session.tables, 1) if each.game.played == 6)
    of_it = [row for row in rows if row["table"] == str(number)]
    assert [(row["moves_left"], row["ms"], row["side"]) for row in of_it] == [(left, "700", "you") for left in "654321"]
    assert [float(of_it[0][f"true_mean_{i}"]) for i in (1, 2)] == long_table.game.means.tolist()
    assert "1 student" in cli("debrief class").words


def test_a_quiet_stake_is_one_row_and_an_unfinished_study_hides_its_means(cli):
    path = write("set.toml", "quiet = true\nmeans = [1, 1]\nstakes = [3, 5]\n[[tables]]\nrepeat = 2")
    with room_for(str(path)) as room:
        game = seat_and_play(room, "a", [0])
        game.move(1, to_the_end=False, ms=42)
    rows = list(csv.DictReader(cli("export class").out.splitlines()))
    cells = [(row["stake"], row["loss"], row["ms"], row["moves_left"], row["true_mean_1"]) for row in rows]
    assert cells == [("3", "3.0", "0", "2", ""), ("5", "5.0", "42", "1", "")]


@pytest.mark.parametrize("was_answered", [False, True])
async def test_a_restart_between_two_tables_skips_no_outcome_and_loses_no_tap(was_answered):
    async with Student("") as student:
        async with served() as room:
            student.url = room.url
            await student.join("Ann")
            while student.can_move:
                move = student.move_on(0)
                await student.act(move)
            expected = student.words
            if was_answered:
                await student.act(student.onward)
                await student.act(student.onward)
                move = student.move_on(1)
        async with served() as room:
            student.url = room.url
            await student.act(move)
    assert "Machine 2 was free" in student.words if was_answered else student.words == expected
    assert (stored_games(FOLDER)[0].game.played > 0) == was_answered


async def test_a_study_that_is_interrupted_stays_blind():
    async with served("horizon") as room, seated(room.url) as student:
        for _ in range(8):
            await student.act(student.move_on(0) if student.can_move else student.onward)
        room.end_play()
        await student.act({"do": "GoTo", "game": "game 1", "place": "table"})
        await student.act({"do": "ShowTruth", "game": "game 1"})
    assert student.scene["title"] == "Play has ended"
    assert "UCB" not in student.received
    assert stored_games(FOLDER)[0].marks == ("unfinished",)


def test_a_class_of_format_2_plays_on(cli):
    shutil.copytree(FIXTURES / "release-2.0" / "class", FOLDER)
    before = read_room(FOLDER)
    with room_for(room=RoomOptions()) as room:
        for seat in room.record.seats:
            room.game_of(seat).move(0, to_the_end=False, ms=0)
        assert (room.record, room.record.deadline.year) == (before, 2099)
        assert [room.moves_of(seat) for seat in room.record.seats] == [2, 1]
    assert cli("verify class").code == 0


async def test_back_goes_up_one_screen_as_far_as_the_machines():
    async with served() as room, seated(room.url) as student:
        await student.play_to_the_end()
        for label in ("Table 2", "Review"):
            await student.act(student.buttons[label])
        titles = []
        while len(student.scene["trail"]) > 1:
            await student.act(student.scene["trail"][-2])
            titles.append(student.scene["title"])
    assert titles == ["Table 2 of 4: result", "Your result", "Table 4 of 4"]


@pytest.mark.slow
def test_a_move_does_the_same_work_at_any_table_of_any_set():
    calls = []
    for tables in (5, 500):
        shutil.rmtree(FOLDER, ignore_errors=True)
        with room_for(str(write("set.toml", f"rounds = 1\n[[tables]]\nrepeat = {tables}"))) as room:
            seat_and_play(room, "a", [0] * (tables - 2))
            desk = Desk(room, room.record.seats[0])
            desk.prepare_scene()  # what a room works out once
            with cProfile.Profile() as profile:
                desk.act(GoTo("game 1", "board", tables - 2))
                desk.prepare_scene()
                desk.act(MakeMove("game 1", number=0, machine=0, table=tables - 2))
                desk.prepare_scene()
            assert room.moves_of(room.record.seats[0]) == tables - 1
        calls.append(pstats.Stats(profile).total_calls)
    assert calls[1] < 1.2 * calls[0]
