"""The screen that plays the race back, round by round."""

from dataclasses import replace
from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import Tabs

from bandit_tui.core.settings import Settings
from bandit_tui.features.course.race.model import ROUNDS, RUNS, Race, run_race, with_fresh_runs
from bandit_tui.features.course.race.views import race_page, waiting_page
from bandit_tui.game.review.words.lessons import SETTLING
from bandit_tui.kit.charts.axes import scrubber
from bandit_tui.kit.layout import indent
from bandit_tui.kit.playback import Playback
from bandit_tui.kit.text import GoToRound, Line, dim
from bandit_tui.kit.ui.background import in_background
from bandit_tui.kit.ui.canvas import Canvas
from bandit_tui.kit.ui.keys import SPEED_KEYS, MenuItem
from bandit_tui.kit.ui.page import RunningPage
from bandit_tui.kit.ui.requests import Open, Place
from bandit_tui.kit.ui.widgets import Title, ViewTabs

_VIEWS = {"averages": "Averages", "games": "Every game"}
_STEP = 100  # rounds


class RaceScreen(RunningPage):
    BINDINGS = [
        Binding("p,space", "toggle_run", "Run", tooltip="Pause or run; at the end, watch it again. Space too."),
        Binding("end", f"go({ROUNDS})", "Skip", key_display="End", tooltip="Skip to the end."),
        Binding("r", "fresh_runs", "New draws", tooltip="Race again, in other games of the same kind."),
        Binding("tab", "next_view", "View", key_display="Tab", tooltip="Show the averages, or every game."),
        Binding("enter", "go_on", "Go on", key_display="Enter", show=False, tooltip="Skip; at the end, open lesson 4."),
        Binding("right,l", f"step({_STEP})", "Step", key_display="←→", tooltip=f"{_STEP} rounds back or on."),
        Binding("left,h", f"step(-{_STEP})"),
        *SPEED_KEYS,
        Binding("home", "go(0)", "Start", key_display="Home", show=False, tooltip="Go to the start."),
    ]
    MENU_ITEMS = (MenuItem("Proof", "proof", "See why UCB works: the proof of its guarantee, as a picture."),)

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.settings = settings
        self.playback = Playback(ROUNDS)
        self.race: Race | None = None
        self.t = 0
        self.tabs = ViewTabs(_VIEWS)
        self.picture = Canvas(self._draw_page, id="picture")
        self.scrubber = Canvas(self._draw_scrubber, id="scrubber")

    def compose_body(self) -> ComposeResult:
        with Horizontal(id="title"):
            yield Title("Race")
            yield self.tabs
        yield self.picture
        yield self.scrubber

    def on_mount(self) -> None:
        self.call_after_refresh(self._show_round)
        self._start()

    def own_keys(self) -> list[Binding]:
        """Return the keys, with the first two named for what they would do now."""
        run, skip, *others = super().own_keys()
        if self.t == ROUNDS:
            return [replace(run, description="Again"), replace(skip, show=False), *others]
        if self.playback.running:
            return [replace(run, description="Pause"), skip, *others]
        return [run, skip, *others]

    def _start(self) -> None:
        # The clock starts now, so that it can be paused, but no round passes until the runs are there.
        self.race = None
        self.t = 0
        in_background(self, partial(run_race, self.settings, RUNS, ROUNDS), self._show_race)
        if not self.playback.running:
            self.action_toggle_run()

    def _show_race(self, race: Race) -> None:
        if race.seed == self.settings.seed:
            self.race = race
            self._show_round()

    def action_fresh_runs(self) -> None:
        self.settings = with_fresh_runs(self.settings)
        self._start()
        self._show_round()

    def advance(self, rounds: int) -> None:
        if self.race is not None:
            self._go(self.t + rounds)

    def playback_changed(self) -> None:
        self.scrubber.redraw()
        self.key_bar.redraw()

    def action_toggle_run(self) -> None:
        if self.t == ROUNDS:
            self._go(0)
        super().action_toggle_run()

    def action_go(self, t: int) -> None:
        self.pause()
        self._go(t)

    def action_step(self, rounds: int) -> None:
        self.action_go(self.t + rounds)

    def on_canvas_clicked(self, clicked: Canvas.Clicked) -> None:
        if isinstance(clicked.target, GoToRound):
            self.action_go(clicked.target.t)

    def _go(self, t: int) -> None:
        self.t = min(max(t, 0), ROUNDS)
        if self.t == ROUNDS:
            self.pause()
        self._show_round()

    def _show_round(self) -> None:
        self.query_one(Title).set_remark(dim(f"round {self.t:,} of {ROUNDS:,}"))
        for canvas in (self.picture, self.scrubber, self.key_bar):
            canvas.redraw()

    def _draw_page(self, width: int, height: int) -> list[Line]:
        if self.race is None:
            return indent(waiting_page(RUNS, ROUNDS, width - 2, height))
        return indent(race_page(self.race, self.t, self.tabs.view == "games", width - 2, height))

    def _draw_scrubber(self, width: int, _height: int) -> list[Line]:
        return [scrubber(self.t, ROUNDS, width, self.playback)]

    @on(Tabs.TabActivated)
    def _show_view(self) -> None:
        self.picture.redraw()

    def action_next_view(self) -> None:
        self.tabs.action_next_tab()

    def action_go_on(self) -> None:
        if self.race is None or self.t < ROUNDS:
            self.action_go(ROUNDS)
        else:
            self.request(Open(Place.LESSON, SETTLING))

    def action_proof(self) -> None:
        self.request(Open(Place.PROOF))
