"""The base of all full screens: the key bar, the keys that work everywhere, a least size, and a clock for rounds."""

from collections.abc import Callable
from dataclasses import replace

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen
from textual.timer import Timer
from textual.widgets import Input, Static

from bandit_tui.core.settings import Settings
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.playback import TICK, Playback
from bandit_tui.kit.text import Line
from bandit_tui.kit.ui.canvas import Canvas
from bandit_tui.kit.ui.keys import BACK, EVERYWHERE, HELP, HOME, MENU, QUIT, KeyboardApp, MenuItem, action_name, key_bar
from bandit_tui.kit.ui.requests import Request

# The stylesheet keeps widgets at least this large, so that nothing is ever drawn into less.
_LEAST_WIDTH = 60
_LEAST_HEIGHT = 20


class Page(Screen[None]):
    """A subclass lists its own BINDINGS, the most needed first, and yields its widgets from `compose_body`."""

    BINDINGS = [*EVERYWHERE]
    MENU_ITEMS: tuple[MenuItem, ...] = ()

    # For its help.
    notation = Notation()
    hints = True
    is_home = False
    keys_in_the_bar: tuple[Binding, ...] = ()  # those of the app that this screen lists after its own

    def __init__(self) -> None:
        super().__init__()
        self.key_bar = Canvas(self._draw_key_bar, id="key-bar")
        self._too_small: Static | None = None

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield from self.compose_body()
        yield self.key_bar

    def unless_held(self, act: Callable[[], object]) -> bool:
        """Act on the latest key only if it was pressed anew, and return False if it is plainly being held."""
        assert isinstance(self.app, KeyboardApp)
        return self.app.unless_held(lambda: self.is_active and act())

    def request(self, request: Request) -> None:
        """Post a request straight to the app, so that it keeps its place among the keys."""
        self.app.post_message(request)

    def own_keys(self) -> list[Binding]:
        """Return this screen's own keys that do something now."""
        keys = []
        for binding in type(self).BINDINGS:
            if isinstance(binding, Binding) and binding.description and binding not in EVERYWHERE:
                keys.append(binding)
        return [key for key in keys if self.check_action(action_name(key.action), ())]

    def menu_items(self) -> list[MenuItem]:
        """Return this screen's commands without a key that do something now."""
        return [item for item in self.MENU_ITEMS if self.check_action(action_name(item.action), ())]

    def all_keys(self) -> list[Binding]:
        own = self.own_keys()
        taken = {binding.key for binding in own}
        return own + [binding for binding in self._keys_of_the_app() if binding.key not in taken]

    def _keys_of_the_app(self) -> list[Binding]:
        """Return the app's keys that do something here. An app for one purpose has only some of them."""
        keys = list(EVERYWHERE)
        if self.is_home:
            keys.remove(BACK)
        elif self not in self.app.screen_stack[2:]:
            keys[keys.index(BACK)] = HOME
        return [key for key in keys if hasattr(self.app, f"action_{action_name(key.action)}")]

    def _draw_key_bar(self, width: int, _height: int) -> list[Line]:
        wanted = [binding for binding in self.own_keys() if binding.show]
        offered = self._keys_of_the_app()
        always = [key for key in (BACK, HOME, HELP, MENU) if key in offered]
        least_width_for_quit = 100 if BACK in offered else 80
        if width >= least_width_for_quit and QUIT in offered:
            always.append(QUIT)
        if isinstance(self.focused, Input):  # which takes ? and q as text
            always = [replace(key, key_display="F1") if key is HELP else key for key in always if key is not QUIT]
        wanted += [key for key in self.keys_in_the_bar if key in offered]
        return [key_bar(wanted, always, width)]

    async def on_resize(self) -> None:
        width, height = self.size
        is_too_small = width < _LEAST_WIDTH or height < _LEAST_HEIGHT
        if self._too_small is None and is_too_small:
            self._too_small = Static(id="too-small")
            await self.mount(self._too_small)
        if self._too_small is not None:
            needed = f"{_LEAST_WIDTH}×{_LEAST_HEIGHT}"
            self._too_small.update(f"Too small: {width}×{height}. Make the window at least {needed}, or press q.")
            self._too_small.display = is_too_small


class RunningPage(Page):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.notation = Notation.of(settings)
        self.playback = Playback(settings.rounds)
        self._clock: Timer | None = None

    def advance(self, rounds: int) -> None:
        """Play the rounds that the clock says are due."""
        raise NotImplementedError

    def playback_changed(self) -> None:
        """Show that the clock has started, stopped or changed speed."""

    def pause(self) -> None:
        if self._clock and self.playback.running:
            self.playback.stop()
            self._clock.stop()
            self.playback_changed()

    def on_screen_suspend(self) -> None:
        self.pause()

    def action_toggle_run(self) -> None:
        if self.playback.running:
            self.pause()
            return
        self.playback.start()
        self._clock = self.set_interval(TICK, self._tick)
        self.playback_changed()

    def action_speed(self, steps: int) -> None:
        self.playback.change_speed(steps)
        self.playback_changed()

    def _tick(self) -> None:
        if not (self.playback.running and self.is_active):
            return
        if rounds := self.playback.rounds_due():
            self.advance(rounds)
