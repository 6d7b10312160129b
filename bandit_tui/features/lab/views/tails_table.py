"""The chance of a deviation at the chosen ε, by each method. The table is the chart's legend too."""

import msgspec

from bandit_tui.features.lab.model.experiment import Lab, Tails
from bandit_tui.features.lab.model.tails import Bound, central_limit_too_low, tightest_bound
from bandit_tui.features.lab.views.words import words_of
from bandit_tui.kit.charts.braille import STROKE_SYMBOLS
from bandit_tui.kit.figure import Look
from bandit_tui.kit.layout import fit, table, width_of
from bandit_tui.kit.numbers import short
from bandit_tui.kit.text import Line, Span, Text, bold, dim, line


class Method(msgspec.Struct, frozen=True):
    """A way to measure, compute, bound or approximate the chance."""

    name: str
    look: Look

    @property
    def legend_entry(self) -> Span:
        symbol = self.look.tag or STROKE_SYMBOLS[self.look.stroke]
        return Span(f"{symbol} {self.name}", self.look.style)


MEASURED = Method("measured", Look("you"))
EXACT = Method("exact", Look("bold", "sparse", "e"))
MARKOV = Method("Markov", Look("dim", "dashed", "M"))
CHEBYSHEV = Method("Chebyshev", Look("good", "dashed", "C"))
CHERNOFF = Method("Cramér–Chernoff", Look("rival", "solid", "K"))
CENTRAL_LIMIT = Method("central limit", Look("bad", "dotted", "c"))

_COLUMNS_BEFORE_NOTES = 4
_NAME_WIDTH = 19  # of the first column, with its gap


def tails_table(lab: Lab, tails: Tails, width: int) -> list[Line]:
    average = words_of(lab).mean
    rows: list[list[Text]] = [
        [
            bold(f"At ε = {short(lab.epsilon)}"),
            dim("both tails"),
            dim(f"{average} too low"),
            dim(f"{average} too high"),
        ],
        _measured_row(tails),
        _exact_row(tails),
        _row(MARKOV, tails.markov, None, None, _bound_note("markov", lab, tails)),
        _row(CHEBYSHEV, tails.chebyshev, None, None, _bound_note("chebyshev", lab, tails)),
        _symmetric_row(CHERNOFF, tails.chernoff, _bound_note("chernoff", lab, tails)),
        _symmetric_row(CENTRAL_LIMIT, tails.clt, _central_limit_note(tails)),
    ]
    lines = table(rows, "<>>><")
    if max(map(width_of, lines)) > width:
        lines = table([row[:_COLUMNS_BEFORE_NOTES] for row in rows], "<>>>")
    if tails.measured == 0:
        # Said once across the columns, so that it does not widen them.
        lines[1] = line(fit(MEASURED.legend_entry, _NAME_WIDTH), measured_chance(0, tails.samples))
    return lines


def measured_chance(share: float, samples: int, figures: int = 3) -> str:
    """What never happened in the samples is still possible."""
    if share == 0:
        return f"fewer than 1 in {samples:,}"
    return short(share, figures)


def _measured_row(tails: Tails) -> list[Text]:
    row: list[Text] = [MEASURED.legend_entry]
    if tails.measured > 0:
        for share in (tails.measured, tails.measured_low, tails.measured_high):
            row.append(measured_chance(share, tails.samples, figures=4))
    return row


def _exact_row(tails: Tails) -> list[Text]:
    if tails.exact is None:
        return _row(EXACT, None, None, None, dim("not known"))
    return _row(EXACT, tails.exact, tails.exact_low, tails.exact_high, "")


def _symmetric_row(method: Method, both: float, note: Text) -> list[Text]:
    return _row(method, both, both / 2, both / 2, note)


def _row(method: Method, both: float | None, low: float | None, high: float | None, note: Text) -> list[Text]:
    return [method.legend_entry, _cell(both), _cell(low), _cell(high), note]


def _cell(chance: float | None) -> str:
    if chance is None:
        return ""
    return short(chance, 4)


def _bound_note(bound: Bound, lab: Lab, tails: Tails) -> Text:
    if bound == tightest_bound(lab, tails):
        return Span("tightest bound", "good")
    if bound == "chernoff" and not lab.sigma_holds:
        return Span("no bound: σ too small", "bad")
    return ""


def _central_limit_note(tails: Tails) -> Span:
    if central_limit_too_low(tails):
        return Span("below the truth", "bad")
    return dim("no guarantee")
