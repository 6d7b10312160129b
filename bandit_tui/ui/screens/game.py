"""The game in play."""

import time
from dataclasses import replace

from textual.binding import Binding

from bandit_tui.core.errors import BanditError
from bandit_tui.core.game import FINISH, HUMAN
from bandit_tui.core.view import view_of
from bandit_tui.play.game_session import Seat
from bandit_tui.play.playback import TICK
from bandit_tui.render.board.status import pull_keys
from bandit_tui.render.lines import Line, Span, Text, button, joined
from bandit_tui.ui.screens.page import Publish
from bandit_tui.ui.screens.stepping import SPEED_KEYS, RunningScreen
from bandit_tui.ui.widgets.board import CURVE, Board

_PULL = Binding(
    "enter,space",
    "pull_selected",
    "Pull",
    tooltip="Pull a machine by its digit (0 is the tenth) or a click; Enter or Space pulls the selected one.",
)


class GameScreen(RunningScreen):
    BINDINGS = [
        _PULL,
        Binding("right,l", "move(1)", "Pick", key_display="←→", tooltip="Select a machine. h and l too."),
        Binding("left,h", "move(-1)"),
        Binding("p", "toggle_run", "Auto", tooltip="Run or pause the autopilot, a policy that plays for you."),
        Binding("f", "finish", "Finish", tooltip="Play all remaining rounds on the selected machine."),
        Binding("v", "reveal", "Reveal", tooltip="Show or hide the true means. The game is marked as revealed."),
        Binding("u", "autopilot_pull", "One auto pull", show=False, tooltip="Let the autopilot make one pull."),
        *(replace(binding, show=False) for binding in SPEED_KEYS),
        CURVE,
        *(Binding(str((machine + 1) % 10), f"pull({machine})") for machine in range(10)),
    ]

    def __init__(self, seat: Seat, running: bool = False) -> None:
        super().__init__(seat.live.settings)
        self.seat, pulls = seat, seat.live.game.pulls["you"]
        self.selected = int(pulls[-1]) if len(pulls) else 0
        self.board = Board(self.canvas, lambda: view_of(seat.live.game, seat.show, seat.ghost))
        self._starts_running = running
        self._speed_shown = seat.autopilot.spec != "ucb"

    def on_mount(self) -> None:
        if self._starts_running:
            self.action_toggle_run()
        if self.seat.live.settings.rival == "gittins":
            self.call_after_refresh(self._plan_ahead)

    def _plan_ahead(self) -> None:
        """Gittins remembers what it has worked out, so a dry run of its path spares every key the wait."""
        path = self.seat.live.rival_path()

        def dry_run(publish: Publish) -> None:
            for _ in path:
                publish(None)

        self.in_background(dry_run)

    def own_keys(self) -> list[Binding]:
        digits = pull_keys(self.seat.live.settings.arms)
        return [replace(key, key_display=digits) if key is _PULL else key for key in super().own_keys()]

    def body(self, width: int, height: int) -> list[Line]:
        return self.board.draw((width, height), self._notes(), self.selected)

    def _notes(self) -> list[Text]:
        seat = self.seat
        notes: list[Text] = [Span(seat.notice, "gold")] if seat.notice else []
        if seat.recorder and seat.recorder.trouble:
            notes.append(Span(f"Not being saved ({seat.recorder.trouble}). The game goes on.", "bad"))
        if self._speed_shown or self.pace.running:
            state = Span(f"Autopilot {seat.autopilot.title}, {self.pace.speed:,} rounds/s", "you")
            keys = [
                button("p", "Pause" if self.pace.running else "Run", "toggle_run"),
                button("u", "Step", "autopilot_pull"),
                button("-", "Slower", "speed(-1)"),
                button("+", "Faster", "speed(1)"),
            ]
            notes.append(joined([state, *keys], "  "))
        return notes

    def action_select(self, machine: int) -> None:
        self.selected = machine
        self.redraw()

    def action_move(self, step: int) -> None:
        self.action_select((self.selected + step) % self.seat.live.settings.arms)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-1)

    def action_pull(self, machine: int) -> None:
        if machine < self.seat.live.settings.arms and not self.seat.live.finished:
            self._pull(machine, HUMAN)
            self._after_pulls()

    def action_pull_selected(self) -> None:
        self.action_pull(self.selected)

    def action_finish(self) -> None:
        while not self.seat.live.finished:
            self.seat.pull(self.selected, FINISH)
        self._after_pulls()

    def action_autopilot_pull(self) -> None:
        self.advance(1)

    def action_speed(self, steps: int) -> None:
        self._speed_shown = True
        super().action_speed(steps)

    def action_toggle_run(self) -> None:
        self._speed_shown = True
        super().action_toggle_run()

    def advance(self, rounds: int) -> None:
        seat, deadline = self.seat, time.monotonic() + TICK / 2  # the other half is for keys and painting
        played = seat.live.played
        try:
            for _ in range(min(rounds, seat.live.settings.rounds - played)):
                self._pull(seat.live.advice(seat.autopilot), seat.autopilot.spec)
                if time.monotonic() > deadline:
                    break
        except BanditError as error:
            self.pause()
            self.app.tell(f"{error}. The game so far is kept.", at_exit=True)
        if seat.live.played > played:
            self._after_pulls()

    def action_curve(self) -> None:
        self.board.switch_curve()

    def action_reveal(self) -> None:
        seat = self.seat
        if seat.show == "all":
            seat.set_show(seat.header.unrevealed)
            self.board.changed()
        elif seat.was_revealed:
            self._reveal()
        else:
            self.app.confirm("Reveal the true means? The game will be marked as revealed.", self._reveal)

    def _reveal(self) -> None:
        self.seat.set_show("all")
        self.board.changed()

    def _pull(self, machine: int, by: str) -> None:
        self.seat.pull(machine, by)
        self.selected = machine

    def _after_pulls(self) -> None:
        self.seat.save()  # before anything is shown
        if self.seat.live.finished:
            self.pause()
            self.app.game_over()
        else:
            self.board.changed(spin=self.pace.leisurely)
