"""The posterior probability that a machine is the best.

It is ∫ f_i(x)·Π_{j≠i} (1 − F_j(x)) dx. Nothing is left to integrate above the lowest of the beliefs'
upper ends, and a narrow belief can only matter near that point. So Gauss–Legendre panels that halve
in length on the way there resolve wide and narrow beliefs alike.
"""

from collections.abc import Sequence
from functools import cache

import msgspec
import numpy as np

from bandit_tui.analysis.review.beliefs import Beliefs, BetaBeliefs, NormalBeliefs
from bandit_tui.core.arrays import Floats, Ints
from bandit_tui.core.machines.families.bernoulli import Bernoulli
from bandit_tui.core.machines.families.gaussian import Gaussian
from bandit_tui.core.machines.machine import Machine, common_family

_NODES = 16  # in each panel
_BELIEFS_AT_ONCE = 400  # rows × machines whose grids stay in the processor's cache
_LOWEST_LOG_DENSITY = -200  # spares exp its slow path for numbers that underflow


class _Grid(msgspec.Struct, frozen=True, eq=False):
    """Panels that cover a length of 1, each half as long as the one before; the last two are equal."""

    panels: int
    distance_to_end: Floats  # of each node
    half_length: Floats  # of each node's panel
    weights: Floats  # take the values at one panel's nodes to its integral
    running_weights: Floats  # take them to the integral up to each node


def has_prior(machines: Sequence[Machine]) -> bool:
    return common_family(machines) in (Bernoulli, Gaussian)


def p_best(machines: Sequence[Machine], counts: Floats, sums: Floats, pulls: Ints) -> Floats:
    """For each row of counts and sums, the probability that machine `pulls[row]` has the lowest mean."""
    rows_at_once = _BELIEFS_AT_ONCE // len(machines)
    probabilities = np.empty(len(pulls))
    for start in range(0, len(pulls), rows_at_once):
        rows = slice(start, start + rows_at_once)
        beliefs = _beliefs(machines, counts[rows], sums[rows])
        probabilities[rows] = _integrate(beliefs, pulls[rows])
    return probabilities.clip(0, 1)


def _beliefs(machines: Sequence[Machine], counts: Floats, sums: Floats) -> Beliefs:
    if isinstance(machines[0], Bernoulli):
        return BetaBeliefs.after(counts, sums)
    noise_sd = np.array([machine.sigma for machine in machines])
    return NormalBeliefs.after(counts, sums, noise_sd)


def _integrate(beliefs: Beliefs, pulls: Ints) -> Floats:
    start = beliefs.low.min(axis=1, keepdims=True)
    end = beliefs.high.min(axis=1, keepdims=True)
    length = end - start
    grid = _grid(_panels_needed(beliefs, length))

    # From here on, arrays have shape (rows, machines, nodes).
    x = (end - length * grid.distance_to_end)[:, None]
    dx = (length * grid.half_length)[:, None]
    mass = np.exp(np.maximum(beliefs.log_density(x), _LOWEST_LOG_DENSITY)) * dx

    # 1 − F_j(x) for the other machines, and f_i(x)·dx for the pulled one.
    factors = 1 - _running_integral(mass, grid)
    rows = np.arange(len(pulls))
    factors[rows, pulls] = mass[rows, pulls]
    return np.asarray(factors.prod(axis=1) @ np.tile(grid.weights, grid.panels))


def _panels_needed(beliefs: Beliefs, length: Floats) -> int:
    """So many that the shortest is at most half as long as the narrowest belief."""
    widths = beliefs.high - beliefs.low
    # A width rounds to 0 only if the belief lies far beyond the end, where it needs no panel.
    narrowest = widths.min(axis=1, keepdims=True, where=widths > 0, initial=np.inf)
    largest_ratio = np.maximum(length / narrowest, 1).max()
    halvings = int(np.ceil(np.log2(largest_ratio)))
    return halvings + 2


def _running_integral(mass: Floats, grid: _Grid) -> Floats:
    """F(x) at each node: the earlier panels, and the node's own panel up to there."""
    by_panel = mass.reshape(-1, _NODES)
    panel_totals = (by_panel @ grid.weights).reshape(-1, grid.panels)
    earlier_panels = panel_totals.cumsum(axis=1) - panel_totals
    within_panel = by_panel @ grid.running_weights
    return np.asarray(within_panel + earlier_panels.reshape(-1, 1)).reshape(mass.shape)


@cache
def _grid(panels: int) -> _Grid:
    legendre = np.polynomial.legendre
    nodes, weights = legendre.leggauss(_NODES)  # on [−1, 1]
    values_to_polynomial = np.linalg.inv(legendre.legvander(nodes, _NODES - 1))
    antiderivative = legendre.legint(values_to_polynomial, lbnd=-1)

    edges = np.append(0.5 ** np.arange(panels), 0)  # 1, ½, ¼, …, 0 from the end
    half_length = -np.diff(edges)[:, None] / 2
    distance_to_end = edges[:-1, None] - half_length * (nodes + 1)
    return _Grid(
        panels=panels,
        distance_to_end=distance_to_end.ravel(),
        half_length=half_length.repeat(_NODES),
        weights=weights,
        running_weights=legendre.legval(nodes, antiderivative),
    )
