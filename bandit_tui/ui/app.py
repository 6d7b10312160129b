"""The app: it holds the game in play, and routes between the screens."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from textual.app import App, SystemCommand
from textual.binding import Binding
from textual.reactive import Reactive
from textual.screen import Screen
from textual.theme import Theme, ThemeProvider
from textual.widget import AwaitMount
from textual.widgets import OptionList

from bandit_tui.analysis.lab.experiment import Lab, make_lab
from bandit_tui.core.errors import BanditError
from bandit_tui.core.game import Game
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.settings import Settings
from bandit_tui.play.game_session import Player, Seat
from bandit_tui.play.new_game_form import Order
from bandit_tui.storage.history import first_attempt
from bandit_tui.storage.reader import read_session
from bandit_tui.storage.session import Session
from bandit_tui.ui.screens.dialogs import Confirm, Dialog, GoTo
from bandit_tui.ui.screens.end import EndScreen, GuaranteeScreen
from bandit_tui.ui.screens.game import GameScreen
from bandit_tui.ui.screens.help import HelpScreen
from bandit_tui.ui.screens.lab import LabScreen
from bandit_tui.ui.screens.menu import Menu
from bandit_tui.ui.screens.new_game import NewGameScreen
from bandit_tui.ui.screens.page import EVERYWHERE, MENU, Page
from bandit_tui.ui.screens.replay import ReplayScreen
from bandit_tui.ui.screens.review import ReviewScreen
from bandit_tui.ui.screens.sessions import SessionsScreen
from bandit_tui.ui.themes import THEMES, first_theme
from bandit_tui.ui.widgets.keybar import key_name

_LONG_GAME = 10_000


class BanditApp(App[None]):
    TITLE = "bandit-tui"
    CSS_PATH = "app.tcss"
    BINDINGS = [Binding("ctrl+c", "quit", priority=True)]

    theme = Reactive[str](first_theme)

    def __init__(self, player: Player, opening: Callable[["BanditApp"], None]) -> None:
        """`opening` shows the first screen, with one of this class's methods."""
        super().__init__()
        self.player, self._opening = player, opening
        self.seat: Seat | None = None
        self.farewells: list[str] = []  # for the terminal, once the app has gone

    @property
    def available_themes(self) -> dict[str, Theme]:
        """Textual reads the stylesheet before a theme can be registered, and would have to read it again."""
        return THEMES

    def on_mount(self) -> None:
        self._opening(self)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        """Every key is in the menu, so that the mouse alone reaches everything."""
        if isinstance(screen, Page):
            for key in (*screen.own_keys(), *(key for key in EVERYWHERE if key is not MENU)):
                run = partial(self.run_action, key.action, screen)
                yield SystemCommand(key.description, f"{key_name(key)}  {key.tooltip}", run)
        yield SystemCommand("Theme", "Change the colours.", self.action_change_theme)

    async def run_action(self, action: Any, default_namespace: Any = None, namespaces: Any = None) -> bool:
        if isinstance(default_namespace, OptionList):  # its paging crashes while it has no room; our lists are short
            action = {"page_up": "first", "page_down": "last"}.get(action, action)
        return await super().run_action(action, default_namespace, namespaces)

    def action_command_palette(self) -> None:
        if not isinstance(self.screen, Menu):
            self.push_screen(Menu())

    def search_themes(self) -> None:
        self.push_screen(Menu([ThemeProvider], placeholder="Search for themes…"))

    # Games

    def play(self, seat: Seat, running: bool = False) -> None:
        self.leave_seat()
        self.seat = seat
        self._restart_with(GameScreen(seat, running))

    def game_over(self) -> None:
        if self.seat and isinstance(self.screen, GameScreen):
            self._restart_with(EndScreen(self.seat))

    def leave_seat(self) -> None:
        if self.seat:
            self.seat.close()
            self.farewells += self.seat.farewell()
            self.seat = None

    def retry(self, session: Session, kept: int) -> None:
        if kept == session.game.settings.rounds:
            self.tell("This is the end of the game. Step back to the round that you want to retry from.")
            return
        with self._telling_errors():
            seat = Seat.retry(session, kept, self.player)
            if self.seat and self.seat.live.settings == seat.live.settings:
                seat.autopilot = self.seat.autopilot
            self.play(seat)

    def resume(self, path: Path) -> None:
        if self.seat and self.seat.is_saved_in(path) and not self.seat.live.finished:
            self._pop_to(2)
            return
        with self._telling_errors():
            self.play(Seat.resume(path))

    def watch_long_game(self, settings: Settings) -> None:
        """On the same machines. With UCB on both sides there would be only one curve to see."""
        seat = Seat.new(replace(settings, rounds=max(settings.rounds, _LONG_GAME), rival="ucb"), "all", self.player)
        seat.autopilot = seat.live.settings.policy("thompson")
        self.play(seat, running=True)

    def action_new_game(self) -> None:
        if self.seat:
            last = Order(self.seat.live.settings, self.seat.header.show, self.seat.autopilot)
        else:
            settings = make_settings(Options())
            last = Order(settings, "open", settings.policy("ucb"))
        self.push_screen(NewGameScreen(last), self._start_order)

    def _start_order(self, order: Order | None) -> None:
        if order:
            seat = Seat.new(order.settings, order.show, self.player)
            seat.autopilot = order.autopilot
            self.play(seat)

    # Looking back

    def open_file(self, path: Path, review: bool) -> None:
        with self._telling_errors():
            (self.review if review else self.replay)(read_session(path))

    def replay(self, session: Session, ghost: Game | None = None, at: int = 0, revealed: bool = False) -> None:
        self._open(ReplayScreen(session, ghost or first_attempt(session), at, revealed))

    def review(self, session: Session, at: int = 0, direction: int = 0, revealed: bool = False) -> None:
        if not session.game.played:
            self.tell("This game has no rounds to review.")
        elif session.secret and not revealed:
            self.confirm_reveal(session, partial(self.review, session, at, direction, True))
        else:
            self._note_revealed(session)
            self._open(ReviewScreen(session, at, direction))

    def guarantee(self, game: Game) -> None:
        self._open(GuaranteeScreen(game))

    def action_sessions(self) -> None:
        self._open(SessionsScreen())

    def action_lab(self) -> None:
        if not isinstance(self.screen, LabScreen):
            self.lab(make_lab())

    def lab(self, lab: Lab) -> None:
        self._open(LabScreen(lab))

    def action_help(self) -> None:
        if isinstance(self.screen, HelpScreen):
            self.pop_screen()
        elif isinstance(self.screen, Page):
            self._open(HelpScreen(self.screen))

    # Questions

    def tell(self, message: str, at_exit: bool = False) -> None:
        if at_exit and message not in self.farewells:
            self.farewells.append(message)
        if not isinstance(self.screen, Dialog):
            self.push_screen(Dialog(message))

    def confirm(self, question: str, then: Callable[[], None]) -> None:
        self.push_screen(Confirm(question), lambda yes: then() if yes else None)

    def confirm_reveal(self, session: Session, then: Callable[[], None]) -> None:
        def reveal() -> None:
            self._note_revealed(session)
            then()

        self.confirm("This game is not finished. Reveal its true means and the rival's pulls?", reveal)

    def ask_round(self, first: int, last: int, then: Callable[[int], None]) -> None:
        self.push_screen(GoTo(first, last), lambda t: None if t is None else then(t))

    def _note_revealed(self, session: Session) -> None:
        """Looking at the game in play through its file counts as revealing it."""
        if self.seat and self.seat.live.settings == session.game.settings:
            self.seat.note_shown("all")

    @contextmanager
    def _telling_errors(self) -> Iterator[None]:
        try:
            yield
        except BanditError as error:
            self.tell(str(error))

    # The stack of screens. At its bottom lies Textual's own blank one.

    async def action_back(self) -> None:
        if len(self.screen_stack) > 2:
            self.pop_screen()

    async def _replace_screen(self, screen: Screen[Any]) -> Screen[Any]:
        if not screen.is_mounted:  # Textual's widgets crash if their screen is removed half built
            await AwaitMount(screen, [screen])
        return await super()._replace_screen(screen)

    def _open(self, page: Page) -> None:
        """A page takes the place of an earlier one of its kind, so the stack stays short."""
        kinds = [type(screen) for screen in self.screen_stack]
        if type(page) in kinds:
            self._pop_to(kinds.index(type(page)))
        self.push_screen(page)

    def _restart_with(self, page: Page) -> None:
        self._pop_to(1)
        self.push_screen(page)

    def _pop_to(self, depth: int) -> None:
        while len(self.screen_stack) > depth:
            self.pop_screen()
