"""The list of past games."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.message import Message
from textual.widgets import OptionList, Static

from bandit_tui.core.errors import BanditError
from bandit_tui.render.history import count_line, entry_details, history_rows, record_line
from bandit_tui.render.lines import Line, dim
from bandit_tui.storage.folder import home
from bandit_tui.storage.history import History, Rejected, Summary, make_history, read_summaries
from bandit_tui.storage.reader import read_session
from bandit_tui.storage.session import Session
from bandit_tui.ui.background import in_instalments
from bandit_tui.ui.inks import content_of
from bandit_tui.ui.messages import Notice, ReplayRequested, Request, ResumeRequested, ReviewRequested
from bandit_tui.ui.screens.page import Page
from bandit_tui.ui.widgets.choices import GameList
from bandit_tui.ui.widgets.title import Title

_REFRESH = 0.15  # seconds between two showings of a list that is still growing
_ROWS_WHILE_READING = 100


class SessionsScreen(Page):
    BINDINGS = [
        Binding("r", "replay", "Replay", tooltip="Replay the selected game. Enter too."),
        Binding("e", "review", "Review", tooltip="Review the selected game."),
        Binding("c", "resume", "Resume", tooltip="Go on with the selected game, if it is unfinished."),
        Binding("down,j", "next", "Select", key_display="↑↓", tooltip="Select a game. Page keys, Home and End too."),
        Binding("k", "previous"),
    ]

    @dataclass
    class HistoryRead(Message):
        history: History
        is_complete: bool
        rows: list[Line]  # a header, then one for each of the first entries

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Summary | Rejected] = []
        self.games = GameList(compact=True)

    def compose_body(self) -> ComposeResult:
        yield Title("Sessions", dim("reading…"))
        yield Static(id="record")
        yield Static(id="columns")
        yield self.games
        yield Static(id="details")

    def on_mount(self) -> None:
        self._read()

    @work(thread=True)
    def _read(self) -> None:
        try:
            for entries, is_complete in in_instalments(read_summaries(), _REFRESH):
                history = make_history(entries if is_complete else entries[:_ROWS_WHILE_READING])
                self.post_message(self.HistoryRead(history, is_complete, history_rows(history)))
        except BanditError as error:
            self.request(Notice(str(error)))

    @on(HistoryRead)
    def _show(self, read: HistoryRead) -> None:
        selected = self.selected
        self.entries = [*read.history.sessions, *read.history.rejected]
        header, *rows = read.rows
        self.games.set_options(content_of(row) for row in rows)
        self.games.highlighted = self.entries.index(selected) if selected in self.entries else 0
        if self.entries:
            self.query_one("#columns", Static).update(content_of(header))
        if read.is_complete:
            self._show_totals(read.history)

    def _show_totals(self, history: History) -> None:
        self.query_one(Title).set_remark(count_line(history))
        if self.entries:
            text = content_of(record_line(history))
        else:
            text = content_of(f"No saved games in {home()} yet. Press n to start one.")
        self.query_one("#record", Static).update(text)

    @property
    def selected(self) -> Summary | Rejected | None:
        if self.games.highlighted is None:
            return None
        return self.entries[self.games.highlighted]

    @on(OptionList.OptionHighlighted)
    def _show_details(self) -> None:
        if self.selected:
            self.query_one("#details", Static).update(content_of(entry_details(self.selected)))

    def action_next(self) -> None:
        self.games.action_cursor_down()

    def action_previous(self) -> None:
        self.games.action_cursor_up()

    @on(OptionList.OptionSelected)
    def action_replay(self) -> None:
        self._open_selected(ReplayRequested)

    def action_review(self) -> None:
        self._open_selected(ReviewRequested)

    def action_resume(self) -> None:
        if self.selected:
            self.request(ResumeRequested(Path(self.selected.file)))

    def _open_selected(self, request_for: Callable[[Session], Request]) -> None:
        if self.selected is None:
            return
        try:
            self.request(request_for(read_session(Path(self.selected.file))))
        except BanditError as error:
            self.request(Notice(str(error)))
