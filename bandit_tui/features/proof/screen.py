"""The proof of UCB's guarantee, as a picture."""

from functools import partial

from msgspec.structs import replace
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import Tabs

from bandit_tui.core.errors import BanditError
from bandit_tui.core.options import Options
from bandit_tui.core.settings import Settings
from bandit_tui.features.proof.model.counts import ProofCounts, count_runs
from bandit_tui.features.proof.model.defaults import DEFAULT_RUNS, check_size, most_runs, proof_settings
from bandit_tui.features.proof.model.dials import DIALS, ProofControls
from bandit_tui.features.proof.model.run import ProofRun, trace_run
from bandit_tui.features.proof.model.search import Sought, first_moment, next_seed
from bandit_tui.features.proof.views import views, words
from bandit_tui.kit.layout import indent, paragraphs
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.text import GoToRound, Line, dim
from bandit_tui.kit.ui.background import in_background
from bandit_tui.kit.ui.canvas import Canvas
from bandit_tui.kit.ui.dialogs import ask_for_round
from bandit_tui.kit.ui.dials import Dial
from bandit_tui.kit.ui.page import Page
from bandit_tui.kit.ui.widgets import Title, ViewTabs

_VIEWS = {"run": "1 One run", "events": "2 How often", "bound": "3 The bound"}
_STRIDES = 50  # presses of an arrow key from the first round to the last
_WIDTH_FOR_WORDS = 78


