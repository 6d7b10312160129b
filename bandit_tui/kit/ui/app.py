"""What the app needs apart from its routes: themes, the menu, and a short stack of screens."""

import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from textual import on
from textual.app import SystemCommand
from textual.reactive import Reactive
from textual.screen import Screen
from textual.theme import Theme, ThemeProvider
from textual.widget import Widget

from bandit_tui.core.errors import BanditError
from bandit_tui.kit.ui.keys import MENU, KeyboardApp, key_name
from bandit_tui.kit.ui.page import Page
from bandit_tui.kit.ui.requests import Ask, Notice, PrintAtExit, Request, StartOver
from bandit_tui.kit.ui.themes import DAY, NIGHT, THEMES, first_theme


class BaseApp(KeyboardApp):
    """The app without its routes. Every push is awaited, since Textual crashes if a half-built screen is closed."""

    TITLE = "bandit-tui"
    CSS_PATH = Path(__file__).with_name("app.tcss")

    theme = Reactive[str](first_theme)

    def __init__(self, opening: Request) -> None:
        """Take the request that opens the first screen."""
        super().__init__()
        self.exit_messages: list[str] = []  # for the terminal, once the app has gone
        self._opening = opening

    def on_load(self) -> None:
        sys.setswitchinterval(0.0005)  # so that a key waits little for a thread that is computing

    @property
    def available_themes(self) -> dict[str, Theme]:
        """Textual reads the stylesheet before a theme can be registered, and would have to read it again."""
        return THEMES

    async def run_action(self, action: Any, default_namespace: Any = None, namespaces: Any = None) -> bool:
        # Textual 8.2's OptionList raises a KeyError when it is paged while it has no room.
        is_paging = action in ("page_up", "page_down")
        if is_paging and isinstance(default_namespace, Widget) and not default_namespace.scrollable_content_region:
            return True
        return await super().run_action(action, default_namespace, namespaces)

    def quit_in_turn(self, return_code: int = 0) -> None:
        """Quit through the queue, as `q` does, so that a screen that is being built gets its widgets first."""
        self.call_later(self.exit, return_code=return_code)

    # Requests

    async def on_mount(self) -> None:
        await self.route(self._opening)

    @on(Request)
    async def route(self, request: Request) -> None:
        try:
            await self.answer(request)
        except BanditError as error:
            await self.tell(Notice(str(error)))

    async def answer(self, request: Request) -> None:
        """Do what a screen has asked for. A subclass answers more kinds of request."""
        match request:
            case StartOver(screen):
                await self.start_over_with(screen)
            case Ask(asker, dialog) if asker is self.screen:
                await self.put_on_top(dialog)
            case Notice():
                await self.tell(request)
            case PrintAtExit(lines):
                self._print_at_exit(lines)

    async def tell(self, notice: Notice) -> None:
        from bandit_tui.kit.ui.dialogs import Dialog

        if notice.repeat_at_exit:
            self._print_at_exit((notice.text,))
        if not isinstance(self.screen, Dialog):
            await self.put_on_top(Dialog(notice.text))

    def _print_at_exit(self, lines: tuple[str, ...]) -> None:
        """Queue these lines for the terminal, unless they are queued already."""
        if not set(lines) <= set(self.exit_messages):
            self.exit_messages += lines

    def close_down(self) -> None:
        """Put away whatever the app holds. It is called once the app has stopped, for whatever reason."""

    # The menu

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        """List every key in the menu, so that the mouse alone reaches everything."""
        if isinstance(screen, Page):
            for item in screen.menu_items():
                yield SystemCommand(item.description, item.tooltip, partial(self.run_action, item.action, screen))
            for key in screen.all_keys():
                if key is not MENU:
                    run = partial(self.run_action, key.action, screen)
                    yield SystemCommand(key.description, f"{key_name(key)}  {key.tooltip}", run)
        if self.current_theme.dark:
            yield SystemCommand("Light theme", "For a bright room or a projector.", partial(self._set_theme, DAY))
        else:
            yield SystemCommand("Dark theme", "The usual colours.", partial(self._set_theme, NIGHT))
        yield SystemCommand("Theme", "Choose from all colours.", self._choose_theme)

    def _set_theme(self, theme: Theme) -> None:
        self.theme = theme.name

    async def action_command_palette(self) -> None:  # type: ignore[override]
        from bandit_tui.kit.ui.menu import CommandsByWord, Menu

        if not isinstance(self.screen, Menu):
            await self.put_on_top(Menu([CommandsByWord]))

    async def _choose_theme(self) -> None:
        from bandit_tui.kit.ui.menu import Menu

        await self.put_on_top(Menu([ThemeProvider], placeholder="Search for themes…"))

    # The stack. At its bottom lies Textual's own blank screen, and on that the first page.

    async def action_back(self) -> None:
        if len(self.screen_stack) > 2:
            self.pop_screen()

    async def put_on_top(self, screen: Screen[Any]) -> None:
        """Push a screen, unless a key came after `q`: Textual would then build it without its widgets."""
        is_quitting = self.return_code is not None
        if not is_quitting:
            await self.push_screen(screen)

    async def open_page(self, page: Screen[None]) -> None:
        """Push a page in place of any earlier one of its kind, so that the stack stays short."""
        kinds = [type(screen) for screen in self.screen_stack]
        if type(page) in kinds:
            self._pop_to(kinds.index(type(page)))
        await self.put_on_top(page)

    async def start_over_with(self, page: Screen[None]) -> None:
        self._pop_to(1)
        await self.put_on_top(page)

    def _pop_to(self, depth: int) -> None:
        while len(self.screen_stack) > depth:
            self.pop_screen()
