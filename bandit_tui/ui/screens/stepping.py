"""Screens that run through rounds: on a clock, and, in a stored game, to any round."""

from textual.binding import Binding
from textual.timer import Timer

from bandit_tui.core.settings import Settings
from bandit_tui.play.playback import TICK, Pace
from bandit_tui.render.notation import Notation
from bandit_tui.storage.session import Session
from bandit_tui.ui.screens.page import Page

SPEED_KEYS = [
    Binding("plus,equals_sign", "speed(1)", "Faster", key_display="+", tooltip="Run faster."),
    Binding("minus", "speed(-1)", "Slower", key_display="-", tooltip="Run slower."),
]
STEP_KEYS = [
    Binding("right,l", "step(1)", "Step", key_display="←→", tooltip="One round back or on. h and l too."),
    Binding("left,h", "step(-1)"),
]
GO_TO_KEYS = [
    Binding("g", "ask_round", "Go to", tooltip="Go to a round by its number."),
    Binding("p,space", "toggle_run", "Run", tooltip="Run or pause. Space too."),
    *SPEED_KEYS,
    Binding("home", "go(0)", "Start", key_display="Home", show=False, tooltip="Go to the start."),
    Binding("end", "end", "End", key_display="End", show=False, tooltip="Go to the end."),
]


class RunningScreen(Page):
    """While it runs, `advance` is called with the rounds that are due."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.notation, self.pace = Notation.of(settings), Pace(settings.rounds)
        self._clock: Timer | None = None

    def advance(self, rounds: int) -> None:
        raise NotImplementedError

    def pause(self) -> None:
        self.pace.running = False
        if self._clock:
            self._clock.stop()
        self.redraw()

    def on_screen_suspend(self) -> None:
        self.pause()

    def action_toggle_run(self) -> None:
        if self.pace.running:
            self.pause()
        else:
            self.pace.start()
            self._clock = self.set_interval(TICK, self._tick)
            self.redraw()

    def action_speed(self, steps: int) -> None:
        self.pace.change(steps)
        self.redraw()

    def _tick(self) -> None:
        if self.pace.running and self.is_active and (rounds := self.pace.due()):
            self.advance(rounds)


class SteppingScreen(RunningScreen):
    """It stands at round `t` of a session, from `first` to the last one played."""

    first = 0

    def __init__(self, session: Session, t: int) -> None:
        super().__init__(session.game.settings)
        self.session, self.t, self.last = session, t, session.game.played

    def moved(self, before: int) -> None:
        raise NotImplementedError

    def advance(self, rounds: int) -> None:
        self.action_go(self.t + rounds)

    def action_go(self, t: int) -> None:
        before, self.t = self.t, min(max(t, self.first), self.last)
        if self.t == self.last:
            self.pause()
        self.moved(before)

    def action_step(self, rounds: int) -> None:
        self.pause()
        self.advance(rounds)

    def action_end(self) -> None:
        self.action_go(self.last)

    def action_ask_round(self) -> None:
        self.app.ask_round(self.first, self.last, self.action_go)

    def action_toggle_run(self) -> None:
        if self.t == self.last:
            self.action_go(self.first)
        super().action_toggle_run()

    def on_mouse_scroll_down(self) -> None:
        self.action_step(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_step(-1)
