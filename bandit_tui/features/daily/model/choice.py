"""Which game a person gets who asks for a rated one, or for the daily."""

from pathlib import Path

from msgspec.structs import replace

from bandit_tui.core import clock
from bandit_tui.core.errors import BanditError
from bandit_tui.core.rated import daily_seed, secret_seed
from bandit_tui.features.daily.model.career import game_of_day
from bandit_tui.game.session.game_session import GameSession, Player
from bandit_tui.game.session.new_game import NewGame
from bandit_tui.game.sets.dealing import rated_set
from bandit_tui.storage.history import History, Summary
from bandit_tui.storage.session import Session


def unfinished_rated_game(history: History) -> Summary | None:
    """Return the rated game that was left, which comes before any other so that none can be dodged."""
    for game in reversed(history.sessions):
        if game.counts_for_the_rating and game.result is None:
            return game
    return None


def rated_game(player: Player, held: GameSession | None = None) -> GameSession:
    """Return the rated game that the player gets: one that they left unfinished, or else a new one."""
    return _resumed(player.store.history(), player, held) or new_rated_game(player)


def daily_game(player: Player, held: GameSession | None = None) -> GameSession | Session:
    """Return the game to play for someone who asks for the daily or, if they have played today's, its session."""
    history = player.store.history()
    today = game_of_day(clock.today(), history.sessions)
    if today and today.result:
        return player.store.read(Path(today.file))
    return _resumed(history, player, held) or new_daily(player)


def _resumed(history: History, player: Player, held: GameSession | None) -> GameSession | None:
    unfinished = unfinished_rated_game(history)
    if unfinished is None:
        return None
    game = GameSession.resume_unless_held(Path(unfinished.file), held, player.store)
    game.go_to_next_table()
    game.notice = "You left this rated game unfinished, so it comes before any other."
    if unfinished.daily == clock.today():
        game.notice = "This is today's daily, where you left it."
    return game


def new_rated_game(player: Player) -> GameSession:
    return _begin(rated_set(secret_seed()), player)


def new_daily(player: Player) -> GameSession:
    today = clock.today()
    return _begin(replace(rated_set(daily_seed(today)), daily=today), player)


def _begin(game: NewGame, player: Player) -> GameSession:
    if not player.saves:
        raise BanditError("A rated game has to be saved. Start bandit-tui without --no-save to play one.")
    return GameSession.new(game, player)
