"""The concentration lab."""

from dataclasses import dataclass

import numpy as np
from textual import events, on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.message import Message
from textual.widgets import Tabs

from bandit_tui.core.arrays import Floats
from bandit_tui.features.lab.model.dials import DIALS, LabControls
from bandit_tui.features.lab.model.experiment import Lab, draw_deviations, make_lab
from bandit_tui.features.lab.views.dials import dial_readings
from bandit_tui.features.lab.views.views import DIALS_OF, OWN_DIAL, VIEWS, VIEWS_OF_DELTA, lab_view
from bandit_tui.kit.layout import indent
from bandit_tui.kit.text import Line, dim
from bandit_tui.kit.ui.background import in_instalments
from bandit_tui.kit.ui.canvas import Canvas
from bandit_tui.kit.ui.dials import Dial
from bandit_tui.kit.ui.keys import LAB
from bandit_tui.kit.ui.page import Page
from bandit_tui.kit.ui.requests import Open, Place
from bandit_tui.kit.ui.widgets import Title, ViewTabs

_REFRESH = 0.1  # seconds between two showings of a sample that is still growing


class LabScreen(Page):
    DEFAULT_CSS = "LabScreen ViewTabs { max-width: 85%; }"
    BINDINGS = [
        Binding("right,l", "choose(1)", "Dial", key_display="←→", tooltip="Choose one of this view's dials."),
        Binding("left,h", "choose(-1)"),
        Binding(
            "up,k,plus,equals_sign",
            "turn(1)",
            "Turn",
            key_display="↑↓",
            tooltip="Turn the dial. + and - too, or click its arrows.",
        ),
        Binding("down,j,minus", "turn(-1)"),
        Binding("tab", "next_view", "View", key_display="Tab", tooltip="The next view. 0 to 5 go straight to one."),
        PROOF,
        Binding(LAB.key, "stay"),
        Binding("x", "exponential", "Exponential", tooltip="Overlay a distribution that no σ fits."),
        Binding("d", "as_bonus", "δ = t^−α", tooltip="Tie δ to the round, as UCB does."),
        Binding("r", "reseed", "Redraw", tooltip="Draw again with the next seed."),
        *(Binding(str(number), f"view('{view}')") for number, view in enumerate(VIEWS)),
    ]

    @dataclass
    class SamplesDrawn(Message):
        lab: Lab
        deviations: Floats

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self.controls = LabControls(lab)
        self._chosen = {view: OWN_DIAL.get(view, "n") for view in VIEWS}
        self.shows_exponential = False
        self.dials = {name: Dial(name=name) for name in DIALS}
        self.tabs = ViewTabs(VIEWS)
        self.picture = Canvas(self._draw_view, id="picture")
        self.deviations = next(draw_deviations(lab))

    def compose_body(self) -> ComposeResult:
        with Horizontal(id="title"):
            yield Title("Lab")
            yield self.tabs
        with Horizontal(id="dials"):
            yield from self.dials.values()
        yield self.picture

    def on_mount(self) -> None:
        self._draw_samples(self.controls.lab)
        self.call_after_refresh(self._show_controls)

    def own_keys(self) -> list[Binding]:
        """The keys of other views work too, but come last."""
        belongs_to = {"exponential": ("psi",), "as_bonus": VIEWS_OF_DELTA}
        keys = super().own_keys()
        elsewhere = [key for key in keys if self.tabs.view not in belongs_to.get(key.action, VIEWS)]
        return [key for key in keys if key not in elsewhere] + elsewhere

    # The samples

    @work(thread=True, exclusive=True)
    def _draw_samples(self, lab: Lab) -> None:
        for drawn, _ in in_instalments(draw_deviations(lab), _REFRESH):
            self.post_message(self.SamplesDrawn(lab, np.concatenate(drawn)))

    @on(SamplesDrawn)
    def _show_samples(self, drawn: SamplesDrawn) -> None:
        if _draw_alike(drawn.lab, self.controls.lab):
            self.deviations = drawn.deviations
            self.picture.redraw()

    # The views

    def _draw_view(self, width: int, height: int) -> list[Line]:
        view = self.tabs.view
        return indent(lab_view(view, self.controls, self.deviations, self.shows_exponential, width - 2, height))

    @on(Tabs.TabActivated)
    def _show_view(self) -> None:
        self._show_controls()
        self.picture.redraw()
        self.key_bar.redraw()

    def action_view(self, view: str) -> None:
        self.tabs.active = view

    def action_next_view(self) -> None:
        self.tabs.action_next_tab()

    def action_exponential(self) -> None:
        self.shows_exponential = not self.shows_exponential or self.tabs.view != "psi"
        self.action_view("psi")
        self.picture.redraw()

    def action_stay(self) -> None:
        """The key that opens the lab must not reset its dials."""

    def action_proof(self) -> None:
        self.request(Open(Place.PROOF))

    # The dials

    @property
    def dial(self) -> str:
        """Each view remembers which of its dials is chosen."""
        return self._chosen[self.tabs.view]

    @dial.setter
    def dial(self, name: str) -> None:
        if name in DIALS_OF[self.tabs.view]:
            self._chosen[self.tabs.view] = name

    def action_choose(self, step: int) -> None:
        dials = DIALS_OF[self.tabs.view]
        self.dial = dials[(dials.index(self.dial) + step) % len(dials)]
        self._show_controls()

    def action_turn(self, step: int) -> None:
        self._set(self.controls.turned(self.dial, step))

    def on_dial_turned(self, turned: Dial.Turned) -> None:
        self.dial = turned.name
        if turned.steps:
            self.action_turn(turned.steps)
        else:
            self._show_controls()

    def on_mouse_scroll_up(self) -> None:
        self.action_turn(1)

    def on_mouse_scroll_down(self) -> None:
        self.action_turn(-1)

    def action_as_bonus(self) -> None:
        if self.tabs.view not in VIEWS_OF_DELTA:
            self.action_view("confidence")
        self.dial = "delta"
        self._set(self.controls.with_bonus_toggled())

    def action_reseed(self) -> None:
        self._set(self.controls.reseeded())

    def _set(self, controls: LabControls) -> None:
        if not _draw_alike(controls.lab, self.controls.lab):
            self.deviations = next(draw_deviations(controls.lab))
            self._draw_samples(controls.lab)
        self.controls = controls
        self._show_controls()
        self.picture.redraw()

    @on(events.Resize)
    def _show_controls(self) -> None:
        self.query_one(Title).set_remark(dim(f"seed {self.controls.lab.seed}"))
        readings = dial_readings(self.controls, DIALS_OF[self.tabs.view], self.size.width)
        for name, dial in self.dials.items():
            dial.display = name in readings
            dial.show(readings.get(name, ""), is_chosen=name == self.dial)


def _draw_alike(first: Lab, second: Lab) -> bool:
    return (first.machine, first.n, first.seed) == (second.machine, second.n, second.seed)


def open_lab(lab: Lab | None = None, *, speaks_of_rewards: bool) -> LabScreen:
    """Return the lab's screen: with the given experiment, or else the usual one in the language of the last screen."""
    return LabScreen(lab or make_lab(rewards=speaks_of_rewards))
