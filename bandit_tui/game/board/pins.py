"""Draws each machine's column: both players' pins, eight heights to a row, and their figures."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

import msgspec
from msgspec.structs import replace

from bandit_tui.game.board.cabinet import NARROW, TINY, CabinetSize
from bandit_tui.game.board.model import Comparison, Pin, PlayerPins, Tick, TrueMean
from bandit_tui.game.board.words import Labels
from bandit_tui.kit.charts.axes import EIGHTHS
from bandit_tui.kit.layout import fit, width_of, window
from bandit_tui.kit.text import Line, Span, Text, dim, line

# Lines, at each of their heights in a row.
DOTTED_LINE = "⠁⠂⠄⡀"
SOLID_LINE = "⠉⠒⠤⣀"
_STEPS = 8  # in a row
_HEAD = 5  # steps
# A cell has two colours, so a head cannot begin just inside one, with the ground before it and the stem after.
_NUDGES = {1: -1, 2: 1}
_GROUND = "ground"
GUTTER = 10  # the cells left of the first machine, for labels
_MOST_SPACING = 10
_WIDE_SLOT = 8
_ROOM_FOR_A_BRIM = 5  # in a slot, for a head that is wider than its stem
_SHORTEST_NUMBER = len("0.52")
_USUAL_NUMBER = len("−0.52")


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


class Columns(msgspec.Struct, frozen=True, cache_hash=True):
    """Which machines are in sight, and where they stand. All widths are in cells."""

    machines: range
    cabinet: CabinetSize
    margin: int
    pitch: int  # from one machine to the next
    inset: int  # before a column's first slot
    slot: int  # of one player
    players: int
    figure: int  # of the longest number

    @property
    def is_stacked(self) -> bool:
        """Whether the players' figures stand under one another, since they do not fit side by side."""
        return self.figure >= self.slot

    def row(self, label: Text, cells: Sequence[Line]) -> Line:
        """Put a label in the gutter, before cells that are a column wide each."""
        return line(" " * (self.margin + 1), fit(label, GUTTER - 1), *cells)

    def centred(self, text: Text) -> Line:
        """Put a text in the middle of a column's slots."""
        return fit(line(" " * self.inset, fit(text, self.players * self.slot, "^")), self.pitch)


