"""Lays out an image: one or several charts, their legends and a caption, in fonts that can draw them.


The page is one inch square, so that its coordinates are inches. Everything is placed below its origin, each part
under the last, and the file is cut to fit. No name is therefore too long for a chart to keep its size.
"""

import bisect
import io
import itertools
import math
import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import cache

import matplotlib.style
import numpy as np
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure as Page
from matplotlib.textpath import text_to_path
from msgspec.structs import replace

from bandit_tui.core.text import printable
from bandit_tui.kit.figure import Figure
from bandit_tui.kit.image.chart import GREY, RANKING_FONT_SIZE, SETTINGS, Key, draw_chart

_WIDTH_BY_COLUMNS = {1: 7.0, 2: 5.0}  # of a chart, inside its axes
_HEIGHT = 3.4
_BETWEEN_COLUMNS = 1.15
_ROOM_FOR_A_TITLE = 0.55
_RANKING_ROW = 0.22
_LEAST_RANKING_HEIGHT = 1.6
_LONGEST_NAME = 3.4
_CAPTION_MARGIN = 0.1
_LEGEND_SIZE = 11
_AROUND_A_LABEL = 0.85  # its sample, and the space to the next column
_CAPTION_SIZE = 10
_WITHOUT_A_DATE: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_POINTS_PER_INCH = 72
_BREAKING_SPACE = re.compile(r"(?<!=) (?!=)")  # α = 2.5 stays on one line
_OWN_FAMILY = "DejaVu Sans"  # comes with matplotlib
# Linux, macOS and Windows have some of these, for the scripts that DejaVu lacks.
_OTHER_FAMILIES = ("Noto Sans CJK SC", "Noto Sans CJK JP", "Arial Unicode MS", "Microsoft YaHei", "Malgun Gothic")


