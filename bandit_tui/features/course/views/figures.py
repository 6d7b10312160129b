"""The charts that only lessons need."""

import numpy as np
from msgspec.structs import replace

from bandit_tui.core.arrays import Floats
from bandit_tui.core.confidence import width
from bandit_tui.core.game import Game
from bandit_tui.core.machines.concentration import parabola
from bandit_tui.features.lab.model import theory
from bandit_tui.features.lab.model.findings import PsiCurves
from bandit_tui.kit.figure import Axis, Figure, Look, Mark, Series

_CURVE = Look("you")
_PARABOLA = Look("rival", "dotted")
_LAST_ROUND = 10_000


def relabelled(figure: Figure, *labels: str) -> Figure:
    """A figure of the lab's, in the words that a lesson has taught."""
    series = (replace(one, label=label) for one, label in zip(figure.series, labels, strict=True))
    return replace(figure, series=tuple(series))


def your_cost_figure(game: Game) -> Figure:
    """On the scale of the worst that could happen."""
    rounds = np.arange(game.played + 1, dtype=float)
    always_wrong = rounds * game.gaps.max()
    return Figure(
        title="Gaps × pulls so far",
        x_axis=Axis("round", 0, game.played, whole_numbers=True),
        y_axis=Axis.covering("cost", [always_wrong]),
        series=(
            Series("you", rounds, game.pseudo_regret_curve("you"), _CURVE),
            Series("always the worse machine", rounds, always_wrong, Look("dim", "sparse")),
        ),
    )


def commitment_figure(looks: Floats, costs: Floats, chosen: int) -> Figure:
    return Figure(
        title="Regret on average",
        x_axis=Axis("pulls of each machine before you commit", 1, float(looks[-1]), logarithmic=True),
        y_axis=Axis.covering("regret", [costs]),
        series=(Series("", looks, costs, _CURVE),),
        marks=(Mark("yours", chosen),),
    )


def magnifier_figure(far: float, lam: float) -> Figure:
    """What the three arguments make of a miss. Each is scaled to 1 at the miss in question."""
    misses = np.linspace(0, 1.15 * far, 200)
    return Figure(
        title="What a miss counts for",
        x_axis=Axis("miss", 0, float(misses[-1])),
        y_axis=Axis("", 0, 2),
        series=(
            Series("itself", misses, misses / far, Look("dim", "sparse")),
            Series("squared", misses, (misses / far) ** 2, Look("good", "dotted")),
            Series("exp(λ × miss)", misses, np.exp(lam * (misses - far)), Look("rival")),
        ),
        marks=(Mark("far", far),),
    )


def fit_figure(curves: PsiCurves, with_parabola: bool = True) -> Figure:
    series = [Series("the curve ψ", curves.lam, curves.psi, _CURVE)]
    if with_parabola:
        series.append(Series("the parabola", curves.lam, curves.parabola, _PARABOLA))
    return Figure(
        title="One pull",
        x_axis=Axis("steepness λ", -curves.reach, curves.reach),
        y_axis=Axis("ψ", 0, curves.highest_psi),
        series=tuple(series),
    )


def exponential_figure(mean: float, sigma: float) -> Figure:
    """The axis grows with the parabola, and the curve leaves it all the same."""
    lam = np.linspace(0, 1.3 / mean, 400)
    cover = parabola(sigma**2, lam)
    top = 1.2 * float(cover[-1])
    return Figure(
        title="One exponential loss",
        x_axis=Axis("steepness λ", 0, float(lam[-1])),
        y_axis=Axis("ψ", 0, top),
        series=(
            Series("the curve ψ", lam, np.minimum(theory.exponential_psi(mean, lam), 2 * top), _CURVE),
            Series("the parabola", lam, cover, _PARABOLA),
        ),
    )


def doubt_figure(sigma: float, alpha: float, pulls: int, t: int) -> Figure:
    rounds = np.linspace(pulls + 1, _LAST_ROUND, 400)
    lengths = width(sigma, alpha * np.log(rounds), pulls)
    return Figure(
        title=f"The bar of a machine left alone after {pulls} pulls: it grows slowly, but for ever",
        x_axis=Axis("round t", 0, _LAST_ROUND, whole_numbers=True),
        y_axis=Axis.covering("length", [lengths]),
        series=(Series("", rounds, lengths, _CURVE),),
        marks=(Mark("t", t),),
    )
