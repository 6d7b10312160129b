"""Where a game went, and how to get back to it."""

from pathlib import Path

from bandit_tui.core.shell import command_text
from bandit_tui.play.recorder import SaveStatus
from bandit_tui.render.lines import Span
from bandit_tui.storage.folder import short_name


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
