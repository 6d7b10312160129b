"""The lab's chart of tails, for an image file."""

from msgspec.structs import replace

from bandit_tui.core.machines.concentration import Spread
from bandit_tui.core.text import counted
from bandit_tui.features.lab.model.experiment import Lab
from bandit_tui.features.lab.model.tails import tail_curves
from bandit_tui.features.lab.views.tails import tails_figure
from bandit_tui.features.lab.views.words import words_of
from bandit_tui.kit.captions import family_title
from bandit_tui.kit.figure import Figure
from bandit_tui.kit.numbers import short

_POINTS = 600


def tails_plot(lab: Lab, spread: Spread) -> Figure:
    figure = tails_figure(tail_curves(lab, spread, _POINTS), lab.epsilon, words=words_of(lab))
    return replace(
        figure,
        title=f"Chance that an average strays, {figure.title}",
        x_axis=replace(figure.x_axis, label="distance from the true mean, ε"),
    )


def tails_caption(lab: Lab) -> str:
    words = words_of(lab)
    machine = f"mean {words.noun} {short(lab.machine.mean, 6)} and variance {short(lab.concentration.variance)}"
    caption = (
        f"The {family_title(lab.family)} machine with {machine}. "
        f"Measured on {lab.samples:,} averages of {counted(lab.n, 'draw')}, from seed {lab.seed}. "
        f"A bound above 1 is drawn at 1. Cramér–Chernoff assumes σ = {short(lab.sigma)}"
    )
    if lab.sigma_holds:
        return f"{caption}."
    return f"{caption}, which is too small for this machine, so it need not hold."
