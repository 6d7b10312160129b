"""The first steps of the proof, with nothing in view that has not been taught yet."""

from bandit_tui.features.course.views.pictures import Picture, middle
from bandit_tui.features.proof.model.run import ProofRun
from bandit_tui.features.proof.views.run import interval_bars
from bandit_tui.kit.charts.axes import HorizontalAxis
from bandit_tui.kit.charts.histogram import pointer
from bandit_tui.kit.numbers import fixed
from bandit_tui.kit.text import Line, Span, bold, dim, line


def bands(run: ProofRun, t: int) -> Picture:
    def draw(width: int, height: int) -> list[Line]:
        best, worse, axis = interval_bars(run, t, [0, 1], width)
        key = dim("┼ true mean   ● average loss   ├─┤ one bar's length to each side")
        pulls = ", ".join(f"machine {i} has {count:,.0f}" for i, count in enumerate(run.counts[t - 1], 1))
        return middle(
            [line(bold(f"Round {t:,}"), f"   Pulls: {pulls}"), [key], [], best, [], worse, [], axis], width, height
        )

    return draw


def luckiest_case(gap: float, bar: float) -> Picture:
    """The worse machine's average is one bar too low, and its best case is one bar below that."""
    axis = HorizontalAxis(-2.5 * gap, 1.5 * gap)
    best_case = gap - 2 * bar
    style = "bad" if best_case <= 0 else "good"

    def draw(width: int, height: int) -> list[Line]:
        start, average, truth = (axis.column(value, width) for value in (best_case, gap - bar, gap))
        solid = Span(f"├{'─' * (average - start - 1)}●", style)
        luck = dim("·" * (truth - average - 1))
        rows = [
            [bold(f"Machine 2 at its luckiest. One bar is {fixed(bar)} long, and the gap is {fixed(gap)}.")],
            [dim("├ best case   ● average loss   ··· luck, one bar long   ┼ true mean")],
            [],
            line(" " * start, solid, luck, bold("┼", "you")),
            axis.draw(width),
            pointer(axis, width, 0, Span("machine 1's true mean", "gold")),
        ]
        return middle(rows, width, height)

    return draw
