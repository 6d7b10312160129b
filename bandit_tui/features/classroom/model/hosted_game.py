"""The one game of a seat in a class."""

from pathlib import Path

from msgspec.structs import replace

from bandit_tui.features.classroom.model.record import ClassGame, Seat
from bandit_tui.game.session.game_session import GameSession
from bandit_tui.game.session.live_game import LiveGame
from bandit_tui.storage.reader import read_session
from bandit_tui.storage.session import new_header
from bandit_tui.storage.store import Recorder


def hosted_game(folder: Path, class_game: ClassGame, seat: Seat) -> GameSession:
    """Begin a seat's game, or reopen the game as it was left."""
    path = folder / seat.file
    if not path.exists() or b"\n" not in path.read_bytes():  # a process may be killed before its first line
        path.unlink(missing_ok=True)
        live = LiveGame(replace(class_game.settings, seed=seat.seed))
        header = replace(new_header(live.game, seat.name, class_game.show, class_game.aids), hosted=True)
        game = GameSession(live, header, Recorder(header, path))
    elif (stored := read_session(path)).game.finished:
        game = GameSession(LiveGame(stored.game.settings, stored.game), stored.header, recorder=None)
    else:
        game = GameSession.resume(path)
    game.is_in_a_class = True
    game.is_first_ever = True
    return game
