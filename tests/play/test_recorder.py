import resource
import signal
from contextlib import closing, contextmanager

import pytest

from bandit_tui.core.errors import BanditError
from bandit_tui.play.live_game import LiveGame
from bandit_tui.play.recorder import Recorder
from bandit_tui.render.game_report import game_report
from bandit_tui.storage.reader import read_session
from bandit_tui.storage.session import new_header
from tests.games import OPENING, edit, game_of, store, write


@contextmanager
def disk_full_at(size):
    limit, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limit[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limit)
        signal.signal(signal.SIGXFSZ, handler)


def recorder_for(game, name="zoe", path=None):
    return closing(Recorder(new_header(game, name, "open"), path))


def test_each_round_is_in_the_file_at_once_and_no_round_leaves_no_file(home):
    game = game_of()
    with recorder_for(game) as recorder:
        recorder.save(game.prefix(0))
        assert not home.exists()
        for t in range(1, 5):
            recorder.save(game.prefix(t))
            assert read_session(recorder.path).game.played == t


@pytest.mark.parametrize("name", ["../x", "a/b\\c", "\x1b[31m", "", "é" * 100, "CON"])
def test_any_name_makes_a_new_file_inside_the_folder(name, home):
    game = game_of()
    with recorder_for(game, name) as first, closing(Recorder(first.header)) as second:
        first.save(game)
        second.save(game)
    assert [read_session(path).header.player for path in home.iterdir()] == [name, name]


def test_a_file_that_appears_meanwhile_is_not_overwritten():
    game, path = game_of(), write("taken.jsonl", "precious")
    with recorder_for(game, path=path) as recorder:
        recorder.save(game)
    assert (recorder.trouble, path.read_text(encoding="utf-8")) == ("file exists", "precious")


def test_after_a_full_disk_the_file_catches_up():
    game = game_of()
    with recorder_for(game) as recorder:
        with disk_full_at(1_500):
            recorder.save(game)
        assert recorder.trouble
        assert 0 < recorder.saved == read_session(recorder.path).game.played < game.played
        recorder.save(game)
    assert recorder.trouble is None
    assert game_report(read_session(recorder.path).game) == game_report(game)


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
        with pytest.raises(BanditError, match="open in another"):
            Recorder.resume(recorder.path)
    Recorder.resume(recorder.path)[0].close()


def test_finished_and_altered_games_do_not_resume():
    with pytest.raises(BanditError, match="finished"):
        Recorder.resume(store("done.jsonl", rounds=24))
    with pytest.raises(BanditError, match="round 2 differs"):
        Recorder.resume(edit(store("altered.jsonl"), 2, rival=5))
