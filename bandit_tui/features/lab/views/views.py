"""The lab's views: their names, their dials, and which function draws each."""

from bandit_tui.core.arrays import Floats
from bandit_tui.features.lab.model.bar import try_bars
from bandit_tui.features.lab.model.dials import LabControls
from bandit_tui.features.lab.model.experiment import measure, measured_spread
from bandit_tui.features.lab.model.spoken import lab_in_rewards, spoken_deviations
from bandit_tui.features.lab.views.bar import bar_view
from bandit_tui.features.lab.views.chernoff import chernoff_view
from bandit_tui.features.lab.views.confidence import confidence_view
from bandit_tui.features.lab.views.subgaussian import subgaussian_view
from bandit_tui.features.lab.views.sums import sums_view
from bandit_tui.features.lab.views.tails import tails_view
from bandit_tui.kit.text import Line

VIEWS = {
    "bar": "0 UCB",
    "tails": "1 Tails",
    "psi": "2 Sub-Gaussian",
    "confidence": "3 Confidence",
    "chernoff": "4 Best λ",
    "sums": "5 Sums",
}
# The dials that change each view.
DIALS_OF = {
    "bar": ("machine", "mean", "n", "delta", "sigma"),
    "tails": ("machine", "mean", "n", "epsilon", "sigma"),
    "psi": ("machine", "mean", "n", "sigma"),
    "confidence": ("machine", "mean", "n", "delta", "sigma"),
    "chernoff": ("machine", "mean", "n", "epsilon", "sigma", "lambda"),
    "sums": ("machine", "mean", "second", "third"),
}
VIEWS_OF_DELTA = [view for view, dials in DIALS_OF.items() if "delta" in dials]
OWN_DIAL = {"chernoff": "lambda", "sums": "second"}  # chosen at first; elsewhere, n is


def lab_view(
    view: str, controls: LabControls, deviations: Floats, exponential: bool, width: int, height: int
) -> list[Line]:
    """The deviations are in losses."""
    if view == "bar":
        trials = try_bars(controls.lab, measured_spread(deviations))
        return bar_view(controls.lab, deviations, trials, width, height)
    lab = lab_in_rewards(controls.lab)
    if view == "psi":
        return subgaussian_view(lab, exponential, width, height)
    if view == "sums":
        return sums_view([lab.machine, *controls.added], width, height)

    deviations = spoken_deviations(lab, deviations)
    spread = measured_spread(deviations)
    tails = measure(lab, spread)
    if view == "confidence":
        return confidence_view(lab, deviations, tails, controls.as_bonus, width, height)
    if view == "chernoff":
        return chernoff_view(lab, tails, controls.lam, width, height)
    return tails_view(lab, spread, tails, width, height)
