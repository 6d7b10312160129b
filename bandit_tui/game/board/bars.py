"""Each machine's bonus as a bar, on one scale for both players."""

import numpy as np

from bandit_tui.core.policies.policy import IndexKind
from bandit_tui.game.board.model.machines import range_of_losses
from bandit_tui.game.session.view import PlayerView, View
from bandit_tui.kit.charts.axes import labelled
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import short, ticks
from bandit_tui.kit.text import Line, Span, dim

_HALVES = {-0.5: "−½", 0.5: "½", 1.5: "1½", -1.5: "−1½"}
_LEAST_WIDTH = 4
_ROUNDING = 1e-9


class Bars:
    def __init__(self, view: View, width: int) -> None:
        self._truth = view.truth
        self._hints = view.hints
        self._is_empty = not view.played and view.truth is None
        self.width = width
        self._notation = Notation.of(view)
        self._low, self._high = sorted(self._notation.value(end) for end in range_of_losses(view))

    def labels(self) -> Line:
        if self.width < _LEAST_WIDTH or self._is_empty:
            return []
        values = ticks(self._low, self._high, min(max(self.width // 4, 3), 4))
        texts = [short(value, 4) for value in values]
        if all(2 * value == round(2 * value) and abs(value) < 2 for value in values):
            texts = [_HALVES.get(value, text) for value, text in zip(values, texts, strict=True)]
        labels = [(self._column_of_value(value), dim(text)) for value, text in zip(values, texts, strict=True)]
        return labelled(labels, self.width, Span(" "))

    def bar(self, player: PlayerView, machine: int, style: str) -> Line:
        """Draw a bar from the index to the average ●, with the true mean ◆ where it is revealed."""
        if self.width < _LEAST_WIDTH:
            return []
        cells = [" "] * self.width
        mean = None
        if player.counts[machine] > 0:
            mean = self._on_scale(self._column(player.means[machine]))
        if self._hints and player.reason.kind.is_a_loss and np.isfinite(player.index[machine]):
            self._draw_index(cells, player, machine, mean)
        if mean is not None:
            cells[mean] = "●"
        text = "".join(cells)
        if self._truth is None:
            return [Span(text, style)]
        true = self._column(self._truth.means[machine])
        return [Span(text[:true], style), Span("◉" if true == mean else "◆", "gold"), Span(text[true + 1 :], style)]

    def _draw_index(self, cells: list[str], player: PlayerView, machine: int, mean: int | None) -> None:
        tip = self._column(player.index[machine])
        end = self._on_scale(tip)
        if mean is not None:
            cells[min(end, mean) : max(end, mean)] = "─" * abs(end - mean)
        if tip < 0:
            cells[end] = "◂"
        elif tip == self.width:
            cells[end] = "▸"
        elif mean is None or player.reason.kind is IndexKind.DRAW:
            cells[end] = "◇"
        elif end < mean:
            cells[end] = "├"
        else:
            cells[end] = "┤"

    def _column(self, loss: float) -> int:
        return self._column_of_value(self._notation.value(float(loss)))

    def _column_of_value(self, value: float) -> int:
        """−1 and the width stand for values beyond the scale."""
        share = (value - self._low) / (self._high - self._low)
        if share < -_ROUNDING:
            return -1
        if share > 1 + _ROUNDING:
            return self.width
        return round(share * (self.width - 1))

    def _on_scale(self, column: int) -> int:
        return min(max(column, 0), self.width - 1)
