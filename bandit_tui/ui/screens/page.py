"""What all full screens share: the key bar, the keys that work everywhere, and a least size."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Static

from bandit_tui.render.lines import Line
from bandit_tui.render.notation import Notation
from bandit_tui.ui.keys import BACK, EVERYWHERE, HELP, LAB, LEARN, MENU, NEW, QUIT, SESSIONS
from bandit_tui.ui.messages import Request
from bandit_tui.ui.widgets.canvas import Canvas
from bandit_tui.ui.widgets.key_bar import key_bar

# The stylesheet keeps widgets at least this large, so that nothing is ever drawn into less.
_LEAST_WIDTH = 60
_LEAST_HEIGHT = 20


class Page(Screen[None]):
    """A subclass lists its own BINDINGS, the most needed first, and yields its widgets from `compose_body`."""

    BINDINGS = [*EVERYWHERE]

    # For its help.
    notation = Notation()
    hints = True

    def __init__(self) -> None:
        super().__init__()
        self.key_bar = Canvas(self._draw_key_bar, id="key-bar")
        self._too_small: Static | None = None

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield from self.compose_body()
        yield self.key_bar

    def request(self, request: Request) -> None:
        """Straight to the app, so that it keeps its place among the keys."""
        self.app.post_message(request)

    def own_keys(self) -> list[Binding]:
        """This screen's own keys that do something now."""
        keys = []
        for binding in type(self).BINDINGS:
            if isinstance(binding, Binding) and binding.description and binding not in EVERYWHERE:
                action, _, _ = binding.action.partition("(")
                if self.check_action(action, ()):
                    keys.append(binding)
        return keys

    def all_keys(self) -> list[Binding]:
        own = self.own_keys()
        taken = {binding.key for binding in own}
        return own + [binding for binding in EVERYWHERE if binding.key not in taken]

    def _draw_key_bar(self, width: int, _height: int) -> list[Line]:
        wanted = [binding for binding in self.own_keys() if binding.show]
        always = [HELP, MENU]
        least_width_for_quit = 80
        if self in self.app.screen_stack[2:]:
            always.insert(0, BACK)
            least_width_for_quit = 100
        if width >= least_width_for_quit:
            always.append(QUIT)
        return [key_bar([*wanted, NEW, LEARN, SESSIONS, LAB], always, width)]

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
