"""Turns a running app's screen into a picture."""

import html
import io
import re

import resvg_py
from PIL import Image
from rich.cells import cell_len
from textual.app import App

_FONT_FOLDERS = ["/usr/share/fonts/truetype/firacode", "/usr/share/fonts/truetype/dejavu"]
_CELL_WIDTH = 12.2
_CELL_HEIGHT = 24.65
_BELOW_THE_BASELINE = 6.15
_LOWER_BLOCKS = list("▁▂▃▄▅▆▇█")
_TEXT = re.compile(r'<text class="([^"]+)" x="([\d.]+)" y="([\d.]+)" textLength[^>]*>([^<]*)</text>')
_SAME_FONT_RUN = re.compile(
    r".[\u0300-\u036f]+|(?:[ -~\xa0\u2500-\u2580\u2589-\u259f](?![\u0300-\u036f]))+|[\u2800-\u28ff]+|."
)


def _pin_to_cells(match: re.Match[str]) -> str:
    """Split a text element, so that one fallback glyph cannot change its neighbours' font."""
    style, left, y, text = match.groups()
    x, elements = float(left), []
    for run in _SAME_FONT_RUN.findall(html.unescape(text)):
        width = cell_len(run) * _CELL_WIDTH
        if run in _LOWER_BLOCKS:  # a terminal fills these to the edges of their cell, and a font does not
            height = _CELL_HEIGHT * (_LOWER_BLOCKS.index(run) + 1) / 8
            top = float(y) + _BELOW_THE_BASELINE - height
            box = f'x="{x:.1f}" y="{top:.2f}" width="{width:.1f}" height="{height:.2f}"'
            elements.append(f'<rect class="{style}" {box} shape-rendering="crispEdges"/>')
        else:
            elements.append(
                f'<text class="{style}" x="{x:.1f}" y="{y}" textLength="{width:.1f}">{html.escape(run)}</text>'
            )
        x += width
    return "".join(elements)


def develop(svg: str) -> Image.Image:
    svg = re.sub(r"@font-face\s*\{.*?\}", "", svg, flags=re.DOTALL)
    svg = _TEXT.sub(_pin_to_cells, svg.replace("font-family: arial", "font-family: Fira Code"))
    png = resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=True, font_dirs=_FONT_FOLDERS)
    return Image.open(io.BytesIO(bytes(png)))


def photograph(app: App[None]) -> Image.Image:
    return develop(app.export_screenshot())
