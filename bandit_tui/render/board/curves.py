"""Both players' regret over time."""

import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.view import Curves, View
from bandit_tui.render.axes import rounds_axis
from bandit_tui.render.chart import DOTTED, SOLID, SPARSE, Series, chart
from bandit_tui.render.lines import Line, apart, bold, boxed, dim, first_fit, joined, line, width_of
from bandit_tui.render.notation import Notation


def regret_panel(view: View, width: int, height: int, framed: bool, with_luck: bool = False) -> list[Line]:
    """Pseudo-regret where it is revealed (unless `with_luck`), else regret, else your total."""
    notation = Notation.of(view)

    def curve(curves: Curves) -> Floats:
        if curves.pseudo_regret is not None and not with_luck:
            return curves.pseudo_regret
        rounds = np.arange(len(curves.loss), dtype=float)
        return notation.value(curves.loss, rounds) if curves.regret is None else curves.regret

    across = rounds_axis(view.played, view.rounds)
    drawn = [("You", curve(view.you.curves), "you", SOLID)]
    if view.rival:
        drawn.append((view.rival_title, curve(view.rival.curves), "rival", DOTTED))
    if view.first_attempt:
        drawn.append(("first try", curve(view.first_attempt)[: int(across.high) + 1], "dim", SPARSE))
    series = [Series(np.arange(len(y), dtype=float), y, ink, stroke) for _, y, ink, stroke in drawn]
    keys = [
        one.key(f"{name} {notation.regret(one.y[min(view.played, len(one.y) - 1)])}")
        for one, (name, *_) in zip(series, drawn, strict=True)
    ]
    legend = joined(keys, "  ")
    if view.rival and view.played and np.array_equal(series[0].y, series[1].y):
        legend = line(dim("curves coincide  "), legend)
    title = first_fit(width - width_of(legend) - (9 if framed else 1), *_titles(view, with_luck))
    if framed:
        return boxed(chart(series, across, (width - 4, height - 2)), width, title, legend)
    return [apart(title, legend, width), *chart(series, across, (width, height - 1))]


def _titles(view: View, with_luck: bool) -> list[Line]:
    if view.show == "blind":
        title = bold(f"Your total {Notation.of(view).words.noun}")
        return [line(title, dim(" (regret would give away the best mean)")), line(title)]
    if view.show == "all" and not with_luck:
        return [line(bold("Pseudo-regret"), dim(" Σ Δ·n (luck removed)")), line(bold("Pseudo-regret"))]
    return [
        line(bold(name), dim(note))
        for name, note in (("Cumulative regret", " (includes luck)"), ("Regret", " (with luck)"))
    ]
