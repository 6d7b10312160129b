"""The command palette, made safe against input that is still on its way when it closes."""

import re
from typing import Any

from textual import events, on
from textual.await_complete import AwaitComplete
from textual.binding import Binding
from textual.command import CommandList, CommandPalette, Hit, Hits
from textual.message import Message
from textual.system_commands import SystemCommandsProvider
from textual.widgets import Input

from bandit_tui.kit.ui.lists import clicked_row

# What people type for a command, besides the words of its title and its explanation.
_OTHER_WORDS = {
    "Again": "restart rematch repeat",
    "Coach": "hint advice",
    "Continue": "resume",
    "Daily": "streak challenge",
    "Dark theme": "night black mode colors",
    "Finish": "skip end",
    "Help": "how instructions manual",
    "Home": "main start",
    "Learn": "tutorial",
    "Light theme": "day white mode colors",
    "Long run": "race greedy settle",
    "New game": "play start settings options rival opponent",
    "Puzzles": "practice train quiz exercises",
    "Quit": "exit close leave",
    "Rated game": "ranked play",
    "Retry": "undo",
    "Reveal": "answer cheat solution",
    "Review": "analyse analyze analysis mistakes replay",
    "Spinning reels": "animations motion settings",
    "Still reels": "animations motion settings",
    "Theme": "colors appearance settings",
    "Your games": "sessions history saved load open continue resume",
    "Your rating": "stats statistics progress elo score",
}
_EXACT, _IN_THE_TITLE, _ELSEWHERE = 1.0, 0.8, 0.6


class CommandsByWord(SystemCommandsProvider):
    """Textual matches scattered letters of a title, so "light" would find nothing of use."""

    async def search(self, query: str) -> Hits:
        for command in self.app.get_system_commands(self.screen):
            if score := _score(query, command.title, command.help):
                yield Hit(score, command.title, command.callback, help=command.help)


def _score(query: str, title: str, explanation: str) -> float:
    if _words(query) == _words(title):
        return _EXACT
    if _all_begin_a_word(query, title):
        return _IN_THE_TITLE
    if _all_begin_a_word(query, f"{title} {explanation} {_OTHER_WORDS.get(title, '')}"):
        return _ELSEWHERE
    return 0


def _all_begin_a_word(query: str, text: str) -> bool:
    return all(any(word.startswith(typed) for word in _words(text)) for typed in _words(query))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


class Menu(CommandPalette):
    BINDINGS = [Binding("pageup", "command_list('first')"), Binding("pagedown", "command_list('last')")]

    def on_mount(self) -> None:
        self.query_one(CommandList).disable_messages(events.Click)  # it crashes on a row that has just gone

    def on_mouse_up(self, event: events.MouseUp) -> None:
        for commands in self.query(CommandList):
            row = clicked_row(commands, event)
            if row is not None:
                commands.highlighted = row
                commands.action_select()

    def dismiss(self, result: Any = None) -> AwaitComplete:
        """Textual pops whichever screen is on top, so a double click would close the game beneath as well."""
        return super().dismiss(result) if self.is_active else AwaitComplete()

    @on(Input.Changed)
    @on(Input.Submitted)
    @on(CommandList.OptionSelected)
    def _only_while_open(self, event: Message) -> None:
        event.prevent_default(not self.is_active)
