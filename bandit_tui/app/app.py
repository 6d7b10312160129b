"""The whole app: it answers each request with a screen, which it imports only then."""

import os
from collections.abc import Iterable
from functools import partial
from typing import Any

from textual.app import SystemCommand
from textual.reactive import Reactive
from textual.screen import Screen

from bandit_tui.app.routes import ROUTES
from bandit_tui.game.app import GameApp
from bandit_tui.game.requests import NewGameRequested, ResumeRequested, RetryRequested
from bandit_tui.game.session.game_session import GameSession, Player
from bandit_tui.game.session.new_game import NewGame
from bandit_tui.kit.ui.page import Page
from bandit_tui.kit.ui.requests import Notice, Open, Place, Request
from bandit_tui.kit.ui.themes import first_theme
from bandit_tui.storage.profile import Profile, glance_at_profile, record_spin, record_theme
from bandit_tui.storage.session import Session


class BanditApp(GameApp):
    theme = Reactive[str](lambda: first_theme(glance_at_profile().theme))

    def __init__(self, player: Player, opening: Request) -> None:
        super().__init__(opening)
        self.player = player
        if "TEXTUAL_ANIMATIONS" not in os.environ and not glance_at_profile().spin:
            self.animation_level = "none"

    async def answer(self, request: Request) -> None:
        match request:
            case Open():
                await self._open(request)
            case NewGameRequested(new_game):
                await self._begin(new_game)
            case ResumeRequested(path):
                await self.play(GameSession.resume_unless_held(path, self.game))
            case RetryRequested(session, kept):
                await self._retry(session, kept)
            case _:
                await super().answer(request)

    async def _open(self, request: Open) -> None:
        route = ROUTES[request.place]
        opened = route.open(*request.arguments, **{name: getattr(self, name) for name in route.needs})
        if isinstance(opened, Request):
            await self.answer(opened)
        else:
            await self.open_page(opened)

    # What a route may need

    @property
    def last_game(self) -> NewGame | None:
        return self.game.as_new_game() if self.game else None

    @property
    def speaks_of_rewards(self) -> bool:
        return self.notation.rewards

    # The keys that work everywhere

    async def action_back(self) -> None:
        if len(self.screen_stack) > 2:
            self.pop_screen()
        else:
            await self.action_open("HOME")

    async def action_open(self, place: str) -> None:
        await self.route(Open(Place[place]))

    # The menu, and what is remembered of it

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        commands = list(super().get_system_commands(screen))
        yield from commands
        for place, route in ROUTES.items():
            if route.menu_title and route.menu_title not in {command.title for command in commands}:
                yield SystemCommand(route.menu_title, route.about, partial(self.post_message, Open(place)))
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
            self.post_message(Notice(profile.notice))

    # Games

    async def _begin(self, new_game: NewGame) -> None:
        game = GameSession.new(new_game, self.player)
        game.is_first_ever = bool(self.game and self.game.is_first_ever and not self.game.live.played)
        await self.play(game)

    async def _retry(self, session: Session, kept: int) -> None:
        retry = GameSession.retry(session, kept, self.player)
        if self.game and self.game.settings == retry.settings:
            retry.autopilot = self.game.autopilot
        await self.play(retry)

    # Rated games

    def result_of_set(self, game: GameSession) -> Page:
        if not game.header.was_begun_as_rated:
            return super().result_of_set(game)
        from bandit_tui.features.daily.screens import RatedResultScreen

        return RatedResultScreen(game.session, game.save_status)
