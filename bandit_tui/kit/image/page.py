"""An image: one or several charts, their legends, and a caption.

The page is one inch square, so that its coordinates are inches. Everything is placed below its origin, each part
under the last, and the file is cut to fit. No name is therefore too long for a chart to keep its size.
"""

import io
import itertools
import math
import warnings
from collections.abc import Callable, Sequence

import matplotlib.style
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure as Page
from matplotlib.transforms import Bbox
from msgspec.structs import replace

from bandit_tui.core.text import printable
from bandit_tui.kit.figure import Figure
from bandit_tui.kit.image import lettering
from bandit_tui.kit.image.chart import RANKING_FONT_SIZE, Key, draw_chart
from bandit_tui.kit.image.style import GREY, SETTINGS

_WIDTH_BY_COLUMNS = {1: 7.0, 2: 5.0}  # of a chart, inside its axes
_HEIGHT = 3.4
_BETWEEN_COLUMNS = 1.15
_ROOM_FOR_A_TITLE = 0.55
_RANKING_ROW = 0.22
_LEAST_RANKING_HEIGHT = 1.6
_LONGEST_NAME = 3.4
_AIR = 0.1
_LEGEND_SIZE = 11
_AROUND_A_LABEL = 0.85  # its sample, and the space to the next column
_CAPTION_SIZE = 10
_WITHOUT_A_DATE: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def image_of(figures: Sequence[Figure], caption: str, file_format: str) -> bytes:
    """Return a png, svg or pdf file of the figures. Two stand side by side, and more go on below."""
    # An SVG's text is drawn by its viewer, which may have the glyphs that are missing here.
    legible = printable if file_format == "svg" else lettering.with_glyphs
    settings = SETTINGS | {"font.family": [*lettering.font_families(), "sans-serif"]}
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

        bottom = _used(page).y0
        if len(legends) > 1 and _are_alike(legends):
            _draw_legend(page, legends[0], (0, bottom), lefts[-1] + width)
        else:
            for left, keys in zip(lefts, legends, strict=False):
                _draw_legend(page, keys, (left, bottom), width)
        top = _used(page).y0 - _ROOM_FOR_A_TITLE


def _used(page: Page) -> Bbox:
    return page.get_tightbbox()


def _height_of(figure: Figure) -> float:
    if figure.entries:
        return max(len(figure.entries) * _RANKING_ROW, _LEAST_RANKING_HEIGHT)
    return _HEIGHT


def _with_legible_text(figure: Figure, legible: Callable[[str], str], width: float) -> Figure:
    title = lettering.wrapped(legible(figure.title), SETTINGS["axes.titlesize"], width + _BETWEEN_COLUMNS / 2)
    entries = [
        replace(entry, name=lettering.shortened(legible(entry.name), RANKING_FONT_SIZE, _LONGEST_NAME))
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
    labels = [lettering.wrapped(key.label, _LEGEND_SIZE, room - _AROUND_A_LABEL) for key in keys]
    widths = [lettering.inches_of(lines, _LEGEND_SIZE) + _AROUND_A_LABEL for lines in labels]
    left, top = top_left
    legend = page.legend(
        [key.sample for key in keys],
        [" "] * len(keys),
        loc="upper center",
        bbox_to_anchor=(left + width / 2, top),
        ncols=_columns_that_fit(widths, room),
        fontsize=_LEGEND_SIZE,
    )
    # Set afterwards, since matplotlib may leave out a label that starts with an underscore.
    for text, lines in zip(legend.get_texts(), labels, strict=True):
        text.set_text("\n".join(lines))


def _columns_that_fit(widths: Sequence[float], room: float) -> int:
    """Return the number of columns that gives the fewest rows. A legend fills its columns one by one."""
    for rows in range(1, len(widths)):
        count = math.ceil(len(widths) / rows)
        if sum(column.max() for column in np.array_split(widths, count)) <= room:
            return count
    return 1


def _draw_caption(page: Page, caption: str) -> None:
    used = _used(page)
    lines = lettering.wrapped(caption, _CAPTION_SIZE, used.width - _AIR)
    page.text(used.x0, used.y0 - _AIR, "\n".join(lines), size=_CAPTION_SIZE, color=GREY, va="top", linespacing=1.4)
