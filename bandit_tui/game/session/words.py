"""Sentences about a game in progress: what it and its player are called, and where it was saved."""

from collections.abc import Sequence
from datetime import date

import msgspec

from bandit_tui.core import clock
from bandit_tui.core.command import command_text
from bandit_tui.core.game import SCRIPT, Game
from bandit_tui.core.text import counted
from bandit_tui.kit.text import Span, dim
from bandit_tui.storage.folder import short_name
from bandit_tui.storage.session import Header
from bandit_tui.storage.store import SaveStatus

_LONGEST_NAME = 14


class Subject(msgspec.Struct, frozen=True):
    """What to call the one who made a game's moves."""

    name: str
    as_object: str
    possessive: str
    label: str  # in a table or a legend

    @classmethod
    def of(cls, game: Game) -> "Subject":
        if game.watched:
            return cls("The autopilot", "the autopilot", "The autopilot's", "Auto")
        if set(game.by) == {SCRIPT}:
            return cls("The script", "the script", "The script's", "Script")
        return cls("You", "you", "Your", "You")


def game_label(header: Header) -> Span:
    """Name a game by its seed or, where the seed would let the player look its machines up, in another way."""
    label = label_of_the_whole(header)
    if header.set:
        return label.with_text(f"{label.text}, table {header.table} of {len(header.set.tables)}")
    return label


def label_of_the_whole(header: Header) -> Span:
    if header.hosted:
        return Span(header.player[:_LONGEST_NAME], "gold")
    if not header.was_begun_as_rated:
        return dim(f"seed {header.dealing_seed}")
    if header.day is None:
        return Span("rated", "gold")
    if header.day == clock.today():
        return Span("today's daily", "gold")
    return Span(f"daily of {day_in_words(header.day)}", "gold")


def day_in_words(day: date) -> str:
    return f"{day.day} {day:%B}"


def save_messages(status: SaveStatus) -> list[str]:
    """Say where a game went and how to go back to it, for the terminal once it has been left."""
    messages = []
    if status.unsaved:
        messages.append(f"Could not save the game: {status.trouble}. Rounds not saved: {status.unsaved:,}.")
    elif status.moved_because:
        messages.append(f"The game went to the sessions folder, since {status.moved_because}.")
    if status.path:
        command = "resume" if status.resumable else "replay"  # a replay would give an unfinished game's true means away
        messages += [f"Saved to {status.path}", f"  {command_text(['bandit-tui', command, short_name(status.path)])}"]
    return messages


def messages_about_saving(statuses: Sequence[SaveStatus]) -> list[str]:
    """Say where the games of one sitting went: the last one and any with trouble in full, and the rest in one line."""
    played = [status for status in statuses if status.path or status.unsaved]
    troubled = [status for status in played[:-1] if status.unsaved or status.moved_because]
    others = {status.path for status in played[:-1] if status not in troubled and status.path != played[-1].path}
    messages = [message for status in [*troubled, *played[-1:]] for message in save_messages(status)]
    if others:
        messages.append(f"{counted(len(others), 'earlier game')} saved too. To list them: bandit-tui sessions")
    return messages


def save_notes(status: SaveStatus | None) -> list[Span]:
    """Say on screen what is out of the ordinary about a game's saving, if anything is."""
    if status is None:
        return []
    if status.trouble:
        return [Span(f"This game is not being saved: {status.trouble}.", "bad")]
    if status.moved_because:
        return [Span(f"Saved in the sessions folder, since {status.moved_because}.", "warn")]
    return []
