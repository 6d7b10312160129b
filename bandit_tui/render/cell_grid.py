"""A rectangle of characters, each with an ink, that becomes lines with few spans."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bandit_tui.render.lines import Line, Span

_BLANK = ord(" ")


class CellGrid:
    """`where` is any NumPy index into the grid: a cell, a row, a column or a mask."""

    def __init__(self, rows: int, columns: int) -> None:
        self.codes = np.full((rows, columns), _BLANK, np.uint32)  # Unicode code points
        self._ink_numbers = np.zeros((rows, columns), np.uint8)
        self._inks: list[str] = []

    def write(self, where: Any, codes: int | NDArray[np.uint32], ink: str) -> None:
        self.codes[where] = codes
        self._ink_numbers[where] = self._number_of(ink)

    def fill_blanks(self, where: Any, character: str, ink: str) -> None:
        """Behind what has been written so far."""
        chosen = np.zeros(self.codes.shape, bool)
        chosen[where] = True
        self.write(chosen & (self.codes == _BLANK), ord(character), ink)

    def lines(self, left_edge: Span) -> list[Line]:
        """`left_edge` has a character to start each line with. Blank cells join the span on their left."""
        rows, columns = self.codes.shape
        width = columns + 1
        edge_codes = np.array([ord(character) for character in left_edge.text], np.uint32)
        edge_inks = np.full(rows, self._number_of(left_edge.ink), np.uint8)
        codes = np.concatenate([edge_codes[:, None], self.codes], axis=1).ravel()
        ink_numbers = np.concatenate([edge_inks[:, None], self._ink_numbers], axis=1).ravel()

        # Cells are counted in reading order. A span starts with each line, and where the ink changes.
        written = np.flatnonzero(codes != _BLANK)
        written_inks = ink_numbers[written]
        starts_a_span = written % width == 0
        starts_a_span[1:] |= written_inks[1:] != written_inks[:-1]
        starts = written[starts_a_span].tolist()
        span_inks = written_inks[starts_a_span].tolist()

        text = codes.astype("<u4").tobytes().decode("utf-32-le")
        lines: list[Line] = [[] for _ in range(rows)]
        for (start, end), number in zip(pairwise([*starts, len(text)]), span_inks, strict=True):
            lines[start // width].append(Span(text[start:end], self._inks[number]))
        return lines

    def _number_of(self, ink: str) -> int:
        if ink not in self._inks:
            self._inks.append(ink)
        return self._inks.index(ink)
