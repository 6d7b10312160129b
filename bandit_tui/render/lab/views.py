"""The lab's views: their names, their dials, and which function draws each."""

from bandit_tui.analysis.lab.bar import try_bars
from bandit_tui.analysis.lab.dials import LabControls
from bandit_tui.analysis.lab.experiment import measure, measured_spread
from bandit_tui.analysis.lab.spoken import spoken_deviations, spoken_lab
from bandit_tui.core.arrays import Floats
from bandit_tui.render.lab.bar import bar_view
from bandit_tui.render.lab.chernoff import chernoff_view
from bandit_tui.render.lab.confidence import confidence_view
from bandit_tui.render.lab.subgaussian import subgaussian_view
from bandit_tui.render.lab.sums import sums_view
from bandit_tui.render.lab.tails import tails_view
from bandit_tui.render.lines import Line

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
    lab = spoken_lab(controls.lab)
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
