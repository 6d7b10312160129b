"""The part of the app that plays one game and looks back at it.

A screen is imported when it is first opened, so that start-up does not grow with their number.
"""

from collections.abc import Callable
from dataclasses import replace

from bandit_tui.core.errors import BanditError
from bandit_tui.game.requests import ContinueRequested, PlayRequested, ReplayRequested, RevealRequested, ReviewRequested
from bandit_tui.game.session.game_session import GameSession
from bandit_tui.game.session.words import save_messages
from bandit_tui.kit.ui.app import BaseApp
from bandit_tui.kit.ui.page import Page
from bandit_tui.kit.ui.requests import Request
from bandit_tui.storage.disclosure import remember_revealed
from bandit_tui.storage.history import first_attempt
from bandit_tui.storage.session import Session


class GameApp(BaseApp):
    def __init__(self, opening: Request) -> None:
        super().__init__(opening)
        self.game: GameSession | None = None
        self.has_lost_rounds = False

    async def answer(self, request: Request) -> None:
        match request:
            case PlayRequested(game):
                await self.play(game)
            case ContinueRequested():
                await self.show_game()
            case ReplayRequested():
                await self._replay(request)
            case ReviewRequested():
                await self._review(request)
            case RevealRequested(asker, session, then) if asker in self.screen_stack:
                await self._ask_to_reveal(session, then)
            case _:
                await super().answer(request)

    # The game

    async def play(self, game: GameSession) -> None:
        if game is not self.game:
            self.close_game()
        self.game = game
        await self.show_game()

    async def show_game(self) -> None:
        """Its board, or its end."""
        from bandit_tui.game.play.screen import GameScreen

        if self.game is None:
            return
        if self.game.finished:
            await self.start_over_with(self.end_screen(self.game))
        else:
            await self.start_over_with(GameScreen(self.game))

    def end_screen(self, game: GameSession) -> Page:
        from bandit_tui.game.result.screen import EndScreen

        return EndScreen(game.session, game.first_attempt, game.save_status)

    def close_down(self) -> None:
        self.close_game()

    def close_game(self) -> None:
        if self.game is None:
            return
        self.game.close()
        if status := self.game.save_status:
            self.exit_messages += save_messages(status)
            self.has_lost_rounds |= status.unsaved > 0
        self.game = None

    # Looking back

    async def _replay(self, request: ReplayRequested) -> None:
        from bandit_tui.game.review.replay import ReplayScreen

        session = request.session
        if session.game.finished or session.header.show == "all":  # such a replay opens with the means in view
            if self._would_spoil(session) and not request.revealed:
                await self._ask_to_reveal(session, lambda: self.post_message(replace(request, revealed=True)))
                return
            self._note_revealed(session)
        earlier = request.first_attempt or first_attempt(request.session)
        await self.open_page(ReplayScreen(request.session, earlier, request.at, request.revealed))

    async def _review(self, request: ReviewRequested) -> None:
        from bandit_tui.game.review.screen import ReviewScreen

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
        from bandit_tui.game.help.screen import HelpScreen

        if isinstance(self.screen, HelpScreen):
            self.pop_screen()
        elif isinstance(self.screen, Page):
            await self.open_page(HelpScreen(self.screen.notation, self.screen.all_keys(), self.screen.hints))

    # Questions

    async def _ask_to_reveal(self, session: Session, then: Callable[[], object]) -> None:
        from bandit_tui.game.dialogs import RevealDialog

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
