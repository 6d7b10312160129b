"""The base of a screen that has several views of one state, and dials that turn it."""

from collections.abc import Mapping
from typing import Generic

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import Tabs

from bandit_tui.kit.dials import Dial, State, dial_row, dials_in_view, next_in_circle
from bandit_tui.kit.layout import indent
from bandit_tui.kit.text import Line, TurnDial, dim
from bandit_tui.kit.ui.canvas import Canvas
from bandit_tui.kit.ui.page import Page
from bandit_tui.kit.ui.widgets import Title, ViewTabs


def dial_keys(views: Mapping[str, str]) -> list[Binding]:
    """Return the keys of every screen with dials. Each view's label begins with the digit that chooses it."""
    return [
        Binding("right,l", "choose(1)", "Dial", key_display="←→", tooltip="Choose one of this view's dials."),
        Binding("left,h", "choose(-1)"),
        Binding("up,k", "turn(1)", "Turn", key_display="↑↓", tooltip="Turn the chosen dial, or click its arrows."),
        Binding("down,j", "turn(-1)"),
        Binding("tab", "next_view", "View", key_display="Tab", tooltip="Show the next view. A digit chooses one."),
        *(Binding(label[0], f"view('{view}')") for view, label in views.items()),
    ]


class DialPage(Page, Generic[State]):
    """Tabs, a row of dials and a picture. A subclass fills in the tables, draws a view and starts any slow work."""

    DEFAULT_CSS = "DialPage ViewTabs { max-width: 85%; }"

    VIEWS: Mapping[str, str]  # each view's label
    DIALS: Mapping[str, Dial[State]]

    def __init__(self, title: str, state: State, chosen: Mapping[str, str], view: str | None = None) -> None:
        super().__init__()
        self.state = state
        self.chosen = dict(chosen)  # each view remembers its dial
        self.tabs = ViewTabs(self.VIEWS, view)
        self.picture = Canvas(lambda width, height: indent(self.draw_view(width - 2, height)), id="picture")
        self._heading = Title(title, dim(f"seed {self.seed}"))
        self._dial_row = Canvas(self._draw_dials, id="dials")

    @property
    def seed(self) -> int:
        """The seed of the draws on show."""
        raise NotImplementedError

    def draw_view(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def start_work(self, before: State | None) -> None:
        """Start the slow work that the state needs and `before` did not. `before` is None when the screen opens."""
        raise NotImplementedError

    def compose_body(self) -> ComposeResult:
        with Horizontal(id="title"):
            yield self._heading
            yield self.tabs
        yield self._dial_row
        yield self.picture

    def on_mount(self) -> None:
        self.start_work(None)

    def show(self, state: State) -> None:
        """Make `state` the screen's state, and draw it."""
        before = self.state
        self.state = state
        self.start_work(before)
        self._heading.set_remark(dim(f"seed {self.seed}"))
        self._redraw()

    @on(Tabs.TabActivated)
    def _redraw(self) -> None:
        self._dial_row.redraw()
        self.picture.redraw()

    def _draw_dials(self, width: int, _height: int) -> list[Line]:
        return [dial_row(self.DIALS, self.tabs.view, self.state, self._chosen_dial(), width)]

    def _chosen_dial(self) -> str:
        names = dials_in_view(self.DIALS, self.tabs.view, self.state)
        chosen = self.chosen.get(self.tabs.view, "")
        return chosen if chosen in names else names[0]

    def action_view(self, view: str) -> None:
        self.tabs.active = view

    def action_next_view(self) -> None:
        self.tabs.action_next_tab()

    def action_choose(self, step: int) -> None:
        names = dials_in_view(self.DIALS, self.tabs.view, self.state)
        self.chosen[self.tabs.view] = next_in_circle(names, self._chosen_dial(), step)
        self._dial_row.redraw()

    def action_turn(self, step: int) -> None:
        self.show(self.DIALS[self._chosen_dial()].turned(self.state, step))

    @on(Canvas.Clicked)
    def _click_dial(self, click: Canvas.Clicked) -> None:
        if isinstance(click.target, TurnDial):
            self.chosen[self.tabs.view] = list(self.DIALS)[click.target.dial]
            self._dial_row.redraw()
            if click.target.steps:
                self.action_turn(click.target.steps)

    def on_mouse_scroll_up(self) -> None:
        self.action_turn(1)

    def on_mouse_scroll_down(self) -> None:
        self.action_turn(-1)
