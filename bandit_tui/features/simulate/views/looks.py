"""The letter, style and stroke that stand for a policy in every table and chart of a simulation."""

from string import ascii_uppercase

import msgspec

from bandit_tui.core.runs.results import PolicyResult, Simulation
from bandit_tui.kit.charts.braille import legend_entry
from bandit_tui.kit.figure import Look, Stroke
from bandit_tui.kit.text import Span

_STYLES = ("you", "rival", "good", "bad", "gold", "")
_STROKES: tuple[Stroke, ...] = ("solid", "dotted", "dashed")


class TaggedResult(msgspec.Struct, frozen=True):
    result: PolicyResult
    look: Look

    @property
    def tag(self) -> Span:
        return Span(self.look.tag, self.look.style)

    @property
    def name(self) -> Span:
        return legend_entry(self.look, self.result.policy)


def tagged_results(simulation: Simulation) -> list[TaggedResult]:
    return [TaggedResult(result, _look(position)) for position, result in enumerate(simulation.policies)]


def _look(position: int) -> Look:
    return Look(
        style=_STYLES[position % len(_STYLES)],
        stroke=_STROKES[position % len(_STROKES)],
        tag=ascii_uppercase[position % len(ascii_uppercase)],
    )
