"""People's text in an image: the fonts that draw it, and how much room it takes."""

import bisect
from collections.abc import Iterable
from functools import cache

from matplotlib import font_manager
from matplotlib.textpath import text_to_path

from bandit_tui.core.text import printable

_POINTS_PER_INCH = 72
_OWN_FAMILY = "DejaVu Sans"  # comes with matplotlib
# Linux, macOS and Windows have some of these, for the scripts that it lacks.
_OTHER_FAMILIES = ("Noto Sans CJK SC", "Noto Sans CJK JP", "Arial Unicode MS", "Microsoft YaHei", "Malgun Gothic")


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
        end = text.rfind(" ", 0, end) + 1 or end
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
