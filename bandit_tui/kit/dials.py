"""Dials: values that a person turns from stop to stop, and the row that shows them."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from bandit_tui.kit.text import Line, Span, TurnDial, line, plain

State = TypeVar("State")
Stop = TypeVar("Stop", int, float)

_ROUNDING = 1e-6  # a gap is a difference, and so may lie just beside its stop


@dataclass(frozen=True)
class Dial(Generic[State]):
    """How one value of a screen's state is read and turned."""

    word: str  # stands before the reading where there is room
    reading: Callable[[State], str]
    turned: Callable[[State, int], State]  # by a step of 1 for up, or −1 for down
    views: Collection[str] | None = None  # the views that show the dial; None for all
    applies: Callable[[State], bool] = lambda _: True


def next_stop(stops: Sequence[Stop], value: Stop, step: int) -> Stop:
    """Return the nearest stop above `value` if `step` is 1, or below it if −1. At the dial's end, return `value`."""
    others = [stop for stop in stops if not math.isclose(stop, value, rel_tol=_ROUNDING)]
    if step > 0:
        return min((stop for stop in others if stop > value), default=value)
    return max((stop for stop in others if stop < value), default=value)


def next_in_circle(choices: Sequence[State], choice: State, step: int) -> State:
    """Return the choice that lies `step` places on. The first follows the last."""
    return choices[(choices.index(choice) + step) % len(choices)]


def dials_in_view(dials: Mapping[str, Dial[State]], view: str, state: State) -> list[str]:
    """Return the names of the dials that a view shows in this state."""
    return [name for name, dial in dials.items() if (dial.views is None or view in dial.views) and dial.applies(state)]


def dial_row(dials: Mapping[str, Dial[State]], view: str, state: State, chosen: str, width: int) -> Line:
    """Return a view's dials between their arrows, with their words if those all fit in `width`."""

    def row(with_words: bool) -> Line:
        spans: Line = []
        for name in dials_in_view(dials, view, state):
            dial = dials[name]
            number = list(dials).index(name)
            text = f"{dial.word} {dial.reading(state)}" if with_words and dial.word else dial.reading(state)
            value = Span(text, "you bold reverse" if name == chosen else "you", TurnDial(number, 0))
            spans += line(" ", Span("‹", "key", TurnDial(number, -1)), value, Span("›", "key", TurnDial(number, 1)))
        return spans

    in_full = row(with_words=True)
    return in_full if len(plain(in_full)) <= width else row(with_words=False)
