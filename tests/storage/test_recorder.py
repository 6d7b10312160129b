import errno
import io
import os
from contextlib import closing, contextmanager
from pathlib import Path

import filelock
import pytest

from bandit_tui.core.errors import BanditError
from bandit_tui.game.review.model.report import game_report
from bandit_tui.game.session.live_game import LiveGame
from bandit_tui.game.session.words import save_messages
from bandit_tui.storage.reader import read_session
from bandit_tui.storage.session import new_header
from bandit_tui.storage.store import Recorder
from tests.games import OPENING, edit, game_of, store, stored_games, write


@contextmanager
def disk_full_at(size, folder=None):
    """No file, or none in `folder`, can grow beyond this size."""

    class FileOnAFullDisk(io.FileIO):
        def write(self, data):
            if folder and not Path(self.name).absolute().is_relative_to(folder):
                return super().write(data)
            room = size - os.fstat(self.fileno()).st_size
            if room <= 0:
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(data[:room])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(io, "FileIO", FileOnAFullDisk)
        yield


def recorder_for(game, name="zoe", path=None):
    return closing(Recorder(new_header(game, name, "open"), path))


def saved(recorder, game):
    return read_session(recorder.status(game).path).game


def test_each_round_is_in_the_file_at_once_and_no_round_leaves_no_file(home):
    game = game_of()
    with recorder_for(game) as recorder:
        recorder.save(game.prefix(0))
        assert not home.exists()
        for t in range(1, 5):
            recorder.save(game.prefix(t))
            assert saved(recorder, game).played == t


@pytest.mark.parametrize("name", ["../x", "a/b\\c", "\x1b[31m", "", "é" * 100, "CON"])
def test_any_name_makes_a_new_file_inside_the_folder(name, home):
    game = game_of()
    with recorder_for(game, name) as first, closing(Recorder(first.header)) as second:
        first.save(game)
        second.save(game)
    assert [read_session(path).header.player for path in home.iterdir()] == [name, name]


def test_a_file_that_appears_meanwhile_is_not_overwritten(home):
    game = game_of()
    path = write("taken.jsonl", "precious")
    with recorder_for(game, path=path) as recorder:
        recorder.save(game)
    assert path.read_text(encoding="utf-8") == "precious"
    assert stored_games(home)[0].game.played == game.played


@pytest.mark.parametrize("remove", [Path.unlink, lambda path: path.rename("moved.jsonl")], ids=["deleted", "moved"])
@pytest.mark.parametrize("played_after", [10, 11], ids=["and left", "and played on"])
def test_a_file_that_goes_is_written_again_whole(remove, played_after):
    game = game_of()
    path = Path("game.jsonl")
    with recorder_for(game, path=path) as recorder:
        recorder.save(game.prefix(10))
        remove(path)
        recorder.save_final(game.prefix(played_after))
    assert game_report(read_session(path).game) == game_report(game.prefix(played_after))


def test_a_sessions_folder_that_goes_is_made_again(home):
    game = game_of()
    with recorder_for(game) as recorder:
        recorder.save(game.prefix(10))
        recorder.close()  # Windows would not move a folder with an open lock
        home.rename("elsewhere")
        recorder.save_final(game)
    assert stored_games(home)[0].game.played == game.played


@pytest.mark.parametrize("change", [lambda data: b"my essay", lambda data: data + b"\n", bytes.swapcase])
def test_a_file_that_takes_its_place_is_left_alone_and_that_is_said(change, home):
    game = game_of()
    path = Path("game.jsonl")
    with recorder_for(game, path=path) as recorder:
        recorder.save(game.prefix(10))
        other = change(path.read_bytes())
        path.write_bytes(other)
        os.utime(path, (0, 0))
        recorder.save(game)
    assert path.read_bytes() == other
    assert stored_games(home)[0].game.played == game.played
    assert "another file has taken the place of game.jsonl" in save_messages(recorder.status(game))[0]


def test_a_file_that_a_syncing_tool_puts_back_is_still_the_games(home):
    game = game_of()
    path = Path("game.jsonl")
    with recorder_for(game, path=path) as recorder:
        recorder.save(game.prefix(10))
        Path("copy").write_bytes(path.read_bytes())
        Path("copy").replace(path)
        recorder.save(game)
    assert read_session(path).game.played == game.played
    assert not home.exists()


