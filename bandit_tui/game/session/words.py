"""Sentences about a game in progress: what it is called, and where it was saved."""

from datetime import date
from pathlib import Path

from bandit_tui.core import clock
from bandit_tui.core.command import command_text
from bandit_tui.kit.text import Span, dim
from bandit_tui.storage.folder import short_name
from bandit_tui.storage.session import Header
from bandit_tui.storage.store import SaveStatus

_LONGEST_NAME = 14


def game_label(header: Header) -> Span:
    """Name a game by its seed or, where the seed would let the player look its machines up, in another way."""
    if header.hosted:
        return Span(header.player[:_LONGEST_NAME], "gold")
    if not header.was_begun_as_rated:
        return dim(f"seed {header.settings.seed}")
    if header.day is None:
        return Span("rated", "gold")
    if header.day == clock.today():
        return Span("today's daily", "gold")
    return Span(f"daily of {day_in_words(header.day)}", "gold")


def day_in_words(day: date) -> str:
    return f"{day.day} {day:%B}"


def save_messages(status: SaveStatus) -> list[str]:
    """For the terminal, once the game has been left."""
    messages = []
    if status.unsaved:
        messages.append(f"Could not save the game: {status.trouble}. Rounds not saved: {status.unsaved:,}.")
    elif status.moved_because:
        messages.append(f"The game went to the sessions folder, since {status.moved_because}.")
    if status.path:
        messages += saved_to(status.path, status.resumable)
    return messages


def saved_to(path: Path, resumable: bool = False) -> list[str]:
    commands = ["replay", "resume"] if resumable else ["replay"]
    return [f"Saved to {path}", *(f"  {command_text(['bandit-tui', name, short_name(path)])}" for name in commands)]


def save_notes(status: SaveStatus | None) -> list[Span]:
    """For the screen: only what is out of the ordinary."""
    if status is None:
        return []
    if status.trouble:
        return [Span(f"Not being saved ({status.trouble}).", "bad")]
    if status.moved_because:
        return [Span(f"Saved in the sessions folder, since {status.moved_because}.", "warn")]
    return []
