"""The sentences that only the site needs."""

from collections.abc import Sequence

from bandit_tui.core.errors import BanditError, FileError
from bandit_tui.core.text import counted, printable
from bandit_tui.features.daily.model import Career
from bandit_tui.features.daily.words import time_to_next_daily
from bandit_tui.features.history.words import result_cell
from bandit_tui.game.review.model.verdict import Verdict
from bandit_tui.game.session.words import day_in_words
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed
from bandit_tui.kit.text import Line, Span, Text, dim, line
from bandit_tui.storage.history import Summary

ON_HONOUR = (
    "Homework that is played here rests on honour. The game runs in your own browser, so nothing stops a second try "
    "or a look at the seed. A lecturer who needs more than that can use the command host, which keeps the seed and the "
    "file on the lecturer's computer."
)
ABOUT_THE_FILE = "You get an ordinary session file, which you can hand in, or open in the terminal game."
A_SECOND_TRY = "This game is a second try, and its file says so."
ABOUT_STORAGE = "Your games are kept in this browser only, and are lost if you clear its data."
BEFORE_DELETING_ALL = "Delete all the games in this browser, with your rating and your streak? That cannot be undone."
SEEN_BEFORE = "This browser already has a game on these machines, so this one is marked as a second try."
SPOILER = "That game would give away a daily that you have not finished. It opens once you have played yours."
IN_THE_TERMINAL = (
    "The course, which leads from two machines to the proof of UCB's regret bound, and the lab are in the terminal "
    "game. With Python 3.11 or later and pipx, these commands install it and open the course:"
)


def trouble(error: BanditError) -> str:
    """Return an error as a sentence. A visitor does not know the names under which games are stored."""
    cause = printable(f"that game cannot be opened: {error.reason}" if isinstance(error, FileError) else str(error))
    starts_with_a_word = cause.partition(" ")[0].isalpha()  # and not with the name of a file
    sentence = cause[:1].upper() + cause[1:] if starts_with_a_word else cause
    return sentence.rstrip(". ") + "."


def about_a_guests_game(player: str) -> str:
    return f"This is someone else's game, and counts for nothing here. Below, “you” means {printable(player)}."


def games_opened(games: int, file: str) -> str:
    return f"{counted(games, 'game')} from {printable(file)} {'is' if games == 1 else 'are'} now in this browser."


def files_left_out(faults: Sequence[str]) -> str:
    if len(faults) <= 1:
        return "".join(faults)
    return f"{len(faults):,} files were left out. The first: {faults[0]}"


def before_deleting(game: Summary) -> str:
    return f"Delete this game ({game_name(game)}; {_start_of(game)})? That cannot be undone."


def about_the_daily(career: Career) -> Text:
    game = career.todays_game
    if game is None and career.streak:
        return Span(f"Play it to keep your streak of {counted(career.streak, 'day')}.", "gold")
    if game is None:
        return "Four tables with stakes, the same for everyone today."
    if game.result is None:
        return Span(f"You are at table {game.table} of {game.tables}.", "gold")
    return f"You have played today's. The next comes in {time_to_next_daily()}."


def challenge(verdict: Verdict) -> str:
    """Give a result in a sentence that tells nothing of the machines."""
    if verdict.session.header.set and verdict.score is not None:
        return f"I scored {fixed(verdict.score, 0)} of 100 on these slot machines. Can you do better?"
    if verdict.session.header.set:
        return "Can you do better than I did on these slot machines?"
    game = verdict.session.game
    outcome = Notation.of(game.settings).outcome(game.total_loss("you"), game.played)
    return f"My {counted(game.played, 'pull')} of these slot machines {outcome}. Can you do better?"


def game_name(game: Summary) -> str:
    if game.daily:
        return f"Daily of {day_in_words(game.daily)}"
    if game.rated:
        return "Rated game"
    if game.scenario:
        return printable(game.scenario).removesuffix(".toml")
    return f"{game.arms} machines, {counted(game.rounds, 'round')}"


def game_facts(game: Summary, score: float | None, is_a_guest: bool) -> Line:
    standing = Span("unfinished", "warn") if game.result is None else result_cell(game)
    scored = "" if score is None else f", score {fixed(score, 0)} of 100"
    second_try = ", second try" if "retried" in game.marks else ""
    whose = f", someone else's ({printable(game.player)})" if is_a_guest else ""
    return line(dim(f"{_start_of(game)}: "), standing, scored, second_try, whose)


def _start_of(game: Summary) -> str:
    started = game.started.astimezone()
    return f"{day_in_words(started)}, {started:%H:%M}"
