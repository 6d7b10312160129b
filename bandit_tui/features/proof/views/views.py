"""The proof screen's three views. The formulas are there at once, and the runs may be None until they follow."""

from collections.abc import Sequence

from bandit_tui.core.settings import Settings
from bandit_tui.features.proof.model.counts import ProofCounts
from bandit_tui.features.proof.model.dials import ProofControls
from bandit_tui.features.proof.model.run import ProofRun
from bandit_tui.features.proof.views import figures, words
from bandit_tui.features.proof.views.intervals import LABEL_WIDTH
from bandit_tui.features.proof.views.run import columns_of_rounds, run_picture
from bandit_tui.kit.charts import braille
from bandit_tui.kit.figure import Figure
from bandit_tui.kit.layout import at_most, beside, fit, padded, paragraphs, width_of, wrap
from bandit_tui.kit.text import GoToRound, Line, Span, Text, bold, dim, joined, line

RUNNING = dim("Running…")

_ROOM_FOR_AIR = 28  # rows, from which blank lines part the prose from the picture
_ROOM_FOR_FORMULA = 19
_BETWEEN_CHARTS = 2


def run_view(controls: ProofControls, run: ProofRun | None, t: int, notice: str, width: int, height: int) -> list[Line]:
    """`run` may still be that of the dials' last position. It is then drawn faint, and nothing is said of it."""
    air = _air(height)
    above = wrap(words.threshold_sentence(controls), width)
    if height < _ROOM_FOR_FORMULA:
        above = []
    above = [*air, *above, *air]
    below = [*air, *padded(_run_prose(controls, run, t, notice, width), _prose_rows(width)), *air]
    room = height - len(above) - len(below) - 1
    picture = padded([], room)
    if run:
        picture = run_picture(run, t, width, room, controls.machine)
    if run and not is_run_of(run, controls.settings):
        picture = [[Span(span.text, "frame") for span in row] for row in picture]
    return [*above, *picture, _scrubber(t, controls.settings.rounds, width), *below]


def is_run_of(run: ProofRun, settings: Settings) -> bool:
    return run.settings == settings


def _prose_rows(width: int) -> int:
    """Always as many, so that the picture stands still while the rounds go by."""
    return 3 if width >= 76 else 4


def _run_prose(controls: ProofControls, run: ProofRun | None, t: int, notice: str, width: int) -> list[Line]:
    if run is None or not is_run_of(run, controls.settings):
        return [[RUNNING]]
    bad = run.bad_machine(controls.machine)
    assert bad is not None
    last: Text = dim(words.run_sentence(run, bad))
    if notice:
        last = Span(notice, "warn")
    return [*wrap(words.round_sentence(run, t), width), *wrap(last, width)]


def _scrubber(t: int, rounds: int, width: int) -> Line:
    """It lies under the picture's own time axis. A click on any cell goes to its round."""
    columns = width - LABEL_WIDTH
    knob = min(t * columns // rounds, columns - 1)
    looks = [("━", "you")] * knob + [("●", "you")] + [("─", "frame")] * (columns - knob - 1)
    targets = [GoToRound(k) for k in columns_of_rounds(rounds, columns)]
    targets[0] = GoToRound(1)
    targets[-1] = GoToRound(rounds)
    track = [Span(text, style, target) for (text, style), target in zip(looks, targets, strict=True)]
    return line(fit(dim("round "), LABEL_WIDTH, ">"), track)


def events_view(settings: Settings, counts: ProofCounts | None, width: int, height: int) -> list[Line]:
    chances = figures.chance_figure(settings, counts)
    total = figures.union_sum_figure(settings.alpha, settings.arms, settings.rounds, counts)
    measured: Text = words.events_sentence(counts) if counts else RUNNING
    return _page(words.EVENTS, chances, total, [words.union_sentence(settings), measured], width, height)


def bound_view(settings: Settings, counts: ProofCounts | None, width: int, height: int) -> list[Line]:
    pulls = figures.pulls_figure(settings, counts)
    regret = figures.regret_figure(settings, counts)
    measured: Text = words.looseness_sentence(counts) if counts else RUNNING
    axis = dim("Each step along the axis is ten times the rounds, so ln T is a straight line.")
    return _page(words.promise_sentence(settings), pulls, regret, [axis, measured], width, height)


def _air(height: int) -> list[Line]:
    return [[]] if height >= _ROOM_FOR_AIR else []


def _page(opening: Text, left: Figure, right: Figure, closing: Sequence[Text], width: int, height: int) -> list[Line]:
    """The last of `closing` is the measured part. Room is kept for it, so that the charts do not jump."""
    above = [*_air(height), *wrap(opening, width)]
    if height >= _ROOM_FOR_FORMULA:
        above.append([])
    *formulas, measured = closing
    measured_rows = wrap(measured, width)
    measured_rows = padded(measured_rows, max(len(measured_rows), _prose_rows(width) - 1))
    below = [*_air(height), *paragraphs(formulas, width), *measured_rows, *_air(height)]
    room = height - len(above) - len(below)
    half = (width - _BETWEEN_CHARTS) // 2
    legend_rows = max(len(_legend(figure, half)) for figure in (left, right))
    first, second = (_chart(figure, legend_rows, half, room) for figure in (left, right))
    charts = beside(first, half + _BETWEEN_CHARTS, second)
    return [*above, *charts, *below]


def _legend(figure: Figure, width: int) -> list[Line]:
    rows: list[Line] = [[]]
    for series in figure.series:
        entry = braille.legend_entry(series.look, series.label)
        longer = joined([rows[-1], entry], "  ")
        if width_of(longer) <= width:
            rows[-1] = longer
        else:
            rows.append(line(entry))
    return rows


def _chart(figure: Figure, legend_rows: int, width: int, height: int) -> list[Line]:
    legend = padded(_legend(figure, width), legend_rows)
    plot = braille.draw(figure, width, height - 1 - len(legend))
    return padded([at_most(bold(figure.title), width), *legend, *plot], height)