class ProofScreen(Page):
    BINDINGS = [
        Binding("up,k,plus,equals_sign", "turn(1)", "Turn", key_display="↑↓", tooltip="Turn the dial. + and - too."),
        Binding("down,j,minus", "turn(-1)"),
        Binding("d", "next_dial", "Dial", tooltip="Choose the next dial: α, σ, Δ or T."),
        Binding("right,l", "stride(1)", "Round", key_display="←→", tooltip="Move through the run, or drag its slider."),
        Binding("left,h", "stride(-1)"),
        Binding("e", "find('event')", "Find event", tooltip="The next run in which an average misleads."),
        Binding("tab", "next_view", "View", key_display="Tab", tooltip="The next view. 1, 2 and 3 go straight to one."),
        Binding("f", "find('late')", "Find late", tooltip="The next run with a late pull."),
        Binding("r", "find('any')", "Next run", tooltip="The same machines, with the next seed's losses."),
        Binding("m", "next_machine", "Machine", tooltip="Follow the next bad machine."),
        Binding("full_stop", "step(1)", "Step", key_display=", .", tooltip="One round back or on."),
        Binding("comma", "step(-1)"),
        Binding("g", "ask_round", "Go to", tooltip="Go to a round by its number. Home and End go to the ends."),
        Binding("home", f"stride({-2 * _STRIDES})"),
        Binding("end", f"stride({2 * _STRIDES})"),
        *(Binding(str(number), f"view('{view}')") for number, view in enumerate(_VIEWS, 1)),
    ]

    def __init__(self, settings: Settings | None = None, runs: int | None = None) -> None:
        super().__init__()
        self.controls = ProofControls.of(settings or proof_settings(Options()))
        self.notation = Notation.of(self.controls.settings)
        self.first_seed = self.controls.settings.seed  # of the many runs; the controls have that of the one on show
        self.runs = runs or DEFAULT_RUNS
        self.dial = DIALS[0]
        self.t = self.controls.settings.rounds
        self.run: ProofRun | None = None
        self.counts: ProofCounts | None = None
        self.tabs = ViewTabs(_VIEWS)
        self.picture = Canvas(self._draw_view, id="picture")
        self._notice = ""
        self._refusal = ""
        self._sought: Sought | None = None  # the kind of run that a key asked for, until it is on show

    def compose_body(self) -> ComposeResult:
        with Horizontal(id="title"):
            yield Title("Proof")
            yield self.tabs
        with Horizontal(id="dials"):
            for name in DIALS:
                yield Dial(name=name)
        yield self.picture

    def on_mount(self) -> None:
        self._start_runs()
        self.call_after_refresh(self._show_controls)

    @on(events.Resize)
    def _show_controls(self) -> None:
        self.query_one(Title).set_remark(dim(f"seed {self.controls.settings.seed}"))
        in_full = self.size.width >= _WIDTH_FOR_WORDS
        for name, dial in zip(DIALS, self.query(Dial), strict=True):
            dial.show(words.dial_reading(self.controls, name, in_full), is_chosen=name == self.dial)
        self.picture.redraw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "next_machine" or self.controls.with_next_machine().machine != self.controls.machine

    # The runs

    def _start_runs(self) -> None:
        settings = replace(self.controls.settings, seed=self.first_seed)
        runs = min(self.runs, most_runs(settings))
        self.counts = None
        self._refusal = ""
        try:
            check_size(settings, runs)
        except BanditError as error:
            self._refusal = f"Nothing to show: {error}."
            return
        self._trace()
        in_background(self, partial(count_runs, settings, runs), self._take_counts, group="counts")

    def _trace(self) -> None:
        in_background(self, partial(trace_run, self.controls.settings), self._take_run, group="run")

    def _take_run(self, run: ProofRun) -> None:
        if not views.is_run_of(run, self.controls.settings):
            return
        self.run = run
        if self._sought and self.counts:
            self._show_what_was_sought(run)
        self._show_controls()

    def _take_counts(self, counts: ProofCounts) -> None:
        if counts.settings != replace(self.controls.settings, seed=self.first_seed):
            return
        self.counts = counts
        if self._sought:
            self.action_find(self._sought)
        self.picture.redraw()

    def action_find(self, kind: Sought) -> None:
        """Before the runs are counted, it waits for them."""
        self.action_view("run")
        self._sought = kind
        self._notice = "Searching the runs…"
        if self.counts:
            self._go_to_run(self.counts, kind)
        self._show_controls()

    def _go_to_run(self, counts: ProofCounts, kind: Sought) -> None:
        seed = next_seed(counts, self.controls.settings.seed, kind)
        if seed is None:
            self._sought = None
            self._notice = words.not_found(counts, kind)
            return
        self._notice = ""
        self.controls = self.controls.with_seed(seed)
        self._trace()

    def _show_what_was_sought(self, run: ProofRun) -> None:
        first = first_moment(run, self._sought or "any")
        self._sought = None
        if first:
            self.t = first.t
        if first and first.machine is not None:
            self.controls = replace(self.controls, machine=first.machine)

    # The views

    def _draw_view(self, width: int, height: int) -> list[Line]:
        width -= 2
        settings = self.controls.settings
        if self._refusal or not self.controls.gap:
            reason = self._refusal or f"{words.NO_GAP} Turn the gap Δ up to make one of them bad."
            return indent(paragraphs(["", reason], width))
        if self.tabs.view == "events":
            return indent(views.events_view(settings, self.counts, width, height))
        if self.tabs.view == "bound":
            return indent(views.bound_view(settings, self.counts, width, height))
        return indent(views.run_view(self.controls, self.run, self.t, self._notice, width, height))

    @on(Tabs.TabActivated)
    def _show_view(self) -> None:
        self.picture.redraw()

    def action_view(self, view: str) -> None:
        self.tabs.active = view

    def action_next_view(self) -> None:
        self.tabs.action_next_tab()

    def action_next_machine(self) -> None:
        self.controls = self.controls.with_next_machine()
        self._show_controls()

    # The round

    def _go(self, t: int) -> None:
        self.action_view("run")
        self.t = min(max(t, 1), self.controls.settings.rounds)
        self._notice = ""
        self.picture.redraw()

    def action_step(self, rounds: int) -> None:
        self._go(self.t + rounds)

    def action_stride(self, strides: int) -> None:
        self.action_step(strides * max(self.controls.settings.rounds // _STRIDES, 1))

    def action_ask_round(self) -> None:
        ask_for_round(self, 1, self.controls.settings.rounds, self._go)

    def on_canvas_clicked(self, click: Canvas.Clicked) -> None:
        if isinstance(click.target, GoToRound):
            self._go(click.target.t)

    # The dials

    def action_next_dial(self) -> None:
        self.dial = DIALS[(DIALS.index(self.dial) + 1) % len(DIALS)]
        self._show_controls()

    def action_turn(self, step: int) -> None:
        before = self.controls.settings
        self.controls = self.controls.turned(self.dial, step)
        after = self.controls.settings
        if after != before:
            self.t = after.rounds if self.t == before.rounds else min(self.t, after.rounds)
            self._notice = ""
            self._sought = None
            self._start_runs()
        self._show_controls()

    def on_dial_turned(self, turned: Dial.Turned) -> None:
        self.dial = turned.name
        if turned.steps:
            self.action_turn(turned.steps)
        self._show_controls()

    def on_mouse_scroll_up(self) -> None:
        self.action_turn(1)

    def on_mouse_scroll_down(self) -> None:
        self.action_turn(-1)
