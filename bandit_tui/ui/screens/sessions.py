"""The list of past games."""

import time
from functools import partial
from pathlib import Path, PurePath

from textual.binding import Binding

from bandit_tui.core.text import counted
from bandit_tui.render.history import record_lines, session_rows
from bandit_tui.render.lines import Line, Span, clickable, dim, fit, indent, line, padded, plain, window, wrap
from bandit_tui.storage.folder import home
from bandit_tui.storage.history import History, Rejected, Summary, make_history, read_summaries
from bandit_tui.ui.screens.page import Page, Publish, title_line

_REFRESH = 0.15  # seconds between two showings of a list that is still growing


class SessionsScreen(Page):
    BINDINGS = [
        Binding("r,enter", "open('replay')", "Replay", tooltip="Replay the selected game. Enter too."),
        Binding("e", "open('review')", "Review", tooltip="Review the selected game."),
        Binding("c", "resume", "Resume", tooltip="Go on with the selected game, if it is unfinished."),
        Binding("down,j", "move(1)", "Select", key_display="↑↓", tooltip="Select a game. Page keys, Home and End too."),
        Binding("up,k", "move(-1)"),
        Binding("pagedown", "move(15)"),
        Binding("pageup", "move(-15)"),
        Binding("home", "select(0)"),
        Binding("end", "select(1_000_000_000)"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.history = History([], {}, [])
        self.entries: list[Summary | Rejected] = []
        self.selected = 0
        self.complete = False

    def on_mount(self) -> None:
        self.in_background(self._read)

    def _read(self, publish: Publish) -> None:
        entries, shown = [], time.monotonic()
        for entry in read_summaries():
            entries.append(entry)
            if time.monotonic() > shown + _REFRESH:
                publish(partial(self._take, make_history(entries), False))
                shown = time.monotonic()
        publish(partial(self._take, make_history(entries), True))

    def _take(self, history: History, complete: bool) -> None:
        self.history, self.complete = history, complete
        self.entries = [*history.sessions, *history.rejected]

    def body(self, width: int, height: int) -> list[Line]:
        history = self.history
        count = dim(counted(len(history.sessions), "game") + ("" if self.complete else ", reading…"))
        damaged = [Span(f"{len(history.rejected):,} damaged, listed last", "bad")] if history.rejected else []
        top = [title_line("Sessions", [count], damaged, width), *indent(record_lines(history, width - 2)[:2]), []]
        if not self.entries:
            empty = f"No saved games in {home()} yet. Press n to start one." if self.complete else ""
            return top + indent(wrap(empty, width - 2))
        room = height - len(top) - 3
        shown = window(len(self.entries), room, self.selected)
        header, *rows = session_rows(history.sessions[shown.start : shown.stop])
        rows += [_damaged(entry) for entry in self.entries[shown.start : shown.stop] if isinstance(entry, Rejected)]
        listed = [self._row(k, text, width) for k, text in zip(shown, rows, strict=True)]
        return [*top, line("  ", header), *padded(listed, room), *indent(wrap(self._about(), width - 2))]

    def _row(self, k: int, text: Line, width: int) -> Line:
        if k == self.selected:
            return clickable(
                fit(Span(f"▸ {plain(text)}", "you bold reverse"), width, fill=Span(" ", "you reverse")),
                "open('replay')",
            )
        return clickable(fit(line("  ", text), width), f"select({k})")

    def _about(self) -> Span:
        entry = self.entries[self.selected]
        if isinstance(entry, Rejected):
            return Span(entry.reason, "bad")
        marks = ", ".join((f"show {entry.show}", *entry.marks))
        return dim(f"{entry.player}, {counted(entry.rounds, 'round')}, {marks}. Id: {entry.id}")

    def action_select(self, k: int) -> None:
        self.selected = max(min(k, len(self.entries) - 1), 0)
        self.redraw()

    def action_move(self, step: int) -> None:
        self.action_select(self.selected + step)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(3)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-3)

    def action_open(self, how: str) -> None:
        if self.entries:
            self.app.open_file(Path(self.entries[self.selected].file), review=how == "review")

    def action_resume(self) -> None:
        if self.entries:
            self.app.resume(Path(self.entries[self.selected].file))


def _damaged(entry: Rejected) -> Line:
    return line(Span("damaged  ", "bad"), PurePath(entry.file).name)
