"""The lecturer's screens, the lobby and the debrief, and the two apps that show them."""

import asyncio
from collections.abc import Callable

from msgspec.structs import replace
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import Tabs

from bandit_tui.core.errors import BanditError
from bandit_tui.core.text import counted
from bandit_tui.features.classroom.host.waiting import WaitingScreen
from bandit_tui.features.classroom.model.debrief import DEBRIEF_VIEWS, Debrief, Slide, make_debrief
from bandit_tui.features.classroom.model.room import Invitation, Room
from bandit_tui.features.classroom.views.debrief import debrief_page
from bandit_tui.features.classroom.views.lobby import Joined, count_line, lobby_page
from bandit_tui.game.app import GameApp
from bandit_tui.game.requests import ContinueRequested
from bandit_tui.kit.text import Line, dim
from bandit_tui.kit.ui.dialogs import Dialog
from bandit_tui.kit.ui.keys import NAMES
from bandit_tui.kit.ui.page import Page
from bandit_tui.kit.ui.requests import Notice, Request
from bandit_tui.kit.ui.widgets import Document, Title, ViewTabs

_WATCH = 0.5  # seconds between two looks at the room


class LobbyScreen(Page):
    BINDINGS = [Binding("x", "app.end_play", "End play", tooltip="Stop all games, and show the debrief."), NAMES]

    def __init__(self, room: Room, invitation: Invitation) -> None:
        super().__init__()
        self.document = Document(lambda *size: lobby_page(invitation, self._joined, self._rounds, *size))
        self._room = room
        self._rounds = room.record.game.settings.rounds
        self._joined: list[Joined] = []
        self._shows_names = True

    def compose_body(self) -> ComposeResult:
        yield Title("bandit-tui")
        yield self.document

    def on_mount(self) -> None:
        self.call_after_refresh(self._look_at_the_room)
        self.set_interval(_WATCH, self._look_at_the_room)

    def _look_at_the_room(self) -> None:
        room = self._room
        self._joined = [
            Joined(seat.name if self._shows_names else f"Seat {seat.number}", room.rounds_played(seat))
            for seat in room.record.seats
        ]
        self.query_one(Title).set_remark(count_line(self._joined, self._rounds, room.most_seats))
        self.document.redraw()

    def action_names(self) -> None:
        self._shows_names = not self._shows_names
        self._look_at_the_room()


class DebriefScreen(Page):
    BINDINGS = [
        Binding("tab", "turn(1)", "View", key_display="Tab", tooltip="The next view. ← → too.", priority=True),
        Binding("right,space,pagedown", "turn(1)", priority=True),  # as a presenter's remote sends them
        Binding("shift+tab,left,pageup", "turn(-1)", priority=True),
        NAMES,
        Binding(
            "enter", "answer", "Answer", key_display="Enter", tooltip="Go to the mistake, and then show its answer."
        ),
    ]

    def __init__(self, debrief: Debrief) -> None:
        super().__init__()
        self.debrief = debrief
        self.slide = Slide()
        self.tabs = ViewTabs({name: name for name in DEBRIEF_VIEWS})
        self.document = Document(self._draw_page)

    def compose_body(self) -> ComposeResult:
        with Horizontal(id="title"):
            yield Title("Debrief", dim(counted(len(self.debrief.verdicts), "student")))
            yield self.tabs
        yield self.document

    def _draw_page(self, width: int, height: int) -> list[Line]:
        return [[], *debrief_page(self.debrief, self.slide, width, height - 1)]

    @on(Tabs.TabActivated)
    def _show_page(self) -> None:
        self.slide = replace(self.slide, view=self.tabs.view)
        self.document.redraw(from_the_top=True)

    def _show(self, slide: Slide) -> None:
        self.slide = slide
        self.tabs.active = slide.view
        self.document.redraw()

    def action_turn(self, steps: int) -> None:
        self._show(self.slide.turned(steps))

    def action_names(self) -> None:
        self._show(self.slide.with_names_toggled())

    def action_answer(self) -> None:
        self._show(self.slide.with_answer_toggled())


class DebriefApp(GameApp):
    def __init__(self, debrief: Debrief) -> None:
        super().__init__(ContinueRequested())
        self._debrief = debrief

    async def answer(self, request: Request) -> None:
        await self.start_over_with(DebriefScreen(self._debrief))


class HostApp(GameApp):
    def __init__(self, room: Room, invitation: Invitation) -> None:
        super().__init__(ContinueRequested())
        self._room = room
        self._invitation = invitation

    async def answer(self, request: Request) -> None:
        await self.start_over_with(LobbyScreen(self._room, self._invitation))
        self.run_worker(self._debrief_once_play_ends())

    async def action_end_play(self) -> None:
        await self.put_on_top(EndPlayDialog(self._room.unfinished_games, self._end_play))

    def _end_play(self) -> None:
        try:
            self._room.end_play()
        except BanditError as error:
            self.call_later(self.tell, Notice(str(error)))

    async def _debrief_once_play_ends(self) -> None:
        while not self._room.has_ended:
            await asyncio.sleep(_WATCH)
        await asyncio.sleep(2 * _WATCH)  # until every seat has noticed
        try:
            debrief = await asyncio.to_thread(make_debrief, [self._room.folder])
        except BanditError as error:
            self.call_later(self.start_over_with, WaitingScreen([f"Play has ended, but {error}."]))
        else:
            self.call_later(self.start_over_with, DebriefScreen(debrief))


class EndPlayDialog(Dialog):
    BINDINGS = [Binding("y", "end", "End play"), Binding("escape", "close", "Play on", key_display="Esc")]

    def __init__(self, still_playing: int, end: Callable[[], object]) -> None:
        super().__init__(f"End play? No one can join or pull after that. Games still unfinished: {still_playing}.")
        self._end = end

    def action_end(self) -> None:
        self.close_and(self._end)
