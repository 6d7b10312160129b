"""The whole app: it answers each request with a screen, which it imports only then."""

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from textual.app import SystemCommand
from textual.reactive import Reactive
from textual.screen import Screen

from bandit_tui.play.game_session import GameSession, Player
from bandit_tui.play.new_game import NewGame
from bandit_tui.storage.history import read_history
from bandit_tui.storage.profile import Profile, glance_at_profile, record_spin, record_theme
from bandit_tui.storage.session import Session
from bandit_tui.ui import messages
from bandit_tui.ui.game_app import GameApp
from bandit_tui.ui.keys import HOME, RATED, RATING
from bandit_tui.ui.screens.page import Page
from bandit_tui.ui.themes import first_theme


class BanditApp(GameApp):
    theme = Reactive[str](lambda: first_theme(glance_at_profile().theme))

    def __init__(self, player: Player, opening: messages.Request) -> None:
        super().__init__(opening)
        self.player = player
        if "TEXTUAL_ANIMATIONS" not in os.environ and not glance_at_profile().spin:
            self.animation_level = "none"

    async def answer(self, request: messages.Request) -> None:
        match request:
            case messages.HomeRequested():
                await self.action_home()
            case messages.ContinueRequested():
                await self.show_game()
            case messages.NewGameRequested(new_game):
                await self._begin(new_game)
            case messages.ResumeRequested(path):
                await self.play(self._resumed(path))
            case messages.RetryRequested(session, kept):
                await self._retry(session, kept)
            case messages.RatedRequested(daily):
                await self._play_rated(daily)
            case messages.PageRequest():
                from bandit_tui.ui.pages import page_for

                await self.open_page(page_for(request, self._last_game()))
            case _:
                await super().answer(request)

    # The keys that work everywhere

    async def action_back(self) -> None:
        if len(self.screen_stack) > 2:
            self.pop_screen()
        else:
            await self.action_home()

    async def action_new_game(self) -> None:
        await self.route(messages.OffersRequested())

    async def action_course(self) -> None:
        await self.route(messages.CourseRequested())

    async def action_sessions(self) -> None:
        await self.route(messages.SessionsRequested())

    async def action_lab(self) -> None:
        from bandit_tui.analysis.lab.experiment import make_lab
        from bandit_tui.ui.screens.lab import LabScreen

        if not isinstance(self.screen, LabScreen):
            rewards = isinstance(self.screen, Page) and self.screen.notation.rewards
            await self.route(messages.LabRequested(make_lab(rewards=rewards)))

    async def action_home(self) -> None:
        from bandit_tui.ui.screens.home import HomeScreen

        if not isinstance(self.screen, HomeScreen):
            await self.start_over_with(HomeScreen(self.game))

    # The menu, and what is remembered of it

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        places = [
            ("Home", HOME.tooltip, messages.HomeRequested()),
            ("Daily", "Today's rated game, the same for everyone.", messages.RatedRequested(daily=True)),
            (RATED.description, RATED.tooltip, messages.RatedRequested()),
            (RATING.description, RATING.tooltip, messages.RatingRequested()),
            ("Puzzles", "Five positions, with one choice each.", messages.PuzzlesRequested()),
        ]
        commands = list(super().get_system_commands(screen))
        yield from commands
        for title, explanation, request in places:
            if title not in {command.title for command in commands}:
                yield SystemCommand(title, explanation, partial(self.post_message, request))
        if self.animation_level == "none":
            yield SystemCommand("Spinning reels", "Let the reels spin at each pull.", partial(self._set_spin, True))
        else:
            yield SystemCommand("Still reels", "Stop the reels from spinning.", partial(self._set_spin, False))

    def _set_spin(self, spin: bool) -> None:
        self.animation_level = "full" if spin else "none"
        self._tell_of_trouble(record_spin(spin))

    def watch_theme(self, before: str, chosen: str) -> None:
        if chosen != before:
            self._tell_of_trouble(record_theme(chosen))

    def _tell_of_trouble(self, profile: Profile) -> None:
        if profile.notice:
            self.post_message(messages.Notice(profile.notice))

    # Games

    def _last_game(self) -> NewGame | None:
        return self.game.as_new_game() if self.game else None

    async def _begin(self, new_game: NewGame) -> None:
        game = GameSession.new(new_game, self.player)
        game.is_first_ever = bool(self.game and self.game.is_first_ever and not self.game.live.played)
        await self.play(game)

    def _resumed(self, path: Path) -> GameSession:
        if self.game and self.game.is_saved_in(path) and not self.game.finished:
            return self.game
        return GameSession.resume(path)

    async def _retry(self, session: Session, kept: int) -> None:
        retry = GameSession.retry(session, kept, self.player)
        if self.game and self.game.settings == retry.settings:
            retry.autopilot = self.game.autopilot
        await self.play(retry)

    # Rated games

    def end_screen(self, game: GameSession) -> Page:
        if not game.header.was_begun_as_rated:
            return super().end_screen(game)
        from bandit_tui.ui.screens.rated_end import RatedEndScreen

        return RatedEndScreen(game.session, save_status=game.save_status)

    async def _play_rated(self, daily: bool) -> None:
        from bandit_tui.play import rated_game
        from bandit_tui.ui.screens.rated_end import RatedEndScreen

        history = read_history()
        if daily and (played := rated_game.finished_daily(history)):
            await self.start_over_with(RatedEndScreen(played))
        elif unfinished := rated_game.unfinished_rated_game(history):
            game = self._resumed(Path(unfinished.file))
            game.notice = rated_game.why_resumed(unfinished)
            await self.play(game)
        elif daily:
            await self.play(rated_game.new_daily(history, self.player))
        else:
            await self.play(rated_game.new_rated_game(self.player))
