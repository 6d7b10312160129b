"""Chooses which function draws a view of the lab, and lays out the lab's report for print."""

from bandit_tui.core.arrays import Floats
from bandit_tui.core.text import counted
from bandit_tui.features.lab.model.dials import LabControls
from bandit_tui.features.lab.model.experiment import (
    Lab,
    Tails,
    lab_in_rewards,
    measure,
    measured_spread,
    shown_deviations,
)
from bandit_tui.features.lab.model.findings import try_bonuses
from bandit_tui.features.lab.views.bonus import bonus_view, confidence_view, interval_formula, miss_table
from bandit_tui.features.lab.views.bounds import (
    chernoff_view,
    proxy_table,
    subgaussian_view,
    sums_view,
    tails_table,
    tails_view,
)
from bandit_tui.features.lab.words import words_of
from bandit_tui.kit.captions import family_title
from bandit_tui.kit.numbers import short
from bandit_tui.kit.text import Line, bold, line


def lab_view(view: str, controls: LabControls, deviations: Floats, width: int, height: int) -> list[Line]:
    """Draw one of the lab's views. The deviations are in losses."""
    if view == "bonus":
        trials = try_bonuses(controls.lab, measured_spread(deviations))
        return bonus_view(controls.lab, deviations, trials, width, height)
    lab = lab_in_rewards(controls.lab)
    if view == "psi":
        return subgaussian_view(lab, controls.shows_exponential, width, height)
    if view == "sums":
        return sums_view([lab.machine, *controls.added], width, height)

    deviations = shown_deviations(lab, deviations)
    spread = measured_spread(deviations)
    tails = measure(lab, spread)
    if view == "confidence":
        return confidence_view(lab, deviations, tails, controls.t, width, height)
    if view == "chernoff":
        return chernoff_view(lab, tails, controls.lam, width, height)
    return tails_view(lab, spread, tails, width, height)


def lab_text(lab: Lab, tails: Tails, width: int) -> list[Line]:
    """Lay out the lab's three tables, for when there is no terminal."""
    words = words_of(lab)
    mean = "mean reward" if lab.rewards else "mean"
    return [
        line(
            bold(f"The {family_title(lab.family)} machine with {mean} {short(tails.mean)}"),
            f": the average {words.mean} of {counted(lab.n, 'pull')}, seed {lab.seed}",
        ),
        line(
            f"The measured variance of {words.mean} is {short(tails.variance_of_mean)}. ",
            f"In theory it is {short(tails.variance / lab.n)}.",
        ),
        [],
        *tails_table(lab, tails, width),
        [],
        *proxy_table(lab, width),
        [],
        interval_formula(lab),
        *miss_table(lab, tails),
    ]
