"""The charts of ψ(λ) and of Chernoff's bound, which the lab and the course both show."""

import numpy as np
from msgspec.structs import replace

from bandit_tui.core.arrays import Floats
from bandit_tui.features.lab.model.findings import PsiCurves, SumCurves
from bandit_tui.features.lab.model.theory import best_lambda, chernoff_at
from bandit_tui.kit.figure import Axis, Figure, Look, Mark, Series
from bandit_tui.kit.numbers import short

PSI_LOOK = Look("you")
PARABOLA_LOOK = Look("rival", "dotted")
EXPONENTIAL_LOOK = Look("gold", tag="x")
SMALLEST_SHOWN = 1e-300
_SMALLEST_ON_A_LINEAR_AXIS = 0.02
_LAMBDA_POINTS = 241


def psi_figure(title: str, lam: Floats, psi: Floats, parabola: Floats, top: float) -> Figure:
    """Chart ψ and the parabola that is to cover it, up to the height `top`."""
    series = (Series("ψ(λ)", lam, psi, PSI_LOOK), Series("the parabola λ²σ²/2", lam, parabola, PARABOLA_LOOK))
    return Figure(title, Axis("λ", lam[0], lam[-1]), Axis("ψ(λ)", 0, top), series)


def draws_figure(curves: PsiCurves, exponential: bool = False) -> Figure:
    """Chart ψ of the mean of some draws and, if asked, that of an exponential loss."""
    title = "One pull" if curves.n == 1 else f"The mean of {curves.n:,} pulls"
    figure = psi_figure(title, curves.lam, curves.psi, curves.parabola, curves.highest_psi)
    # No line can be drawn to infinity, so it is cut off well above the axis.
    finite = Series("exponential", curves.lam, np.minimum(curves.exponential, 2 * curves.highest_psi), EXPONENTIAL_LOOK)
    series = (finite, *figure.series) if exponential else figure.series
    return replace(figure, x_axis=Axis("λ", -curves.reach, curves.reach), series=series)


def sum_figure(curves: SumCurves) -> Figure:
    title = f"The sum, with σ² = {short(curves.sigma_squared)}"
    return psi_figure(title, curves.lam, curves.psi, curves.parabola, curves.parabola.max())


def chernoff_figure(sigma: float, n: int, epsilon: float, lam: float) -> Figure:
    best = best_lambda(sigma, n, epsilon)
    end = max(2.1 * best, 1.02 * lam)  # at twice the best λ, the bound is back at 1
    lams = np.linspace(0, end, _LAMBDA_POINTS)
    bounds = chernoff_at(lams, sigma, n, epsilon).clip(SMALLEST_SHOWN, 1)  # above 1 it says no more than 1 does
    lowest = float(bounds.min())
    y_axis = Axis("chance", 0, 1)
    if lowest < _SMALLEST_ON_A_LINEAR_AXIS:
        y_axis = Axis("chance", lowest, 1, logarithmic=True)
    return Figure(
        title="Chernoff's bound",
        x_axis=Axis("λ", 0, end),
        y_axis=y_axis,
        series=(Series("exp(λ²σ²/(2n) − λε)", lams, bounds, Look("rival")),),
        marks=(Mark(f"λ = {short(lam)}", lam),),
    )
