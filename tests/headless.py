"""Plays a game, its review, a rated game and a puzzle through the models alone. `test_models.py` runs it."""

import _thread
import sys
import threading
from pathlib import Path

sys.modules.update(dict.fromkeys(["textual", "rich", "click", "psutil", "filelock"]))  # None makes an import fail
_thread.start_new_thread = threading.Thread.start = None


class MemoryStore:
    """Keeps each game as an object, under a made-up path."""

    def __init__(self):
        self.sessions = {}

    def record(self, header, path=None):
        return MemoryRecording(self, header, Path(f"game-{len(self.sessions)}"))

    def reopen(self, path):
        session = self.sessions[path]
        recording = MemoryRecording(self, session.header, path)
        recording.earlier = session.earlier
        return recording, session

    def read(self, path):
        return self.sessions[path]

    def history(self, progress=None):
        from bandit_tui.storage.history import make_history, summarize

        return make_history(map(summarize, self.sessions.values()))

    def note_revealed(self, header):
        raise AssertionError("nothing is revealed here")

    def was_revealed(self, header):
        return False


class MemoryRecording:
    def __init__(self, store, header, path):
        self.store, self.header, self.path = store, header, path
        self.earlier = ()

    def save(self, game):
        from bandit_tui.storage.session import Session

        self.store.sessions[self.path] = Session(self.header, game, self.path, earlier=self.earlier)

    save_final = save

    def status(self, game):
        from bandit_tui.storage.store import SaveStatus

        return SaveStatus(self.path, 0, not game.finished, None, None)

    def close(self):
        pass


def a_game_and_its_review(player):
    from bandit_tui.core.options import Options, make_settings
    from bandit_tui.game.board.words import reasoning
    from bandit_tui.game.review.model.review import Review
    from bandit_tui.game.review.model.verdict import judge
    from bandit_tui.game.review.words.moves import about_the_move
    from bandit_tui.game.review.words.verdict import verdict_paragraphs
    from bandit_tui.game.session.game_session import GameSession
    from bandit_tui.game.session.live_game import NewGame
    from bandit_tui.kit.text import plain

    game = GameSession.new(NewGame(make_settings(Options(seed=4866))), player)
    game.pull(4)
    assert "Machine 2 could be the best" in plain(reasoning(game.view())[0].sentences[0])
    game.finish(4)
    review = Review(player.store.read(game.path))
    review.take_verdict(judge(review.session))
    assert plain(verdict_paragraphs(review.verdict)[0]) == "UCB beat you: your pulls cost 76, and UCB's cost 51."
    assert "finishing on machine 5 had a price of" in plain(about_the_move(review)[0])
    assert review.board().truth is not None


def a_rated_game(player):
    from bandit_tui.features.daily.model import daily_game, read_career
    from bandit_tui.features.daily.words import standing_line
    from bandit_tui.kit.text import plain

    daily_game(player).pull(0)
    game = daily_game(player)
    assert (game.live.played, game.view().rival) == (game.settings.stakes[0], None)
    while not game.session.is_over:
        game.go_to_next_table()
        game.pull(1)
    assert "Streak 1 day" in plain(standing_line(read_career(store=player.store)))


def a_puzzle():
    from bandit_tui.features.puzzles.model.puzzle import deal_run
    from bandit_tui.features.puzzles.words import puzzle_reason

    run = deal_run(seed=1, count=5)
    run.choose(run.puzzle.answer)
    assert f"machine {run.puzzle.answer + 1}" in puzzle_reason(run.puzzle, run.chosen)
    run.go_on()
    assert run.results == [True]


def main():
    from bandit_tui.game.session.game_session import Player

    player = Player("zoe", store=MemoryStore())
    a_game_and_its_review(player)
    a_rated_game(player)
    a_puzzle()


if __name__ == "__main__":
    main()
