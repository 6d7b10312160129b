"""The list of past games."""

from functools import partial
from pathlib import Path

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import OptionList, Static

from bandit_tui.core.errors import BanditError
from bandit_tui.features.history.views import entry_row, header_row
from bandit_tui.features.history.words import count_line, entry_details, record_line
from bandit_tui.game.requests import ResumeRequested, ReviewRequested
from bandit_tui.game.review.model.verdict import LATEST_JUDGED, Verdict, latest_verdicts, verdicts_by_file
from bandit_tui.kit.text import dim
from bandit_tui.kit.ui.background import in_background, in_instalments
from bandit_tui.kit.ui.keys import LIST_KEYS, NEW, REVIEW
from bandit_tui.kit.ui.lists import GameList, ListPage
from bandit_tui.kit.ui.requests import Notice
from bandit_tui.kit.ui.themes import content_of
from bandit_tui.kit.ui.widgets import Title
from bandit_tui.storage.folder import home
from bandit_tui.storage.history import History, Rejected, Summary, make_history, read_summaries, records_by_conditions
from bandit_tui.storage.reader import read_session

_REFRESH = 0.15  # seconds between two showings of a list that is still growing


class SessionsScreen(ListPage):
    SCOPED_CSS = False
    CSS = """
    SessionsScreen {
        Static { padding: 0 1; }
        #record { height: 2; }
        #details { height: 7; border-top: solid $foreground 30%; }
        #columns, GameList { text-wrap: nowrap; text-overflow: ellipsis; }
        GameList, GameList:focus {
            height: 1fr; min-height: 5; padding-left: 1; background: $background; background-tint: 0%;
        }
        GameList > .option-list--option-highlighted {
            color: $foreground; background: $primary 30%; text-style: bold underline;
        }
    }
    """
    BINDINGS = [
        Binding(
            "enter",
            "open",
            "Open",
            key_display="Enter",
            tooltip="Continue the selected game, or review a finished one.",
        ),
        REVIEW,
        *LIST_KEYS,
    ]
    keys_in_the_bar = (NEW,)

    def __init__(self) -> None:
        super().__init__(GameList(compact=True))
        self.history = History([], {}, [])
        self.entries: list[Summary | Rejected] = []
        self.verdicts: dict[str, Verdict] = {}

    def compose_body(self) -> ComposeResult:
        yield Title("Your games", dim("reading…"))
        yield Static(id="record")
        yield Static(id="columns")
        yield self.choices
        yield Static(id="details")

    def on_mount(self) -> None:
        self._read()

    # Filling in

    @work(thread=True)
    def _read(self) -> None:
        try:
            for entries, is_complete in in_instalments(read_summaries(), _REFRESH):
                history = make_history(entries if is_complete else entries[:LATEST_JUDGED])
                rows = [content_of(entry_row(entry, None)) for entry in history.entries]
                self.call_later(self._show, history, rows, is_complete)
        except BanditError as error:
            self.request(Notice(str(error)))

    def _show(self, history: History, rows: list[Content], is_complete: bool) -> None:
        selected = self.selected
        self.history = history
        self.entries = history.entries
        self.choices.set_options(rows)
        self.choices.highlighted = self.entries.index(selected) if selected in self.entries else 0
        if self.entries:
            self._update("columns", content_of(header_row()))
        elif is_complete:
            self._update("record", content_of(f"No saved games in {home()} yet. Press n to start one."))
        if is_complete:
            self.query_one(Title).set_remark(count_line(history))
            in_background(self, partial(latest_verdicts, history.sessions), self._show_verdicts)

    def _show_verdicts(self, verdicts: dict[str, Verdict]) -> None:
        self.verdicts |= verdicts
        for row, entry in enumerate(self.entries):
            if entry.file in verdicts:
                self.choices.replace_option_prompt_at_index(row, content_of(entry_row(entry, verdicts[entry.file])))
        self._show_details()

    @on(OptionList.OptionHighlighted)
    def _judge_selected(self) -> None:
        entry = self.selected
        if isinstance(entry, Summary) and entry.file not in self.verdicts:
            in_background(self, partial(verdicts_by_file, [entry]), self._show_verdicts, group="selected")
        self._show_details()

    def _show_details(self) -> None:
        entry = self.selected
        if entry is None:
            return
        details = entry_details(entry, self.verdicts.get(entry.file))
        self._update("details", Content("\n").join(content_of(paragraph) for paragraph in details))
        if isinstance(entry, Summary):
            record = records_by_conditions(self.history.sessions).get(entry.conditions)
            self._update("record", content_of(record_line(entry, record)))

    def _update(self, name: str, content: Content) -> None:
        self.query_one(f"#{name}", Static).update(content)

    # Choosing

    @property
    def selected(self) -> Summary | Rejected | None:
        if self.choices.highlighted is None:
            return None
        return self.entries[self.choices.highlighted]

    @on(OptionList.OptionSelected)
    def action_open(self) -> None:
        entry = self.selected
        if isinstance(entry, Summary) and entry.result is None:
            self.request(ResumeRequested(Path(entry.file)))
        else:
            self.action_review()

    def action_review(self) -> None:
        if self.selected is None:
            return
        try:
            self.request(ReviewRequested(read_session(Path(self.selected.file))))
        except BanditError as error:
            self.request(Notice(str(error)))
