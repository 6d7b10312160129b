"""The app: it holds the game in play, and answers each request with a screen.

A screen is imported when it is first opened, so that start-up does not grow with their number.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from textual import on

from bandit_tui.core.errors import BanditError
from bandit_tui.core.game import Game
from bandit_tui.core.settings import Settings
from bandit_tui.play.game_session import GameSession, Player
from bandit_tui.play.new_game import NewGame
from bandit_tui.render.saving import save_messages
from bandit_tui.storage.history import first_attempt
from bandit_tui.storage.revealed import remember_revealed
from bandit_tui.storage.session import Session
from bandit_tui.ui import messages
from bandit_tui.ui.base_app import BaseApp
from bandit_tui.ui.screens.page import Page


class BanditApp(BaseApp):
    def __init__(self, player: Player, opening: messages.Request) -> None:
        """`opening` asks for the first screen."""
        super().__init__()
        self.player = player
        self.game: GameSession | None = None
        self.exit_messages: list[str] = []  # for the terminal, once the app has gone
        self.has_lost_rounds = False
        self._opening = opening

    async def on_mount(self) -> None:
        await self.route(self._opening)

    @on(messages.Request)
    async def route(self, request: messages.Request) -> None:
        try:
            await self._answer(request)
        except BanditError as error:
            await self._tell(messages.Notice(str(error)))

    async def _answer(self, request: messages.Request) -> None:
        match request:
            case messages.PlayRequested(game):
                await self._play(game)
            case messages.NewGameRequested(new_game):
                await self._begin(new_game)
            case messages.ScenariosRequested():
                await self._offer_scenarios()
            case messages.FormRequested():
                await self._open_form()
            case messages.ResumeRequested(path):
                await self._resume(path)
            case messages.RetryRequested(session, kept):
                await self._retry(session, kept)
            case messages.RaceRequested(settings):
                await self._open_race(settings)
            case messages.ProofRequested(settings, runs):
                await self._open_proof(settings, runs)
            case messages.GameFinished():
                await self._show_end()
            case messages.ReplayRequested():
                await self._replay(request)
            case messages.ReviewRequested():
                await self._review(request)
            case messages.GuaranteeRequested(game):
                await self._show_guarantee(game)
            case messages.CourseRequested(seed):
                await self.action_course(seed)
            case messages.LessonRequested(number, seed):
                await self._open_lesson(number, seed)
            case messages.LabRequested():
                await self._open_lab(request)
            case messages.RevealRequested(session, then):
                await self._ask_to_reveal(session, then)
            case messages.RoundQuestion():
                await self._ask_for_round(request)
            case messages.Notice():
                await self._tell(request)

    # Games

    async def _play(self, game: GameSession) -> None:
        from bandit_tui.ui.screens.game import GameScreen

        self.close_game()
        self.game = game
        await self.start_over_with(GameScreen(game))

    async def _begin(self, new_game: NewGame) -> None:
        game = GameSession.new(new_game, self.player)
        game.is_first_ever = bool(self.game and self.game.is_first_ever and not self.game.live.played)
        await self._play(game)

    def close_game(self) -> None:
        if self.game is None:
            return
        self.game.close()
        if status := self.game.save_status:
            self.exit_messages += save_messages(status)
            self.has_lost_rounds |= status.unsaved > 0
        self.game = None

    async def _resume(self, path: Path) -> None:
        if self.game and self.game.is_saved_in(path) and not self.game.finished:
            self.return_to_first_page()
        else:
            await self._play(GameSession.resume(path))

    async def _retry(self, session: Session, kept: int) -> None:
        retry = GameSession.retry(session, kept, self.player)
        if self.game and self.game.settings == retry.settings:
            retry.autopilot = self.game.autopilot
        await self._play(retry)

    async def _show_end(self) -> None:
        from bandit_tui.ui.screens.end import EndScreen

        if self.game and self.game.finished:
            await self.start_over_with(EndScreen(self.game))

    async def action_new_game(self) -> None:
        from bandit_tui.ui.screens.new_game import NewGameScreen

        await self.open_page(NewGameScreen(self._last_game()))

    async def _offer_scenarios(self) -> None:
        from bandit_tui.ui.screens.new_game import ScenariosScreen

        await self.open_page(ScenariosScreen())

    async def _open_form(self) -> None:
        from bandit_tui.ui.screens.new_game_form import FormScreen

        if not isinstance(self.screen, FormScreen):
            await self.push_screen(FormScreen(self._last_game()))

    def _last_game(self) -> NewGame | None:
        return self.game.as_new_game() if self.game else None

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
        if not session.game.played:
            raise BanditError("This game has no rounds to review.")
        if self._would_spoil(session) and not request.revealed:
            await self._ask_to_reveal(session, lambda: self.post_message(replace(request, revealed=True)))
            return
        self._note_revealed(session)
        await self.open_page(ReviewScreen(session, request.at, request.direction))

    async def _show_guarantee(self, game: Game) -> None:
        from bandit_tui.ui.screens.guarantee import GuaranteeScreen

        await self.open_page(GuaranteeScreen(game))

    async def action_sessions(self) -> None:
        from bandit_tui.ui.screens.sessions import SessionsScreen

        await self.open_page(SessionsScreen())

    # Learning

    async def action_course(self, seed: int | None = None) -> None:
        from bandit_tui.ui.screens.course import CourseScreen

        await self.open_page(CourseScreen(seed))

    async def _open_lesson(self, number: int, seed: int | None) -> None:
        from bandit_tui.ui.screens.lesson import LessonScreen

        await self.open_page(LessonScreen(number, seed))

    async def action_lab(self) -> None:
        from bandit_tui.analysis.lab.experiment import make_lab
        from bandit_tui.ui.screens.lab import LabScreen

        if not isinstance(self.screen, LabScreen):
            rewards = isinstance(self.screen, Page) and self.screen.notation.rewards
            await self._open_lab(messages.LabRequested(make_lab(rewards=rewards)))

    async def _open_lab(self, request: messages.LabRequested) -> None:
        from bandit_tui.ui.screens.lab import LabScreen

        await self.open_page(LabScreen(request.lab))

    async def _open_proof(self, settings: Settings | None, runs: int | None) -> None:
        from bandit_tui.ui.screens.proof import ProofScreen

        await self.open_page(ProofScreen(settings, runs))

    async def _open_race(self, settings: Settings) -> None:
        from bandit_tui.ui.screens.race import RaceScreen

        await self.open_page(RaceScreen(settings))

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

        if not isinstance(self.screen, RevealDialog):
            await self.push_screen(RevealDialog(self._is_in_play(session), reveal))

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

    async def _ask_for_round(self, question: messages.RoundQuestion) -> None:
        from bandit_tui.ui.screens.dialogs import RoundDialog

        if not isinstance(self.screen, RoundDialog):
            await self.push_screen(RoundDialog(question.first, question.last, question.then))

    async def _tell(self, notice: messages.Notice) -> None:
        from bandit_tui.ui.screens.dialogs import Dialog

        if notice.repeat_at_exit and notice.text not in self.exit_messages:
            self.exit_messages.append(notice.text)
        if not isinstance(self.screen, Dialog):
            await self.push_screen(Dialog(notice.text))