def test_a_file_that_stays_unwritable_leaves_the_game_in_the_sessions_folder(home):
    game = game_of()
    with recorder_for(game, path=Path("game.jsonl")) as recorder, disk_full_at(1_500, Path.cwd()):
        recorder.save(game)
        assert not home.exists()
        recorder.save_final(game)
    status = recorder.status(game)
    assert (status.unsaved, status.path.parent) == (0, home)
    assert saved(recorder, game).played == game.played
    assert "game.jsonl could not be written (no space left" in save_messages(status)[0]


def test_a_game_that_is_saved_nowhere_says_so():
    game = game_of()
    with recorder_for(game, path=Path("game.jsonl")) as recorder, disk_full_at(100):
        recorder.save_final(game)
    assert save_messages(recorder.status(game)) == [
        "Could not save the game: no space left on device. Rounds not saved: 24."
    ]


def test_only_settling_forces_the_disk(monkeypatch):
    forced = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: forced.append(os.fstat(descriptor).st_size))
    game = game_of()
    with recorder_for(game) as recorder:
        recorder.save(game)
        assert forced == []
        recorder.save_final(game)
    assert forced[0] == recorder.status(game).path.stat().st_size


def test_after_a_full_disk_the_file_catches_up():
    game = game_of()
    with recorder_for(game) as recorder:
        with disk_full_at(1_500):
            recorder.save(game)
        assert recorder.status(game).trouble
        assert 0 < recorder.status(game).unsaved == game.played - saved(recorder, game).played < game.played
        recorder.save(game)
    assert recorder.status(game).trouble is None
    assert game_report(saved(recorder, game)) == game_report(game)


def test_a_disk_too_full_for_one_round_leaves_no_stump(home):
    with recorder_for(game_of()) as recorder, disk_full_at(100):
        recorder.save(game_of())
    assert list(home.iterdir()) == []


@pytest.mark.parametrize("rival", ["ucb", "thompson", "epsilon-greedy", "etc:m=5"])
@pytest.mark.parametrize(
    "resave",
    [
        bytes,
        bytes.rstrip,
        lambda data: data + b'{"t":25,"yo',
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
    ],
    ids=["clean", "no final newline", "cut", "windows"],
)
def test_a_resumed_game_ends_as_the_uninterrupted_one(rival, resave):
    path = store("game.jsonl", rival=rival)
    path.write_bytes(resave(path.read_bytes()))
    recorder, session = Recorder.resume(path)
    with closing(recorder):
        live = LiveGame(session.game.settings, session.game)
        while not live.finished:
            live.pull(2)
            recorder.save(live.game)
    assert game_report(read_session(path).game) == game_report(game_of(OPENING + [2] * 76, rival=rival))


def test_two_writers_never_share_a_file():
    game = game_of()
    with recorder_for(game) as recorder:
        recorder.save(game)
        path = recorder.status(game).path
        with pytest.raises(BanditError, match="open in another"):
            Recorder.resume(path)
    Recorder.resume(path)[0].close()


def test_a_game_resumes_and_is_listed_where_a_lock_forbids_reading(cli, home, monkeypatch):
    """As on Windows."""
    locked = []
    real_lock = filelock.lock_descriptor
    real_open = Path.open

    def lock(descriptor, **options):
        locked.append(os.fstat(descriptor))
        return real_lock(descriptor, **options)

    def open_unless_locked(path, *arguments, **options):
        if any(os.path.samestat(path.stat(), other) for other in locked):
            raise PermissionError(errno.EACCES, "Permission denied")
        return real_open(path, *arguments, **options)

    path = store(home / "game.jsonl")
    monkeypatch.setattr(filelock, "lock_descriptor", lock)
    monkeypatch.setattr(Path, "open", open_unless_locked)
    recorder, _ = Recorder.resume(path)
    with closing(recorder):
        listed = cli("sessions --json").json
    assert locked
    assert (len(listed["sessions"]), listed["rejected"]) == (1, [])


def test_without_locks_two_writers_still_keep_a_whole_game_each(home, monkeypatch):
    def no_locks(*_, **__):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(filelock, "lock_descriptor", no_locks)
    path = store("game.jsonl")
    recorders = [Recorder.resume(path)[0] for _ in range(2)]
    for machine, recorder in enumerate(recorders):
        with closing(recorder):
            recorder.save(game_of([*OPENING, machine]))
    assert read_session(path).game.pulls["you"].tolist() == [*OPENING, 0]
    assert stored_games(home)[0].game.pulls["you"].tolist() == [*OPENING, 1]


def test_finished_and_altered_games_do_not_resume():
    with pytest.raises(BanditError, match="finished"):
        Recorder.resume(store("done.jsonl", rounds=24))
    with pytest.raises(BanditError, match="round 2 differs"):
        Recorder.resume(edit(store("altered.jsonl"), 2, rival=5))
