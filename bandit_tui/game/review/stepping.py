"""A screen that stands at one round of a stored game."""

from bandit_tui.kit.text import GoToRound
from bandit_tui.kit.ui.canvas import Canvas
from bandit_tui.kit.ui.dialogs import ask_for_round
from bandit_tui.kit.ui.page import RunningPage
from bandit_tui.storage.session import Session


class SteppingPage(RunningPage):
    """Its round `t` lies between `first` and the last one played."""

    first = 0

    def __init__(self, session: Session, t: int) -> None:
        super().__init__(session.game.settings)
        self.session = session
        self.t = t
        self.last = session.game.played

    def moved(self, before: int) -> None:
        raise NotImplementedError

    def advance(self, rounds: int) -> None:
        self.action_go(self.t + rounds)

    def action_go(self, t: int) -> None:
        before = self.t
        self.t = min(max(t, self.first), self.last)
        if self.t == self.last:
            self.pause()
        self.moved(before)

    def action_step(self, rounds: int) -> None:
        self.pause()
        self.advance(rounds)

    def action_end(self) -> None:
        self.action_go(self.last)

    def action_ask_round(self) -> None:
        ask_for_round(self, self.first, self.last, self.action_go)

    def action_toggle_run(self) -> None:
        if self.t == self.last:
            self.action_go(self.first)
        super().action_toggle_run()

    def on_canvas_clicked(self, click: Canvas.Clicked) -> None:
        if isinstance(click.target, GoToRound):
            self.action_go(click.target.t)

    def wheel_turned(self, rounds: int) -> None:
        self.action_step(rounds)

    def on_mouse_scroll_down(self) -> None:
        self.wheel_turned(1)

    def on_mouse_scroll_up(self) -> None:
        self.wheel_turned(-1)
