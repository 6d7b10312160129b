"""Both players' counts, means and indices, with each bonus as a bar on one shared scale."""

import math

import numpy as np

from bandit_tui.core.policies.reason import IndexKind
from bandit_tui.core.view import PlayerView, View
from bandit_tui.render.axes import HorizontalAxis, labelled
from bandit_tui.render.board.explain import index_name, short_title, shown_index
from bandit_tui.render.lines import Line, Span, bold, dim, fit, line, width_of, window
from bandit_tui.render.notation import Notation
from bandit_tui.render.numbers import fixed, nice_steps, short, subscript, ticks, widened

_HALVES = {-0.5: "−½", 0.5: "½", 1.5: "1½"}
_LEAST_BAR = 10


def index_tables(view: View, width: int, rows: int, selected: int | None, named: bool) -> list[list[Line]]:
    """A header and `rows` machines for each player in the view. `named` puts names in the headers."""
    names = ("You", short_title(view)) if named else ("", "")
    players = [(view.you, names[0], "you", view.you.next_pull if selected is None else selected)]
    if view.rival:
        players.append((view.rival, names[1], "rival", view.rival.next_pull))
    shown = [window(view.arms, rows, focus) for *_, focus in players]
    for detailed in (True, False):
        cells = [_cells(view, p[0], p[1], some, detailed) for p, some in zip(players, shown, strict=True)]
        widths = [max(width_of(row[k]) for table in cells for row in table) + (k > 0) for k in range(4)]
        if width - sum(widths) > _LEAST_BAR:
            break
    widths = [w + (k > 0) * min(max(width - sum(widths) - 20, 0) // 6, 3) for k, w in enumerate(widths)]
    scale, bar_width, tables = _scale(view), width - sum(widths) - 1, []
    for (player, _, ink, _), some, (header, *body) in zip(players, shown, cells, strict=True):
        name = fit(bold(header[0], ink), widths[0])
        lines = [line(name, dim(_aligned(header[1:], widths[1:])), " ", _scale_labels(scale, bar_width))]
        for i, row in zip(some, body, strict=True):
            numbers = row[0].ljust(widths[0]) + _aligned(row[1:], widths[1:]) + " "
            text = bold(numbers, ink) if i == player.next_pull else Span(numbers)
            lines.append(line(text, _bar(view, player, i, scale, bar_width, ink)))
        tables.append(lines)
    return tables


def _aligned(cells: list[str], widths: list[int]) -> str:
    return "".join(" " * (width - width_of(cell)) + cell for cell, width in zip(cells, widths, strict=True))


def _cells(view: View, player: PlayerView, name: str, machines: range, detailed: bool) -> list[list[str]]:
    notation, seen, t = Notation.of(view), player.seen, view.played
    words, index = notation.words, shown_index(player, notation).tolist()
    header = [words.count, words.mean, index_name(player, notation)]
    if detailed:
        indexed = f"{header[2]}{subscript(t + 1)}" if header[2] == words.index else header[2]
        header = [f"{words.count}({t})", f"{words.mean}({t})", indexed]
    rows = [[name, header[0].rjust(5), header[1].rjust(6), header[2].rjust(6)]]
    counts, means = seen.counts[0].tolist(), seen.means[0].tolist()
    for i in machines:
        marker = "▸" if i == player.next_pull else " "
        mean = notation.shown(means[i]) if counts[i] else "–"
        rows.append([f"{marker}{i + 1:2}", f"{counts[i]:,.0f}", mean, fixed(index[i], notation.digits)])
    return rows


def _scale(view: View) -> HorizontalAxis:
    """Covers every mean. Indices far beyond them are clipped, so that the bars can be told apart."""
    players = [player for player in (view.you, view.rival) if player]
    index = np.concatenate([player.index for player in players if player.reason.kind.is_a_loss])
    if view.kind != "real":
        low, high = -0.5 if index.min() < 0 else 0.0, 1.0
    else:
        known = [player.seen.means[player.seen.counts > 0] for player in players]
        means = np.concatenate(known + ([view.truth.means] if view.truth else []))
        low, high = (float(means.min()), float(means.max())) if means.size else (0.0, 0.0)
        reach = max((high - low) / 2, 2 * view.you.seen.sigma)
        low, high = widened(min(max(float(index.min()), low - reach), low), high)
        step = nice_steps((high - low) / 6)[0]
        low, high = math.floor(low / step) * step, math.ceil(high / step) * step
    ends = [Notation.of(view).value(end) for end in (low, high)]
    return HorizontalAxis(min(ends), max(ends))


def _column(scale: HorizontalAxis, value: float, width: int) -> int:
    """−1 and `width` stand for values beyond the scale."""
    share = (value - scale.low) / (scale.high - scale.low)
    return -1 if share < -1e-9 else width if share > 1 + 1e-9 else round(share * (width - 1))


def _scale_labels(scale: HorizontalAxis, width: int) -> Line:
    if width < 4:
        return []
    values = ticks(scale.low, scale.high, min(max(width // 4, 3), 4))
    halves = _HALVES if all(2 * x == round(2 * x) and abs(x) < 2 for x in values) else {}
    labels = [(_column(scale, x, width), dim(halves.get(x) or short(x, 4))) for x in values]
    return labelled(labels, width, Span(" "))


def _bar(view: View, player: PlayerView, i: int, scale: HorizontalAxis, width: int, ink: str) -> Line:
    """From the index to the empirical mean ●, with the true mean ◆ where it is revealed."""
    if width < 4:
        return []
    notation, cells = Notation.of(view), [" "] * width
    tried = player.seen.counts[0, i] > 0
    mean = min(max(_column(scale, notation.value(player.seen.means[0, i]), width), 0), width - 1)
    if player.reason.kind.is_a_loss:
        tip = _column(scale, notation.value(player.index[i]), width)
        end = min(max(tip, 0), width - 1)
        if tried:
            cells[min(end, mean) : max(end, mean)] = "─" * abs(end - mean)
        within = "◇" if player.reason.kind is IndexKind.DRAW or not tried else "├" if end < mean else "┤"
        cells[end] = "◂" if tip < 0 else "▸" if tip == width else within
    if tried:
        cells[mean] = "●"
    text, ink = "".join(cells), f"{ink} bold" if i == player.next_pull else ink
    if view.truth is None:
        return [Span(text, ink)]
    true = _column(scale, notation.value(view.truth.means[i]), width)
    return [
        Span(text[:true], ink),
        Span("◉" if tried and true == mean else "◆", "gold"),
        Span(text[true + 1 :], ink),
    ]
