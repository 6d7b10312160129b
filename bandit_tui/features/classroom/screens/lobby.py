"""The lobby of a hosted class, and the app that goes from it to the debrief and back."""

import asyncio
from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult
from textual.binding import Binding

from bandit_tui.core.command import command_text
from bandit_tui.core.errors import BanditError
from bandit_tui.features.classroom.model.debrief import debrief_of_sessions
from bandit_tui.features.classroom.model.room import Invitation, Lobby, Room
from bandit_tui.features.classroom.screens.debrief import AFTER_PLAY, WATCH, HostedDebriefScreen
from bandit_tui.features.classroom.views.lobby import count_line, lobby_page
from bandit_tui.game.app import GameApp
from bandit_tui.game.requests import ContinueRequested
from bandit_tui.kit.layout import centred, padded, wrap
from bandit_tui.kit.text import Line
from bandit_tui.kit.ui.dialogs import Dialog
from bandit_tui.kit.ui.keys import NAMES
from bandit_tui.kit.ui.page import Page
from bandit_tui.kit.ui.requests import Notice, Request
from bandit_tui.kit.ui.widgets import Document, Title


class LobbyScreen(Page):
    BINDINGS = [Binding("x", "app.end_play", "End play", tooltip="Stop all games, and show the debrief."), NAMES]

    def __init__(self, room: Room, invitation: Invitation) -> None:
        super().__init__()
        self.document = Document(self._draw_page)
        self._room = room
        self._invitation = invitation
        self._shows_names = True
        self._lobby = Lobby.of(room, self._shows_names)

    def compose_body(self) -> ComposeResult:
        yield Title("bandit-tui", count_line(self._lobby))
        yield self.document

    def on_mount(self) -> None:
        self.set_interval(WATCH, self._look_at_the_room)

    def _draw_page(self, width: int, height: int) -> list[Line]:
        return lobby_page(self._invitation, self._lobby, width, height)

    def _look_at_the_room(self) -> None:
        lobby = Lobby.of(self._room, self._shows_names)
        if lobby != self._lobby:
            self._lobby = lobby
            self.query_one(Title).set_remark(count_line(lobby))
            self.document.redraw()

    def action_names(self) -> None:
        self._shows_names = not self._shows_names
        self._look_at_the_room()


class EndedScreen(Page):
    """Stands in for the debrief while that is being worked out, or if there is none."""

    BINDINGS = [*AFTER_PLAY]

    def __init__(self, text: str) -> None:
        super().__init__()
        self._text = text

    def compose_body(self) -> ComposeResult:
        yield Title("bandit-tui")
        yield Document(lambda width, height: [*padded([], height // 2), *centred(wrap(self._text, width), width)])


class HostApp(GameApp):
    """Follows the room: the lobby while play is open, and the debrief once a key, a file or the deadline ends it."""

    def __init__(self, room: Room, invitation: Invitation) -> None:
        super().__init__(ContinueRequested())
        self._room = room
        self._invitation = invitation
        self._shown: tuple[int, bool] | None = None  # the game's number, and whether its play has ended

    async def answer(self, request: Request) -> None:
        await self._follow_the_room()
        self.set_interval(WATCH, lambda: self.call_later(self._follow_the_room))

    async def _follow_the_room(self) -> None:
        room = self._room
        has_ended = room.has_ended
        if self._shown == (room.record.game_number, has_ended):
            return
        self._shown = (room.record.game_number, has_ended)
        room.vote = None
        self.workers.cancel_group(self, "debrief")
        if has_ended and room.record.game.is_quiet:  # participants may see this screen
            export = command_text(["bandit-tui", "export", str(room.folder), "--output", "moves.csv"])
            await self.start_over_with(EndedScreen(f"Play has ended. To get everyone's choices, run: {export}"))
        elif has_ended:
            waiting = EndedScreen("Play has ended. Judging the moves…")
            await self.start_over_with(waiting)
            self.run_worker(self._make_debrief(waiting), group="debrief")
        else:
            await self.start_over_with(LobbyScreen(room, self._invitation))

    async def _make_debrief(self, waiting: EndedScreen) -> None:
        await asyncio.sleep(WATCH)  # until the moves that were under way are in
        screen: Page
        try:
            screen = HostedDebriefScreen(await asyncio.to_thread(debrief_of_sessions, self._room.sessions), self._room)
        except BanditError as error:
            screen = EndedScreen(f"Play has ended, but {error}.")
        self.call_later(self._take_the_place_of, waiting, screen)

    async def _take_the_place_of(self, waiting: EndedScreen, screen: Page) -> None:
        if waiting in self.screen_stack:
            await self.start_over_with(screen)

    async def _change_the_room(self, change: Callable[[], None]) -> None:
        try:
            change()
        except BanditError as error:
            await self.tell(Notice(str(error)))
        await self._follow_the_room()

    async def action_end_play(self) -> None:
        unfinished = self._room.unfinished_games
        question = (
            f"End play? No one can join or pull unless you reopen it with z. Games still unfinished: {unfinished}."
        )
        await self._confirm(question, self._room.end_play)

    async def action_reopen_play(self) -> None:
        game = self._room.record.game
        if game.shares_means and not game.is_quiet:
            question = "Reopen play? Anyone who has finished has seen true means that the others play on too."
            await self._confirm(question, self._room.reopen_play)
        else:
            await self._change_the_room(self._room.reopen_play)

    async def action_next_game(self) -> None:
        question = "Begin a new game? It takes the place of this debrief, and of everyone's review."
        if self._room.record.is_past_the_deadline:
            question += " The deadline is lifted."
        await self._confirm(question, self._begin_next_game)

    def _begin_next_game(self) -> None:
        if self._room.has_ended:  # a second press may have been on its way
            self._room.begin_next_game()

    async def _confirm(self, question: str, change: Callable[[], None]) -> None:
        await self.put_on_top(YesOrNoDialog(question, partial(self.call_later, self._change_the_room, change)))


class YesOrNoDialog(Dialog):
    BINDINGS = [Binding("y", "agree", "Yes"), Binding("escape", "close", "No", key_display="Esc")]

    def __init__(self, question: str, then: Callable[[], object]) -> None:
        super().__init__(question)
        self._then = then

    def action_agree(self) -> None:
        self.close_and(self._then)
