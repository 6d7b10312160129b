"""The whole app, and the table of what opens each place.

A route names its code as text, which is imported when the place is first opened. So start-up does not grow with the
number of screens.
"""

import os
import pkgutil
from collections.abc import Iterable
from functools import partial
from typing import Any

import msgspec
from textual.app import SystemCommand
from textual.reactive import Reactive
from textual.screen import Screen

from bandit_tui.game.app import GameApp
from bandit_tui.game.requests import NewGameRequested, ResumeRequested, RetryRequested
from bandit_tui.game.session.game_session import GameSession, Player
from bandit_tui.game.session.live_game import NewGame
from bandit_tui.kit.ui.keys import HOME, RATED, RATING
from bandit_tui.kit.ui.page import Page
from bandit_tui.kit.ui.requests import Notice, Open, Place, Request
from bandit_tui.kit.ui.themes import first_theme
from bandit_tui.storage.profile import Profile, glance_at_profile, record_spin, record_theme
from bandit_tui.storage.session import Session


class Route(msgspec.Struct, frozen=True):
    """How a place is opened, and how the menu lists it."""

    opener: str  # a screen's class, or a function that returns a screen or a request
    needs: tuple[str, ...] = ()  # attributes of the app, which it is given by name
    menu_title: str = ""  # empty for a place that is reached only from another
    about: str = ""

    def open(self, *arguments: object, **from_the_app: object) -> Any:
        return pkgutil.resolve_name(f"bandit_tui.{self.opener}")(*arguments, **from_the_app)


ROUTES = {
    Place.HOME: Route("app.home.screen:go_home", ("game",), "Home", HOME.tooltip),
    Place.DAILY: Route(
        "features.daily.screens:play_the_daily",
        ("player", "game"),
        "Daily",
        "Play today's rated game, the same for everyone.",
    ),
    Place.RATED_GAME: Route("features.daily.screens:play_rated", ("player", "game"), RATED.description, RATED.tooltip),
    Place.RATING: Route("features.daily.screens:RatingScreen", (), RATING.description, RATING.tooltip),
    Place.PUZZLES: Route(
        "features.puzzles.screen:PuzzlesScreen", (), "Puzzles", "Solve five positions, with one choice each."
    ),
    Place.NEW_GAME: Route("game.play.offers_screen:NewGameScreen", ("last_game",)),
    Place.TOUGHEST_RIVAL: Route("game.play.offers_screen:play_the_toughest_rival"),
    Place.SCENARIOS: Route("game.play.offers_screen:ScenariosScreen"),
    Place.OWN_GAME: Route("game.play.form_screen:FormScreen", ("last_game",)),
    Place.YOUR_GAMES: Route("features.history.screen:SessionsScreen"),
    Place.COURSE: Route("features.course.screens:CourseScreen"),
    Place.LESSON: Route("features.course.screens:LessonScreen"),
    Place.SUMMARY: Route("features.course.screens:SummaryScreen", (), "Summary", "Read every definition and result."),
    Place.LONG_RUN: Route("game.long_run.screen:LongRunScreen"),
    Place.LAB: Route("features.lab.screen:open_lab", ("speaks_of_rewards",)),
    Place.PROOF: Route("features.proof.screen:ProofScreen", (), "Proof", "See UCB's regret bound, and why it holds."),
}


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
