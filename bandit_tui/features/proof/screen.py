"""The screen of UCB's guarantee and its proof."""

from functools import partial

from textual.binding import Binding

from bandit_tui.core.game import Game
from bandit_tui.core.settings import Settings
from bandit_tui.features.proof.model.runs import ProofCounts, ProofRun, count_runs, trace_run
from bandit_tui.features.proof.model.state import DIALS, VIEWS, ProofState, Sought
from bandit_tui.features.proof.views.pages import proof_view
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.text import GoToRound, Line
from bandit_tui.kit.ui.background import in_background
from bandit_tui.kit.ui.canvas import Canvas
from bandit_tui.kit.ui.dialogs import ask_for_round
from bandit_tui.kit.ui.dials import DialPage, dial_keys


class ProofScreen(DialPage[ProofState]):
    VIEWS = VIEWS
    DIALS = DIALS
    BINDINGS = [
        *dial_keys(VIEWS),
        Binding("enter", "find('event')", "Bad luck", key_display="Enter", tooltip="Find a misleading average."),
        Binding("slash", "find('late')", "Late pull", key_display="/", tooltip="Find a pull past the threshold."),
        Binding("r", "find('any')", "New draws", tooltip="Play the same machines with the next seed's draws."),
        Binding("g", "ask_round", "Go to", tooltip="Go to a round by its number. Home and End go to the ends."),
        Binding("full_stop", "step(1)", "Step", key_display=", .", tooltip="Go one round back or on."),
        Binding("comma", "step(-1)"),
        Binding("home", "go(1)"),
        Binding("end", "end"),
    ]

    def __init__(self, settings: Settings | None = None, runs: int | None = None, game: Game | None = None) -> None:
        super().__init__("Proof", ProofState.of(settings, runs, game), chosen={})
        self.notation = Notation.of(self.state.settings)

    @property
    def seed(self) -> int:
        return self.state.settings.seed

    def draw_view(self, width: int, height: int) -> list[Line]:
        return proof_view(self.tabs.view, self.state, width, height)

    def start_work(self, before: ProofState | None) -> None:
        state = self.state
        if (before and before.settings == state.settings) or state.refusal:
            return
        in_background(self, partial(trace_run, state.settings), self._take_run, group="run")
        if state.counts is None:
            count = partial(count_runs, state.counted_settings, state.runs)
            in_background(self, count, self._take_counts, group="counts")

    def _take_run(self, run: ProofRun) -> None:
        self.show(self.state.with_run(run))

    def _take_counts(self, counts: ProofCounts) -> None:
        self.show(self.state.with_counts(counts))

    def action_find(self, sought: Sought) -> None:
        self.action_view("run")
        self.show(self.state.searching(sought))

    def action_go(self, t: int) -> None:
        self.action_view("run")
        self.chosen["run"] = "round"
        self.show(self.state.in_round(t))

    def action_step(self, rounds: int) -> None:
        self.action_go(self.state.t + rounds)

    def action_end(self) -> None:
        self.action_go(self.state.settings.rounds)

    def action_ask_round(self) -> None:
        ask_for_round(self, 1, self.state.settings.rounds, self.action_go)

    def on_canvas_clicked(self, click: Canvas.Clicked) -> None:
        if isinstance(click.target, GoToRound):
            self.action_go(click.target.t)
