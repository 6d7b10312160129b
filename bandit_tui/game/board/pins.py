"""Draws a pin in block characters, eight heights to a row."""

from functools import lru_cache

import msgspec
from msgspec.structs import replace

from bandit_tui.game.board.model.comparison import Comparison, Pin, PlayerPins
from bandit_tui.kit.charts.histogram import EIGHTHS
from bandit_tui.kit.text import Span

# Lines, at each of their heights in a row.
DOTTED_LINE = "⠁⠂⠄⡀"
SOLID_LINE = "⠉⠒⠤⣀"
_STEPS = 8  # in a row
_HEAD = 5  # steps
# A cell has two colours, so a head cannot begin just inside one, with the ground before it and the stem after.
_NUDGES = {1: -1, 2: 1}
_GROUND = "ground"


class PinShape(msgspec.Struct, frozen=True):
    """A pin in whole steps, counted the way that pins point. The average is at the outer edge of its head."""

    head: int | None
    foot: int | None
    runs_off: bool  # the scale
    points_up: bool
    rows: int

    @classmethod
    def of(cls, pin: Pin, points_up: bool, rows: int) -> "PinShape":
        head, foot = (None if end is None else _step(end, points_up, rows) for end in (pin.head, pin.foot))
        if head is not None:
            head += _NUDGES.get(head % _STEPS, 0)
        runs_off = pin.foot is not None and (pin.foot > 1 if points_up else pin.foot < 0)
        return cls(head, foot, runs_off, points_up, rows)


def _step(height: float, points_up: bool, rows: int) -> int:
    """Return the step at a height. The scale runs from the middle of the first row to that of the last."""
    along = height if points_up else 1 - height
    return _STEPS // 2 + round(min(max(along, 0), 1) * _STEPS * (rows - 1))


@lru_cache(maxsize=1_024)
def draw_pin(shape: PinShape, head_style: str, stem_style: str) -> list[Span | None]:
    """Draw a pin from the top down, with None for a row that it does not touch."""
    arrow = "▲" if shape.points_up else "▼"
    cells: list[Span | None]
    if shape.head is None and shape.runs_off:  # an untried machine could be anything
        cells = [*[Span("┊", stem_style)] * (shape.rows - 1), Span(arrow, stem_style)]
    else:
        steps = [_style_of(step, shape, head_style, stem_style) for step in range(_STEPS * shape.rows)]
        rows = [steps[start : start + _STEPS] for start in range(0, len(steps), _STEPS)]
        cells = [_cell(row, head_style, shape.points_up) for row in rows]
        if shape.runs_off:
            cells[-1] = Span(arrow, f"{stem_style} reverse")
    return cells[::-1] if shape.points_up else cells


def draw_brim(shape: PinShape, style: str) -> list[Span | None]:
    """Draw what stands on each side of a pin to widen its head."""
    is_all_head = shape.head is not None and shape.foot is not None and 0 < shape.foot - shape.head < _HEAD
    return draw_pin(replace(shape, foot=shape.foot if is_all_head else None, runs_off=False), style, style)


def _style_of(step: int, shape: PinShape, head_style: str, stem_style: str) -> str:
    """Say whether a step belongs to a pin's head, to its stem or to the ground."""
    head, foot = shape.head, shape.foot
    if head is None:  # an index without an average is a stub of stem
        return stem_style if foot is not None and foot <= step < foot + _HEAD else _GROUND
    if foot is None:
        foot = head
    if head < foot <= step:  # a pin may be shorter than a head
        return _GROUND
    if head <= step < head + _HEAD:
        return head_style
    return stem_style if min(head, foot) <= step < max(head, foot) else _GROUND


def _cell(steps: list[str], head_style: str, points_up: bool) -> Span | None:
    """Draw eight steps, given by their styles, in a cell. A cell has room for two colours and one edge between them."""
    drawn = [step for step in steps if step != _GROUND]
    first, last = steps[0], steps[-1]
    if not drawn:
        return None
    if first == last == _GROUND:  # two edges
        return Span("■", head_style if head_style in drawn else drawn[0])
    edge = steps.count(first)
    has_three_colours = len(set(steps)) > 2
    if has_three_colours and first == head_style:  # the head takes the place of a short stem
        edge = len(drawn)
    elif has_three_colours:  # the head fills the rest of the cell
        edge = steps.index(head_style)
        last = head_style
    if points_up:
        return _two_colours(last, first, edge, head_style)
    return _two_colours(first, last, _STEPS - edge, head_style)


def _two_colours(upper: str, lower: str, lower_steps: int, head_style: str) -> Span:
    if upper == lower:
        return Span(EIGHTHS[_STEPS], upper)
    if upper == _GROUND:
        return Span(EIGHTHS[lower_steps], lower)
    if lower == _GROUND:  # Unicode's blocks grow from the bottom, so one from the top is a reversed one
        return Span(EIGHTHS[lower_steps], f"{upper} reverse")
    if lower == head_style:  # a stem is translucent, so it must be the background
        return Span(EIGHTHS[lower_steps], f"{lower} on-{upper}")
    return Span(EIGHTHS[lower_steps], f"{upper} on-{lower} reverse")


def mark_at(height: float, marks: str, points_up: bool, rows: int) -> tuple[int, str]:
    """Return the row, from the top, that holds a height, and the one of four `marks` that lies nearest to it."""
    step = _step(height, points_up, rows)
    from_the_top = _STEPS * rows - 1 - step if points_up else step
    row, within = divmod(from_the_top, _STEPS)
    return row, marks[within * len(marks) // _STEPS]


def on_the_way(before: Comparison, after: Comparison, progress: float) -> Comparison:
    """Return `after`, with its pins and its line only this share of the way from where they were."""
    if len(before.players) != len(after.players) or before.ticks != after.ticks:
        return after

    def between(old: float | None, new: float | None) -> float | None:
        return new if old is None or new is None else old + progress * (new - old)

    players = []
    for was, player in zip(before.players, after.players, strict=True):
        pairs = zip(was.pins, player.pins, strict=True)
        pins = [replace(new, head=between(old.head, new.head), foot=between(old.foot, new.foot)) for old, new in pairs]
        players.append(PlayerPins(player.side, player.name, tuple(pins)))
    return replace(after, players=tuple(players), level=between(before.level, after.level))
