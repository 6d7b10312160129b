"""A screen that can run through rounds on a clock."""

from textual.timer import Timer

from bandit_tui.core.settings import Settings
from bandit_tui.play.playback import TICK, Playback
from bandit_tui.render.notation import Notation
from bandit_tui.ui.screens.page import Page


class RunningPage(Page):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.notation = Notation.of(settings)
        self.playback = Playback(settings.rounds)
        self._clock: Timer | None = None

    def advance(self, rounds: int) -> None:
        """Called with the rounds that are due."""
        raise NotImplementedError

    def playback_changed(self) -> None:
        """Called when it starts, stops or changes speed."""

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
