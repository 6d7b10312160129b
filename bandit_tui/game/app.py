"""The part of the app that plays one game and looks back at it.

A screen is imported when it is first opened, so that start-up does not grow with their number.
"""

from collections.abc import Callable
from dataclasses import replace

from bandit_tui.game.requests import (
    ContinueRequested,
    NextTableRequested,
    PlayRequested,
    RevealRequested,
    ReviewRequested,
)
from bandit_tui.game.session.game_session import GameSession
from bandit_tui.game.session.words import messages_about_saving
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.ui.app import BaseApp
from bandit_tui.kit.ui.page import Page
from bandit_tui.kit.ui.requests import Request
from bandit_tui.storage.disclosure import remember_revealed
from bandit_tui.storage.history import first_attempt
from bandit_tui.storage.session import Session
from bandit_tui.storage.store import SaveStatus


class GameApp(BaseApp):
    def __init__(self, opening: Request) -> None:
        super().__init__(opening)
        self.game: GameSession | None = None
        self.games_left: list[SaveStatus] = []  # how each was saved

    async def answer(self, request: Request) -> None:
        match request:
            case PlayRequested(game):
                await self.play(game)
            case ContinueRequested():
                await self.show_game()
            case NextTableRequested(table) if self.game and self.game.header.table == table:
                await self._go_on(self.game)
            case ReviewRequested():
                await self._review(request)
            case RevealRequested(asker, session, then) if asker in self.screen_stack:
                await self._ask_to_reveal(session, then)
            case _:
                await super().answer(request)

    @property
    def notation(self) -> Notation:
        """The language, losses or rewards, of the screen on top or else of the game in hand."""
        if len(self.screen_stack) > 1 and isinstance(self.screen, Page) and self.screen.notation is not Page.notation:
            return self.screen.notation
        return Notation.of(self.game.settings) if self.game else Notation()

    # The game

    async def play(self, game: GameSession) -> None:
        if game is not self.game:
            self.close_game()
        self.game = game
        await self.show_game()

    async def show_game(self) -> None:
        """Show the game in hand: its board, or its result if it is over."""
        from bandit_tui.game.play.screen import GameScreen

        if self.game is None:
            return
        if self.game.finished:
            from bandit_tui.game.result.screen import ResultScreen

            await self.start_over_with(ResultScreen(self.game.session, self.game.first_attempt, self.game.save_status))
        else:
            await self.start_over_with(GameScreen(self.game))

    async def _go_on(self, game: GameSession) -> None:
        if game.session.is_over:
            await self.start_over_with(self.result_of_set(game))
        else:
            game.go_to_next_table()
            await self.show_game()

    def result_of_set(self, game: GameSession) -> Page:
        from bandit_tui.game.result.screen import SetResultScreen

        return SetResultScreen(game.session, game.save_status)

    def close_down(self) -> None:
        self.close_game()
        self.exit_messages[:0] = messages_about_saving(self.games_left)  # first, so that what to share stays in view

    def close_game(self) -> None:
        if self.game is None:
            return
        self.game.close()
        if status := self.game.save_status:
            self.games_left.append(status)
        self.game = None

    # Looking back

    async def _review(self, request: ReviewRequested) -> None:
        from bandit_tui.game.review.model.review import Review
        from bandit_tui.game.review.screen import ReviewScreen

        session = request.session
        if not session.hides_means:  # its review opens with the means in view
            in_play = self._game_in_play_like(session)
            if in_play and in_play.session.hides_means and not request.revealed:
                await self._ask_to_reveal(session, lambda: self.post_message(replace(request, revealed=True)))
                return
            self._note_revealed(session)
        earlier = request.first_attempt or first_attempt(session)
        await self.open_page(ReviewScreen(Review(session, earlier, request.at, request.revealed)))

    async def action_help(self) -> None:
        from bandit_tui.game.help.screen import HelpScreen

        if isinstance(self.screen, HelpScreen):
            self.pop_screen()
        elif isinstance(self.screen, Page):
            await self.open_page(HelpScreen(self.notation, self.screen.all_keys(), self.screen.hints))

    # Questions

    async def _ask_to_reveal(self, session: Session, then: Callable[[], object]) -> None:
        from bandit_tui.game.dialogs import RevealDialog

        def reveal() -> None:
            self._note_revealed(session)
            then()

        session.require_help_allowed()
        if in_play := self._game_in_play_like(session):
            in_play.session.require_help_allowed()
        if not isinstance(self.screen, RevealDialog):
            await self.put_on_top(RevealDialog(in_play is not None, reveal))

    def _game_in_play_like(self, session: Session) -> GameSession | None:
        return self.game if self.game and self.game.is_in_play_like(session) else None

    def _note_revealed(self, session: Session) -> None:
        if session.hides_means and session.path:
            remember_revealed(session.header)
        if self.game:
            self.game.note_revealed(session)