def arrange(
    comparison: Comparison, width: int, sizes: Sequence[CabinetSize], focus: int, least_slot: int = 0, sign: int = 0
) -> Columns:
    """Give the machines the first of `sizes` that fits, or else narrow cabinets on the page that holds `focus`.

    Each player gets at least `least_slot` cells of a column, and a cabinet has room for a `sign` of so many.
    """
    players = len(comparison.players)
    arms = len(comparison.players[0].pins)
    pins = [pin for player in comparison.players for pin in player.pins]
    texts = [text for pin in pins for text in (pin.average, pin.index, pin.pulls)]
    figure = max(_USUAL_NUMBER, *map(len, texts))
    room = width - GUTTER
    least_body = max(math.ceil((figure + 1) / players), least_slot) * players
    for size in (*sizes, *(narrow for narrow in (NARROW, TINY) if narrow.inner >= sign)):
        least_pitch = max(size.pitch, least_body + size.lever_width)
        if arms * least_pitch <= room:
            break
    machines = window(arms, max(room // least_pitch, 1), focus)
    pitch = min(room // len(machines), least_pitch + _MOST_SPACING)
    body = pitch - size.lever_width
    slot = min(body // players, max(2 * _WIDE_SLOT // players, figure + 1, least_slot))
    if slot == figure and all(len(_without_its_zero(text)) < figure for text in texts):
        figure -= 1
    margin = (room - pitch * len(machines)) // 2
    return Columns(machines, size, margin, pitch, (body - players * slot) // 2, slot, players, figure)


def _without_its_zero(number: str) -> str:
    """Shorten "−0.52" to "−.52", which lets five machines' figures stand side by side in 60 columns."""
    return number.replace("−0.", "−.")


# The pins


def pin_rows(comparison: Comparison, columns: Columns, rows: int, labels: Labels) -> list[Line]:
    """Draw every pin in sight beside one axis, with the line of the rival's best index."""
    points_up = comparison.points_up
    level = None if comparison.level is None else mark_at(comparison.level, DOTTED_LINE, points_up, rows)
    parts = [_axis(comparison.ticks, points_up, level[0] if level else None, labels, columns, rows)]
    for machine in columns.machines:
        truth = None
        if comparison.true_means:
            truth = mark_at(comparison.true_means[machine].height, SOLID_LINE, points_up, rows)
        parts.append(_gap(columns.inset, level, rows))
        for player in comparison.players:
            pin = player.pins[machine]
            shape = PinShape.of(pin, points_up, rows)
            parts.append(_slot(shape, player.side, player.name, bool(pin.pick), level, truth, columns.slot))
        parts.append(_gap(columns.pitch - columns.inset - columns.players * columns.slot, level, rows))
    return [[span for part in row for span in part] for row in zip(*parts, strict=True)]


@lru_cache(maxsize=16)
def _axis(
    ticks: tuple[Tick, ...], points_up: bool, level_row: int | None, labels: Labels, columns: Columns, rows: int
) -> list[Line]:
    """Draw the axis, with its title and the name of the rival's line on rows that have room for them."""
    numbers = [""] * rows
    for tick in ticks:
        numbers[mark_at(tick.at, DOTTED_LINE, points_up, rows)[0]] = tick.label
    words = [Span("")] * rows
    first = rows - len(labels.axis) if points_up else 0
    words[first : first + len(labels.axis)] = map(Span, labels.axis)
    if level_row is not None:
        pairs = [row for row in range(rows - 1) if not (numbers[row] or numbers[row + 1])]
        first = max(min(pairs, key=lambda row: abs(row + 0.4 - level_row), default=level_row - 1), 0)
        name = list(labels.level)
        if name and not pairs and numbers[level_row]:  # the second word would have no room beside that number
            first, name = level_row, [name[0].removesuffix("'s")]
        words[first : first + len(name)] = [Span(word, "rival") for word in name]
    lines = []
    for row, (word, number) in enumerate(zip(words, numbers, strict=True)):
        edge = {0: "┐", rows - 1: "┘"}.get(row, "┤") if number else "│"
        room = GUTTER - 2 - len(number)
        shown = word if len(word.text) < room + (not number) else ""
        lines.append(columns.row(line(fit(shown, room), dim(number + edge)), []))
    return lines


@lru_cache(maxsize=64)
def _gap(width: int, level: tuple[int, str] | None, rows: int) -> list[Line]:
    """Draw the room between two machines' pins."""
    return [[Span((level[1] if level and level[0] == row else " ") * width, "rival")] for row in range(rows)]


@lru_cache(maxsize=1_024)  # most pins stay where they were
def _slot(
    shape: PinShape,
    style: str,
    name: str,
    is_picked: bool,
    level: tuple[int, str] | None,
    truth: tuple[int, str] | None,
    width: int,
) -> list[Line]:
    """Draw one pin over the lines that cross it. The row at its far end has its player's name, if that row is free."""
    cells = draw_pin(shape, style, f"{style}-{'lit' if is_picked else 'soft'}")
    brims = draw_brim(shape, style) if width >= _ROOM_FOR_A_BRIM else []
    last_row = 0 if shape.points_up else shape.rows - 1
    grounds = [Span(" ")] * shape.rows
    for mark, mark_style in ((level, "rival"), (truth, "gold")):
        if mark:
            grounds[mark[0]] = Span(mark[1], mark_style)
    lines = []
    for row, (cell, ground) in enumerate(zip(cells, grounds, strict=True)):
        drawn = line(cell or "")
        if cell and brims and (brim := brims[row]):
            drawn = [brim, cell, brim]
        elif not cell and row == last_row and ground.text == " " and len(name) < width:
            drawn = [Span(name, style)]
        spare = width - width_of(drawn)
        left, right = (ground.with_text(ground.text * count) for count in (spare - spare // 2, spare // 2))
        lines.append([left, *drawn, right])
    return lines


# The figures


def figure_rows(comparison: Comparison, columns: Columns, labels: Labels, with_bars: bool = True) -> list[Line]:
    """Draw the averages, the indices, the pulls with their bars, and any true means."""
    rows = _figures(comparison, columns, labels.average, lambda pin: (pin.average, False), columns.is_stacked)
    if labels.index:
        rows += _figures(comparison, columns, labels.index, lambda pin: (pin.index, bool(pin.pick)), columns.is_stacked)
    is_stacked = any(len(pin.pulls) >= columns.slot for player in comparison.players for pin in player.pins)
    rows += _figures(comparison, columns, labels.pulls, lambda pin: (pin.pulls, False), is_stacked)
    if with_bars:
        bars = [tuple([(each.pins[i].bar, each.side) for each in comparison.players]) for i in columns.machines]
        rows.append(columns.row("", [_bars(pair, columns) for pair in bars]))
    if comparison.true_means:
        means = [_true_mean(comparison.true_means[machine], columns) for machine in columns.machines]
        rows.append(columns.row(Span(labels.true_mean, "gold"), means))
    return rows


def _figures(
    comparison: Comparison, columns: Columns, label: str, read: Callable[[Pin], tuple[str, bool]], is_stacked: bool
) -> list[Line]:
    """Draw one kind of figure. `read` gives a pin's text, and whether it is lit."""
    rows = []
    groups = [(player,) for player in comparison.players] if is_stacked else [comparison.players]
    for group in groups:
        cells = [
            _side_by_side(tuple([(*read(player.pins[machine]), player.side) for player in group]), columns)
            for machine in columns.machines
        ]
        rows.append(columns.row(_row_label(label, group, columns), cells))
    return rows


def _row_label(label: str, group: tuple[PlayerPins, ...], columns: Columns) -> Span:
    if len(group) == columns.players:
        return dim(label)
    (player,) = group
    return Span(label if player.side == "you" else f"{player.name}'s", player.side)


@lru_cache(maxsize=512)
def _side_by_side(figures: tuple[tuple[str, bool, str], ...], columns: Columns) -> Line:
    width = columns.slot * columns.players // len(figures)
    spans = line(" " * columns.inset)
    for number, is_lit, style in figures:
        text = number if len(number) <= columns.figure else _without_its_zero(number)
        after = max(width - columns.figure, 0) // 2
        if len(text) < _SHORTEST_NUMBER:  # a count, a dash or an infinity stands right under its pin
            after = (width - len(text)) // 2
        figure = Span(text, style)
        if is_lit:
            figure = Span(text, f"{style} bold reverse")
        spans += line(" " * (width - after - len(text)), figure, " " * after)
    return fit(spans, columns.pitch)


@lru_cache(maxsize=512)
def _bars(bars: tuple[tuple[float, str], ...], columns: Columns) -> Line:
    """Draw each player's pulls as a bar under their number."""
    spans = line(" " * columns.inset)
    for share, style in bars:
        whole, half = divmod(math.ceil(2 * (columns.slot - 1) * share), 2)
        bar = "▀" * whole + "▘" * half
        after = (columns.slot - len(bar)) // 2
        spans.append(Span(f"{bar}{' ' * after}".rjust(columns.slot), style))
    return fit(spans, columns.pitch)


def _true_mean(truth: TrueMean, columns: Columns) -> Line:
    mean = Span(truth.mean, "gold" if truth.gap else "gold bold reverse")
    remark = dim(f" Δ {truth.gap}") if truth.gap else Span(" best", "gold bold")
    has_room = width_of(line(mean, remark)) <= columns.players * columns.slot
    return columns.centred(line(mean, remark) if has_room else mean)
