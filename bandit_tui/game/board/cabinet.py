"""Slot machines with their three reels, drawn side by side in one of five sizes."""

from collections.abc import Sequence
from functools import cache, lru_cache

import msgspec

from bandit_tui.game.board.model import OTHER_SYMBOLS, SPIN_FRAMES
from bandit_tui.kit.layout import centred, first_fit, fit
from bandit_tui.kit.pixels import SYMBOLS, half_blocks
from bandit_tui.kit.text import Line, PullMachine, Span, bold, clickable, joined, line

_STOPS = (4, 6, SPIN_FRAMES)  # the frame in which each reel comes to rest
_STYLES = {"7": "gold", "$": "good", "♦": "bad", "♠": ""}
_PITCH = 8  # pixels from one symbol to the next
_PIXELS_PER_FRAME = 5
_MOST_SPACING = 6


def small_reel(symbol: str, reel: int, frame: int) -> Span:
    passing = _band_of(symbol)[_position(reel, frame) // _PITCH]
    if frame < _STOPS[reel]:
        return Span(passing, "dim")
    return Span(passing, f"{_STYLES[passing]} bold")


@cache
def tall_reel(symbol: str, reel: int, frame: int, zoom: int) -> tuple[Span, ...]:
    symbols = _band_of(symbol)
    band = [row for each in symbols for row in (*SYMBOLS[each], ".....", ".....")]
    top = _position(reel, frame)
    band_rows = [(top + row // zoom) % len(band) for row in range(6 * zoom)]
    pixels = ["".join(pixel * zoom for pixel in band[row]) for row in band_rows]
    styles = [_STYLES[symbols[row // _PITCH]] for row in band_rows[1::2]]  # a cell has the style of its lower pixel
    return tuple(Span(text, style) for text, style in zip(half_blocks(pixels), styles, strict=True))


def _band_of(symbol: str) -> str:
    """Return the symbols that pass by on a reel that will come to rest on `symbol`, which is the first."""
    return symbol + OTHER_SYMBOLS


def _position(reel: int, frame: int) -> int:
    """Return where on its band, in pixels, a reel stands in this frame of its spin."""
    frames_to_go = max(_STOPS[reel] - frame, 0)
    return _PIXELS_PER_FRAME * frames_to_go % (_PITCH * (1 + len(OTHER_SYMBOLS)))


class CabinetSize(msgspec.Struct, frozen=True):
    inner: int  # cells inside the frame
    pitch: int  # the least cells from one machine to the next
    lever_up: tuple[str, ...] = ("",)  # row by row; the first entry is blank
    lever_down: tuple[str, ...] = ("",)
    zoom: int = 0  # cells across a pixel of a reel; 0 where a symbol is one character

    @property
    def lever_width(self) -> int:
        return len(self.lever_up[0])


TALL = CabinetSize(19, 22, (" ", "●", "┃", "┃", "┛"), (*[" "] * 4, "┓", "┃", "●"), zoom=1)
HUGE = CabinetSize(34, 38, ("  ", "● ", *["┃ "] * 4, "┛ "), (*["  "] * 6, "┓ ", "┃ ", "┃ ", "● "), zoom=2)
REGULAR = CabinetSize(11, 14, (" ", "●", "╯"), (" ", " ", "╮", "●"))
NARROW = CabinetSize(5, 7)
TINY = CabinetSize(4, 6)


def size_that_fits(sizes: Sequence[CabinetSize], arms: int, width: int) -> CabinetSize:
    """Return the first of `sizes` in which so many machines fit, or else the narrow one."""
    return next((size for size in sizes if arms * size.pitch <= width), NARROW)


class Cabinet(msgspec.Struct, frozen=True):
    """The facts that one machine shows. A machine whose facts have not changed is not drawn again."""

    machine: int
    size: CabinetSize
    symbols: str
    won: bool
    rows: tuple[tuple[Span, ...], ...]  # below the reels
    frame: int = SPIN_FRAMES
    selected: bool = False
    pullable: bool = False
    footer: tuple[Span, ...] = ()  # in the bottom of the frame
    next_for: str = ""  # the rival, if it pulls this machine next

    @property
    def at_rest(self) -> bool:
        return self.frame >= SPIN_FRAMES


class _Border(msgspec.Struct, frozen=True):
    style: str
    edge: str
    wall: str
    top_corners: str
    bottom_corners: str

    def rule(self, corners: str, text: Line, inner: int) -> Line:
        middle = fit(text, inner, "^", Span(self.edge, self.style))
        return line(Span(corners[0], self.style), middle, Span(corners[1], self.style))


_PLAIN = _Border("brass", "─", "│", "╭╮", "╰╯")
_SELECTED = _Border("you", "═", "║", "╔╗", "╚╝")


def draw_cabinets(cabinets: Sequence[Cabinet], pitch: int) -> list[Line]:
    """Draw machines side by side, each in `pitch` cells."""
    columns = [_draw_cabinet(cabinet, pitch) for cabinet in cabinets]
    return [line(*row) for row in zip(*columns, strict=True)]


def centred_cabinets(cabinets: Sequence[Cabinet], width: int) -> list[Line]:
    pitch = min(width // len(cabinets), cabinets[0].size.pitch + _MOST_SPACING)
    return centred(draw_cabinets(cabinets, pitch), width)


@lru_cache(maxsize=256)
def _draw_cabinet(cabinet: Cabinet, pitch: int) -> list[Line]:
    inner = cabinet.size.inner
    border = _SELECTED if cabinet.selected else _PLAIN
    wall = Span(border.wall, border.style)
    lines = [border.rule(border.top_corners, _marquee(cabinet), inner)]
    for row in (*_reels(cabinet), *cabinet.rows):
        lines.append([wall, *fit(list(row), inner, "^"), wall])
    lines.append(border.rule(border.bottom_corners, list(cabinet.footer), inner))
    spare = pitch - inner - 2 - cabinet.size.lever_width
    left = Span(" " * (spare // 2))
    right = Span(" " * (spare - spare // 2))
    target = PullMachine(cabinet.machine) if cabinet.pullable else None
    rows = [[left, *clickable([*text, _lever(cabinet, row)], target), right] for row, text in enumerate(lines)]
    return [[span for span in row if span.text] for row in rows]


def _lever(cabinet: Cabinet, row: int) -> Span:
    lever = cabinet.size.lever_up
    if cabinet.frame < SPIN_FRAMES // 2:
        lever = cabinet.size.lever_down
    if row >= len(lever):
        row = 0
    arm = "you" if cabinet.selected else "frame"
    return Span(lever[row], "bad" if "●" in lever[row] else arm)


def _marquee(cabinet: Cabinet) -> Line:
    number = bold(f" {cabinet.machine + 1} ", "you" if cabinet.selected else "")
    if cabinet.next_for:
        signs = [
            bold(text, "rival reverse") for text in (f" {cabinet.next_for} next ", f"{cabinet.next_for} next", " next ")
        ]
        lit_number = bold(number.text, "rival reverse")
        return first_fit(cabinet.size.inner, *(line(number, sign) for sign in signs), lit_number)
    if not cabinet.size.zoom:
        return [number]
    lights = Span("· · ·", "frame")
    blinking = not cabinet.at_rest and cabinet.frame % 2 == 1
    if blinking or (cabinet.at_rest and cabinet.won):
        lights = Span("● ● ●", "gold")
    return line(" ", lights, number, lights, " ")


def _reels(cabinet: Cabinet) -> list[Line]:
    if cabinet.size.zoom:
        return _tall_reels(cabinet)
    symbols = [small_reel(symbol, reel, cabinet.frame) for reel, symbol in enumerate(cabinet.symbols)]
    if cabinet.size is REGULAR:
        return [joined(symbols, Span(" │ ", "frame"))]
    return [joined(symbols, " " if cabinet.size is NARROW else "")]


def _tall_reels(cabinet: Cabinet) -> list[Line]:
    style = "you" if cabinet.selected else "frame"
    if cabinet.won and cabinet.at_rest:
        style = "gold"
    glass = Span("│", style)
    reels = [tall_reel(symbol, reel, cabinet.frame, cabinet.size.zoom) for reel, symbol in enumerate(cabinet.symbols)]
    edges = ["─" * len(reel[0].text) for reel in reels]
    return [
        [Span(f"┌{'┬'.join(edges)}┐", style)],
        *([glass, left, glass, middle, glass, right, glass] for left, middle, right in zip(*reels, strict=True)),
        [Span(f"└{'┴'.join(edges)}┘", style)],
    ]