def image_of(figures: Sequence[Figure], caption: str, file_format: str) -> bytes:
    """Return a png, svg or pdf file of the figures. Two stand side by side, and more go on below."""
    # An SVG's text is drawn by its viewer, which may have the glyphs that are missing here.
    legible = printable if file_format == "svg" else with_glyphs
    settings = SETTINGS | {"font.family": [*font_families(), "sans-serif"]}
    file = io.BytesIO()
    with matplotlib.style.context(["default", settings]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        page = Page(figsize=(1, 1))
        FigureCanvasAgg(page)  # measures text
        _draw_charts(page, figures, legible)
        _draw_caption(page, legible(caption))
        page.savefig(file, format=file_format, bbox_inches="tight", metadata=_WITHOUT_A_DATE[file_format])
    return file.getvalue()


def _draw_charts(page: Page, figures: Sequence[Figure], legible: Callable[[str], str]) -> None:
    columns = min(len(figures), max(_WIDTH_BY_COLUMNS))
    width = _WIDTH_BY_COLUMNS[columns]
    lefts = [column * (width + _BETWEEN_COLUMNS) for column in range(columns)]
    top = 0.0
    for first in range(0, len(figures), columns):
        legends = []
        for left, figure in zip(lefts, figures[first:], strict=False):
            height = _height_of(figure)
            axes = page.add_axes((left, top - height, width, height))
            keys = draw_chart(axes, _with_legible_text(figure, legible, width))
            legends.append([replace(key, label=legible(key.label)) for key in keys])

        bottom = page.get_tightbbox().y0
        if len(legends) > 1 and _are_alike(legends):
            _draw_legend(page, legends[0], (0, bottom), lefts[-1] + width)
        else:
            for left, keys in zip(lefts, legends, strict=False):
                _draw_legend(page, keys, (left, bottom), width)
        top = page.get_tightbbox().y0 - _ROOM_FOR_A_TITLE


def _height_of(figure: Figure) -> float:
    if figure.entries:
        return max(len(figure.entries) * _RANKING_ROW, _LEAST_RANKING_HEIGHT)
    return _HEIGHT


def _with_legible_text(figure: Figure, legible: Callable[[str], str], width: float) -> Figure:
    title = wrapped(legible(figure.title), SETTINGS["axes.titlesize"], width + _BETWEEN_COLUMNS / 2)
    entries = [
        replace(entry, name=shortened(legible(entry.name), RANKING_FONT_SIZE, _LONGEST_NAME))
        for entry in figure.entries
    ]
    return replace(figure, title="\n".join(title), entries=tuple(entries))


def _are_alike(legends: Sequence[Sequence[Key]]) -> bool:
    labels = [[key.label for key in keys] for keys in legends]
    return all(first == second for first, second in itertools.pairwise(labels))


def _draw_legend(page: Page, keys: Sequence[Key], top_left: tuple[float, float], width: float) -> None:
    """Draw a legend in as many columns as fit."""
    if not keys:
        return
    room = width + _BETWEEN_COLUMNS / 2
    labels = [wrapped(key.label, _LEGEND_SIZE, room - _AROUND_A_LABEL) for key in keys]
    widths = [inches_of(lines, _LEGEND_SIZE) + _AROUND_A_LABEL for lines in labels]
    left, top = top_left
    page.legend(
        [key.sample for key in keys],
        ["\n".join(lines) for lines in labels],
        loc="upper center",
        bbox_to_anchor=(left + width / 2, top),
        ncols=_columns_that_fit(widths, room),
        fontsize=_LEGEND_SIZE,
    )


def _columns_that_fit(widths: Sequence[float], room: float) -> int:
    """Return the number of columns that gives the fewest rows. A legend fills its columns one by one."""
    for rows in range(1, len(widths)):
        count = math.ceil(len(widths) / rows)
        if sum(column.max() for column in np.array_split(widths, count)) <= room:
            return count
    return 1


def _draw_caption(page: Page, caption: str) -> None:
    used = page.get_tightbbox()
    lines = wrapped(caption, _CAPTION_SIZE, used.width - _CAPTION_MARGIN)
    page.text(
        used.x0, used.y0 - _CAPTION_MARGIN, "\n".join(lines), size=_CAPTION_SIZE, color=GREY, va="top", linespacing=1.4
    )


@cache
def font_families() -> tuple[str, ...]:
    installed = font_manager.get_font_names()
    return (_OWN_FAMILY, *(family for family in _OTHER_FAMILIES if family in installed))


def with_glyphs(text: str) -> str:
    """Replace each character that no font here has with its code, such as \\u674e, since boxes all look alike."""
    return "".join(map(_character_with_a_glyph, printable(text)))


@cache
def _character_with_a_glyph(character: str) -> str:
    for family in font_families():
        if font_manager.get_font(font_manager.findfont(family)).get_char_index(ord(character)):
            return character
    return character.encode("unicode_escape").decode()


def inches_of(lines: Iterable[str], size: float) -> float:
    """Return the width of the longest line, in a font of `size` points."""
    font = font_manager.FontProperties(size=size)
    widths = [text_to_path.get_text_width_height_descent(line, font, ismath=False)[0] for line in lines]
    return max(widths, default=0) / _POINTS_PER_INCH


def wrapped(text: str, size: float, inches: float) -> list[str]:
    """Break the text into lines no wider than `inches`, at a space or else inside a word."""
    lines = []
    while inches_of([text], size) > inches:
        end = _characters_that_fit(text, size, inches)
        spaces = [space.end() for space in _BREAKING_SPACE.finditer(text) if space.end() <= end]
        end = max(spaces, default=end)
        lines.append(text[:end].rstrip())
        text = text[end:]
    return [*lines, text]


def shortened(text: str, size: float, inches: float) -> str:
    """Cut the middle out of a text that is too wide, since the names of files differ at either end."""
    if inches_of([text], size) <= inches:
        return text
    head = _characters_that_fit(text, size, inches / 2)
    tail = _characters_that_fit(text[::-1], size, inches / 2)
    return f"{text[:head]}…{text[1 - tail :]}"


def _characters_that_fit(text: str, size: float, inches: float) -> int:
    lengths = range(1, len(text) + 1)
    return bisect.bisect(lengths, inches, key=lambda length: inches_of([text[:length]], size))
