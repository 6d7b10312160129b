"""The lab's screen."""

import numpy as np
from textual import work
from textual.binding import Binding

from bandit_tui.core.arrays import Floats
from bandit_tui.features.lab.model.dials import DIALS, FIRST_DIALS, VIEWS, LabControls
from bandit_tui.features.lab.model.experiment import Lab, draw_deviations, make_lab
from bandit_tui.features.lab.views.pages import lab_view
from bandit_tui.kit.text import Line
from bandit_tui.kit.ui.background import in_instalments
from bandit_tui.kit.ui.dials import DialPage, dial_keys
from bandit_tui.kit.ui.keys import LAB

_REFRESH = 0.1  # seconds between two showings of a sample that is still growing


class LabScreen(DialPage[LabControls]):
    VIEWS = VIEWS
    DIALS = DIALS
    BINDINGS = [
        *dial_keys(VIEWS),
        Binding("r", "reseed", "New draws", tooltip="Draw new samples, with the next seed."),
        Binding(LAB.key, "stay"),
    ]

    def __init__(self, lab: Lab, view: str | None) -> None:
        super().__init__("Lab", LabControls(lab), FIRST_DIALS, view)
        self.deviations = next(draw_deviations(lab))

    @property
    def seed(self) -> int:
        return self.state.lab.seed

    def draw_view(self, width: int, height: int) -> list[Line]:
        return lab_view(self.tabs.view, self.state, self.deviations, width, height)

    def start_work(self, before: LabControls | None) -> None:
        lab = self.state.lab
        if before is None or not lab.draws_like(before.lab):
            self.deviations = next(draw_deviations(lab))
            self._draw_samples(lab)

    @work(thread=True, exclusive=True)
    def _draw_samples(self, lab: Lab) -> None:
        for drawn, _ in in_instalments(draw_deviations(lab), _REFRESH):
            self.call_later(self._show_samples, lab, np.concatenate(drawn))

    def _show_samples(self, lab: Lab, deviations: Floats) -> None:
        if lab.draws_like(self.state.lab):
            self.deviations = deviations
            self.picture.redraw()

    def action_reseed(self) -> None:
        self.show(self.state.reseeded())

    def action_stay(self) -> None:
        """Do nothing, so that the key that opens the lab does not reset its dials."""


def open_lab(lab: Lab | None = None, view: str | None = None, *, speaks_of_rewards: bool) -> LabScreen:
    """Return the lab's screen: with the given experiment, or else the usual one in the language of the last screen."""
    return LabScreen(lab or make_lab(rewards=speaks_of_rewards), view)
