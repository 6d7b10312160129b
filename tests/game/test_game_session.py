"""The rules of a game in progress, with no screen."""

from contextlib import closing

import pytest

from bandit_tui.core.errors import BanditError
from bandit_tui.core.user_code.file_policy import policy_from_spec
from bandit_tui.game.session.game_session import GameSession, Player
from bandit_tui.game.session.live_game import NewGame
from bandit_tui.storage.reader import read_session
from tests.games import OPENING, edit, settings_of, store, write

ZOE = Player("zoe")


def new_game(show="open", player=ZOE, **options):
    return closing(GameSession.new(NewGame(settings_of(**options), show), player))


def on_disk(game):
    return read_session(game.path)


def test_every_kind_of_pull_is_on_disk_at_once_with_who_made_it():
    with new_game(rounds=5) as game:
        game.pull(3)
        assert on_disk(game).game.by.tolist() == ["human"]
        game.run_autopilot(2)
        assert on_disk(game).game.by.tolist() == ["human", "ucb", "ucb"]
        game.finish(4)
        assert on_disk(game).game.by.tolist() == ["human", "ucb", "ucb", "finish", "finish"]
        assert on_disk(game).game.pulls["you"].tolist() == [3, 0, 1, 4, 4]


def test_a_player_who_does_not_save_leaves_no_file(home):
    with new_game(player=Player("zoe", saves=False)) as game:
        game.finish(0)
    assert game.path is None
    assert not home.exists()


def test_the_autopilot_stops_at_the_last_round_and_when_its_time_is_up():
    with new_game(rounds=10) as game:
        game.run_autopilot(5, seconds=-1)
        assert game.live.played == 1
        game.run_autopilot(500)
        assert game.live.played == 10


def test_what_a_failing_autopilot_played_is_saved():
    write("mine.py", "def policy(seen): return seen.counts + 1 / (3 - seen.t)")
    with new_game() as game:
        game.autopilot = policy_from_spec("mine.py")
        with pytest.raises(BanditError, match="round 3"):
            while game.live.played < 10:
                game.run_autopilot(10)
        assert on_disk(game).game.played == 2


def test_a_round_records_the_most_that_was_shown_since_the_one_before():
    with new_game("blind") as game:
        game.pull(0)
        game.reveal()
        assert game.view().truth is not None
        game.visibility.hide()
        assert game.view().rival is None
        game.pull(0)
        game.pull(0)
        assert on_disk(game).game.show.tolist() == ["blind", "all", "blind"]


@pytest.mark.parametrize(("seed", "is_marked"), [(4866, True), (1, False)])
def test_seeing_the_means_of_a_stored_game_reveals_only_the_same_game(seed, is_marked):
    with new_game() as game:
        game.note_revealed(read_session(store("other.jsonl", seed=seed)))
        game.pull(0)
        assert ("revealed" in on_disk(game).marks) == is_marked


def test_a_retry_keeps_some_rounds_and_knows_its_first_attempt():
    earlier = read_session(store("first.jsonl"))
    with closing(GameSession.retry(earlier, 5, ZOE)) as retry:
        retry.pull(3)
        assert on_disk(retry).game.pulls["you"].tolist() == [*OPENING[:5], 3]
        assert "retried" in on_disk(retry).marks
        assert retry.view().first_attempt.loss[-1] == earlier.game.total_loss("you")


def test_there_is_no_retry_from_the_end_or_of_an_altered_game():
    with pytest.raises(BanditError, match="end of the game"):
        GameSession.retry(read_session(store("done.jsonl", rounds=24)), 24, ZOE)
    with pytest.raises(BanditError, match="round 2 differs"):
        GameSession.retry(read_session(edit(store("altered.jsonl"), 2, rival=5)), 5, ZOE)


def test_a_resumed_game_goes_on_in_its_file_from_its_last_machine():
    path = store("game.jsonl")
    with closing(GameSession.resume(path)) as game:
        game.pull(game.last_machine)
        assert game.is_saved_in(path.absolute())
    assert read_session(path).game.pulls["you"].tolist() == [*OPENING, OPENING[-1]]
