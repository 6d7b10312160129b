"""Each policy's mean pseudo-regret over time, and the look that stands for the policy in every table."""

from string import ascii_uppercase

import msgspec
import numpy as np

from bandit_tui.analysis.simulation.results import PolicyResult, Simulation
from bandit_tui.render.braille import legend_entry
from bandit_tui.render.figure import Axis, Figure, Look, Series, Stroke
from bandit_tui.render.lines import Span

_INKS = ("you", "rival", "good", "bad", "gold", "")
_STROKES: tuple[Stroke, ...] = ("solid", "dotted", "dashed")


class TaggedResult(msgspec.Struct, frozen=True):
    """A policy's result, with its letter and its ink."""

    result: PolicyResult
    look: Look

    @property
    def tag(self) -> Span:
        return Span(self.look.tag, self.look.ink)

    @property
    def name(self) -> Span:
        return legend_entry(self.look, self.result.policy)


def tagged_results(simulation: Simulation) -> list[TaggedResult]:
    return [TaggedResult(result, _look(position)) for position, result in enumerate(simulation.policies)]


def _look(position: int) -> Look:
    return Look(
        ink=_INKS[position % len(_INKS)],
        stroke=_STROKES[position % len(_STROKES)],
        tag=ascii_uppercase[position % len(ascii_uppercase)],
    )


def simulation_figure(simulation: Simulation, log: bool) -> Figure:
    series = tuple(_series(tagged) for tagged in tagged_results(simulation))
    first_round = 1 if log else 0
    return Figure(
        title="Mean pseudo-regret",
        x_axis=Axis("t", first_round, simulation.rounds, logarithmic=log, whole_numbers=True),
        y_axis=Axis.covering("pseudo-regret", [one.y for one in series]),
        series=series,
    )


def _series(tagged: TaggedResult) -> Series:
    curve = tagged.result.curve
    return Series(tagged.result.policy, np.array(curve.t, float), np.array(curve.pseudo_regret), tagged.look)
