"""Where a person stands in everything that home offers, and the words that say so."""

import msgspec

from bandit_tui.core.text import counted
from bandit_tui.features.daily.model import GAMES_UNTIL_FIRM, Career, next_to_pass
from bandit_tui.features.daily.words import rating_text, time_to_next_daily
from bandit_tui.kit.text import Span, Text, dim
from bandit_tui.storage.history import Summary

_READING = dim("…")


class Home(msgspec.Struct, frozen=True):
    """What takes reading the sessions folder is None until that is done."""

    held: Summary | None  # the game that the app holds, saved or not
    next_lesson: str
    career: Career | None = None
    own_puzzles: int | None = None

    @property
    def to_continue(self) -> Summary | None:
        """A game in play; or else the latest that was left; or else one that has only just been dealt, or has ended."""
        if self.held and self.held.played and self.held.result is None:
            return self.held
        stored = self.career.history.sessions if self.career else []
        return next((game for game in stored if game.result is None), self.held)


def about_continuing(home: Home) -> Text:
    game = home.to_continue
    if game is None:
        return ""
    if game.result:
        return "back to the end of your last game"
    which = "today's daily, " if home.career and game.daily == home.career.today else ""
    return f"{which}{_round_of(game)} against {game.rival_title}"


def _round_of(game: Summary) -> str:
    if game.tables:
        return f"table {game.table} of {game.tables}"
    return f"round {game.played + 1:,} of {game.rounds:,}"


def about_the_daily(home: Home) -> Text:
    if home.career is None:
        return _READING
    game = home.career.todays_game
    if game is None:
        return Span("not played yet today", "gold")
    if game.result is None:
        return Span(f"unfinished, at {_round_of(game)}", "gold")
    return f"played today. The next comes in {time_to_next_daily()}"


def about_the_rating(home: Home) -> Text:
    if home.career is None:
        return _READING
    rating = home.career.rating
    if rating is None:
        return "none yet: play the daily, or another rated game"
    if rating.is_provisional:
        return f"{rating_text(rating)}, provisional for {counted(GAMES_UNTIL_FIRM - rating.games, 'more game')}"
    after = f"{rating_text(rating)} after {counted(home.career.rated_games, 'game')}"
    target = next_to_pass(rating)
    if target is None or rating.value > target.mean_score:  # only its page can explain a lead within the error
        return after
    return f"{after}. Next to pass: {target.title}"


def about_puzzles(home: Home) -> Text:
    if not home.own_puzzles:
        return "one position, one choice. Five take a minute"
    verb = "is" if home.own_puzzles == 1 else "are"
    return f"{home.own_puzzles} from your own mistakes {verb} waiting"


def about_your_games(home: Home) -> Text:
    if home.career is None:
        return _READING
    if not home.career.history.sessions:
        return "none yet"
    return f"{len(home.career.history.sessions):,} played"
