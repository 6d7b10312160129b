"""The part of the app that plays one game and looks back at it.

A screen is imported when it is first opened, so that start-up does not grow with their number.
"""

from collections.abc import Callable
from dataclasses import replace

from textual import on

from bandit_tui.core.errors import BanditError
from bandit_tui.play.game_session import GameSession
from bandit_tui.render.saving import save_messages
from bandit_tui.storage.disclosure import remember_revealed
from bandit_tui.storage.history import first_attempt
from bandit_tui.storage.session import Session
from bandit_tui.ui import messages
from bandit_tui.ui.base_app import BaseApp
from bandit_tui.ui.screens.page import Page


class GameApp(BaseApp):
    def __init__(self, opening: messages.Request) -> None:
        """`opening` asks for the first screen."""
        super().__init__()
        self.game: GameSession | None = None
        self.exit_messages: list[str] = []  # for the terminal, once the app has gone
        self.has_lost_rounds = False
        self._opening = opening

    async def on_mount(self) -> None:
        await self.route(self._opening)

    @on(messages.Request)
    async def route(self, request: messages.Request) -> None:
        try:
            await self.answer(request)
        except BanditError as error:
            await self._tell(messages.Notice(str(error)))

    async def answer(self, request: messages.Request) -> None:
        match request:
            case messages.PlayRequested(game):
                await self.play(game)
            case messages.GameFinished():
                await self.show_game()
            case messages.ReplayRequested():
                await self._replay(request)
            case messages.ReviewRequested():
                await self._review(request)
            case messages.Question(asker) if asker not in self.screen_stack:
                pass  # a later key has closed it
            case messages.RevealRequested(_, session, then):
                await self._ask_to_reveal(session, then)
            case messages.FinishQuestion():
                await self._ask_to_finish(request)
            case messages.RoundQuestion():
                await self._ask_for_round(request)
            case messages.Notice():
                await self._tell(request)
            case messages.PrintAtExit(lines):
                self._print_at_exit(lines)

    # The game

    async def play(self, game: GameSession) -> None:
        if game is not self.game:
            self.close_game()
        self.game = game
        await self.show_game()

    async def show_game(self) -> None:
        """Its board, or its end."""
        from bandit_tui.ui.screens.game import GameScreen

        if self.game is None:
            return
        if self.game.finished:
            await self.start_over_with(self.end_screen(self.game))
        else:
            await self.start_over_with(GameScreen(self.game))

    def end_screen(self, game: GameSession) -> Page:
        from bandit_tui.ui.screens.end import EndScreen

        return EndScreen(game.session, game.first_attempt, game.save_status)

    def close_game(self) -> None:
        if self.game is None:
            return
        self.game.close()
        if status := self.game.save_status:
            self.exit_messages += save_messages(status)
            self.has_lost_rounds |= status.unsaved > 0
        self.game = None

    # Looking back

    async def _replay(self, request: messages.ReplayRequested) -> None:
        from bandit_tui.ui.screens.replay import ReplayScreen

        session = request.session
        if session.game.finished or session.header.show == "all":  # such a replay opens with the means in view
            if self._would_spoil(session) and not request.revealed:
                await self._ask_to_reveal(session, lambda: self.post_message(replace(request, revealed=True)))
                return
            self._note_revealed(session)
        earlier = request.first_attempt or first_attempt(request.session)
        await self.open_page(ReplayScreen(request.session, earlier, request.at, request.revealed))

    async def _review(self, request: messages.ReviewRequested) -> None:
        from bandit_tui.ui.screens.review import ReviewScreen

        session = request.session
        session.require_help_allowed()
        if not session.game.played:
            raise BanditError("This game has no rounds to review.")
        if self._would_spoil(session) and not request.revealed:
            await self._ask_to_reveal(session, lambda: self.post_message(replace(request, revealed=True)))
            return
        self._note_revealed(session)
        await self.open_page(ReviewScreen(session, request.at, request.direction))

    async def action_help(self) -> None:
        from bandit_tui.ui.screens.help import HelpScreen

        if isinstance(self.screen, HelpScreen):
            self.pop_screen()
        elif isinstance(self.screen, Page):
            await self.open_page(HelpScreen(self.screen.notation, self.screen.all_keys(), self.screen.hints))

    # Questions

    async def _ask_to_reveal(self, session: Session, then: Callable[[], object]) -> None:
        from bandit_tui.ui.screens.dialogs import RevealDialog

        def reveal() -> None:
            self._note_revealed(session)
            then()

        session.require_help_allowed()
        if self.game and self._is_in_play(session):
            self.game.session.require_help_allowed()
        if not isinstance(self.screen, RevealDialog):
            await self.put_on_top(RevealDialog(self._is_in_play(session), reveal))

    def _would_spoil(self, session: Session) -> bool:
        if self.game and self._is_in_play(session) and self.game.session.hides_means:
            return True
        return session.hides_means

    def _is_in_play(self, session: Session) -> bool:
        return self.game is not None and not self.game.finished and self.game.settings == session.game.settings

    def _note_revealed(self, session: Session) -> None:
        if session.hides_means and session.path:
            remember_revealed(session.header)
        if self.game:
            self.game.note_revealed(session)

    async def _ask_to_finish(self, question: messages.FinishQuestion) -> None:
        from bandit_tui.ui.screens.dialogs import FinishDialog

        if not isinstance(self.screen, FinishDialog):
            await self.put_on_top(FinishDialog(question.machine, question.rounds, question.then))

    async def _ask_for_round(self, question: messages.RoundQuestion) -> None:
        from bandit_tui.ui.screens.dialogs import RoundDialog

        if not isinstance(self.screen, RoundDialog):
            await self.put_on_top(RoundDialog(question.first, question.last, question.then))

    async def _tell(self, notice: messages.Notice) -> None:
        from bandit_tui.ui.screens.dialogs import Dialog

        if notice.repeat_at_exit:
            self._print_at_exit((notice.text,))
        if not isinstance(self.screen, Dialog):
            await self.put_on_top(Dialog(notice.text))

    def _print_at_exit(self, lines: tuple[str, ...]) -> None:
        """Once, however often it is asked for."""
        if not set(lines) <= set(self.exit_messages):
            self.exit_messages += lines
