"""Which class `host` serves when it is given no folder."""

from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from bandit_tui.core import clock
from bandit_tui.core.options import Options
from bandit_tui.features.classroom import host_command
from bandit_tui.features.classroom.model.admission import RoomOptions
from bandit_tui.features.classroom.model.record import GameRequest
from bandit_tui.features.classroom.model.room import Room
from bandit_tui.kit.ui import terminal
from benchmarks.terminal import BANDIT_TUI, HAS_PSEUDO_TERMINALS, Terminal
from tests.games import write

HOST = "host --port 0 --rounds 5"


@pytest.fixture(autouse=True)
def stops_at_once(monkeypatch):
    async def quit_the_lobby(_app):
        return 0

    monkeypatch.setattr(host_command, "has_terminal", lambda: True)
    monkeypatch.setattr(terminal, "run_in_loop", quit_the_lobby)


@pytest.fixture
def wait(monkeypatch):
    def move_the_clock(**span):
        later = clock.now() + timedelta(**span)
        monkeypatch.setattr(clock, "now", lambda: later)

    return move_the_clock


def a_class(days_ago=0):
    folder = Path(f"class-{clock.today() - timedelta(days_ago)}")
    with closing(Room(folder, GameRequest(Options(rounds=5)), RoomOptions())) as room:
        room.join("Ann", "token")
    return folder


def test_a_start_that_no_one_joined_is_no_class(cli):
    for _ in range(2):
        assert f"This is a new class, in class-{clock.today()}." in cli(HOST).err


def test_a_second_class_is_not_merged_into_the_mornings(cli):
    morning = a_class()
    refusal = cli(HOST).refusal
    assert f"--folder {morning} to continue its class (1 student, last used" in refusal
    assert f"--folder {morning}-2 to start a new class" in refusal
    assert list(Path().iterdir()) == [morning]
    assert f"Continuing the class in {morning}." in cli(f"{HOST} --folder {morning}").err


def test_last_nights_class_is_offered_but_not_last_weeks(cli, wait):
    last_night = a_class(days_ago=1)
    wait(hours=12)
    assert f"--folder {last_night} to continue" in cli(HOST).refusal
    wait(days=7)
    assert f"This is a new class, in class-{clock.today()}." in cli(HOST).err


def test_a_class_that_cannot_be_read_is_not_passed_over(cli):
    last_night = a_class(days_ago=1)
    write(last_night / ".room.json", "{")
    assert f"the class in {last_night} may be meant" in cli(HOST).refusal


def test_homework_is_offered_until_its_deadline_even_if_no_one_has_joined(cli, wait):
    folder = f"class-{clock.today()}"
    cli(f"{HOST} --until {clock.today() + timedelta(7)}")
    wait(days=5)
    assert f"--folder {folder} to continue" in cli(HOST).refusal
    wait(days=5)
    assert "This is a new class" in cli(HOST).err


def test_open_homework_goes_on_unasked_only_with_its_own_roster_and_deadline(cli, wait):
    folder = Path(f"class-{clock.today()}")
    write("first.csv", "id,name\n1,Ann\n2,Bo\n")
    write("longer.csv", "id,name\n1,Ann\n2,Bo\n3,Cy\n")
    write("other.csv", "id,name\n1,Ann\n4,Di\n")
    cli(f"{HOST} --roster first.csv")
    wait(days=3)
    assert f"Continuing the class in {folder}." in cli(f"{HOST} --roster longer.csv").err
    for options in ("", "--roster other.csv", "--roster longer.csv --until 2099-01-01"):
        assert "unclear which class" in cli(f"{HOST} {options}").refusal
    (folder / ".ended").touch()
    assert "This is a new class" in cli(f"{HOST} --roster longer.csv").err


@pytest.mark.skipif(not HAS_PSEUDO_TERMINALS, reason="needs a pseudo-terminal")
@pytest.mark.parametrize(
    ("answer", "count", "note"),
    [("1", "1 joined", "Continuing the class in {}."), ("2", "0 joined", "This is a new class, in {}-2.")],
)
@pytest.mark.slow
def test_a_lecturer_at_a_terminal_is_asked(answer, count, note):
    morning = a_class()
    with Terminal((*BANDIT_TUI, *HOST.split()), (160, 30)) as terminal:
        terminal.wait_for("Type the number of the class")
        terminal.send(f"{answer}\n")
        terminal.wait_for(count)
        terminal.wait_for("Only this computer")
        assert any(note.format(morning) in row and row.startswith(" ") for row in terminal.text.splitlines())
