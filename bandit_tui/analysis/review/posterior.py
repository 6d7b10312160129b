"""The posterior probability that a machine is the best, under the prior that means are dealt from.

It is ∫ f_i(x)·Π_{j≠i} (1 − F_j(x)) dx. Nothing is left to integrate above the lowest of the beliefs'
upper ends, and a narrow belief can only matter near that point. So Gauss–Legendre panels that halve
in length on the way there resolve wide and narrow beliefs alike.
"""

from collections.abc import Callable, Sequence
from functools import cache

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats, Ints
from bandit_tui.core.machines.families.bernoulli import Bernoulli
from bandit_tui.core.machines.families.gaussian import Gaussian
from bandit_tui.core.machines.machine import Machine
from bandit_tui.core.special import log_choose

_NODES = 16
_REACH = 6  # standard deviations
_ENTRIES = 400  # rows × machines at a time, which keeps the grids in the processor's cache
_NARROWEST = 1e-12


class _Beliefs(msgspec.Struct, frozen=True, eq=False):
    """About every machine's mean, in arrays of shape (rows, machines)."""

    low: Floats
    high: Floats
    log_density: Callable[[Floats], Floats]  # (rows, 1, points) → (rows, machines, points)


def has_prior(machines: Sequence[Machine]) -> bool:
    return {type(machine) for machine in machines} in ({Bernoulli}, {Gaussian})


def p_best(machines: Sequence[Machine], counts: Floats, sums: Floats, pulls: Ints) -> Floats:
    """For each row of counts and sums, the probability that machine `pulls[row]` has the lowest mean."""
    sd, step = np.array([machine.sigma for machine in machines]), _ENTRIES // len(machines)
    found = np.empty(len(pulls))
    for start in range(0, len(pulls), step):
        rows = slice(start, start + step)
        if isinstance(machines[0], Bernoulli):
            found[rows] = _integrate(_beta(counts[rows], sums[rows]), pulls[rows])
        else:
            found[rows] = _integrate(_normal(counts[rows], sums[rows], sd), pulls[rows])
    return found.clip(0, 1)


def _beta(counts: Floats, losses: Floats) -> _Beliefs:
    """From a uniform prior on [0, 1]."""
    mean = (losses + 1) / (counts + 2)
    reach = _REACH * np.sqrt(mean * (1 - mean) / (counts + 3)) + 12 / (counts + 2)  # more, for skewed ones
    weights = np.stack([np.log1p(counts) + log_choose(counts, losses), losses, counts - losses], axis=-1)
    return _Beliefs(
        np.maximum(mean - reach, 0),
        np.minimum(mean + reach, 1),
        lambda x: weights @ np.hstack([np.ones_like(x), np.log(x), np.log1p(-x)]),
    )


def _normal(counts: Floats, sums: Floats, sd: Floats) -> _Beliefs:
    """From a standard normal prior, with the machines' noise known."""
    variance = np.maximum(sd, _NARROWEST) ** 2
    mean, spread = sums / (variance + counts), np.sqrt(variance / (variance + counts))
    # Measured from the belief that ends first, so that large means do not swallow small spreads.
    mean = mean - np.take_along_axis(mean, (mean + _REACH * spread).argmin(axis=1)[:, None], axis=1)
    centre, scale = mean[..., None], spread[..., None]
    return _Beliefs(
        mean - _REACH * spread,
        mean + _REACH * spread,
        lambda x: -0.5 * ((x - centre) / scale) ** 2 - np.log(scale * np.sqrt(2 * np.pi)),
    )


def _integrate(beliefs: _Beliefs, pulls: Ints) -> Floats:
    end, row = beliefs.high.min(axis=1), np.arange(len(pulls))
    length, narrowest = end - beliefs.low.min(axis=1), (beliefs.high - beliefs.low).min(axis=1)
    panels = int(np.ceil(np.log2(np.maximum(length / narrowest, 1).max()))) + 2
    distance, size, weights, running = _grid(panels)
    x = end[:, None] - length[:, None] * distance
    # The floor spares exp its slow path for numbers that underflow.
    mass = np.exp(np.maximum(beliefs.log_density(x[:, None]), -200)) * (length[:, None] * size)[:, None]
    by_panel = mass.reshape(-1, _NODES)
    whole = (by_panel @ weights).reshape(-1, panels)
    below = by_panel @ running + (whole.cumsum(axis=1) - whole).reshape(-1, 1)
    factors = 1 - below.reshape(mass.shape)
    factors[row, pulls] = mass[row, pulls]
    return np.asarray(factors.prod(axis=1) @ np.tile(weights, panels))


@cache
def _grid(panels: int) -> tuple[Floats, Floats, Floats, Floats]:
    """On a unit length: each node's distance from the end, and its panel's half-length. Then, for one
    panel, the weights of its integral and the matrix of its running integral."""
    legendre = np.polynomial.legendre
    nodes, weights = legendre.leggauss(_NODES)
    through_nodes = np.linalg.inv(legendre.legvander(nodes, _NODES - 1))
    running = legendre.legval(nodes, legendre.legint(through_nodes, lbnd=-1))
    edges = np.append(0.5 ** np.arange(panels), 0)
    half = -np.diff(edges)[:, None] / 2
    return (edges[:-1, None] - half * (nodes + 1)).ravel(), half.repeat(_NODES), weights, running
