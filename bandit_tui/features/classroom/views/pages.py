"""The debrief's pages. Each says one thing in its first line."""

from collections import Counter
from collections.abc import Callable
from statistics import fmean

import msgspec

from bandit_tui.core.arrays import Floats
from bandit_tui.core.rated import RATED_SHOW, rated_settings
from bandit_tui.core.text import counted
from bandit_tui.features.classroom.model.debrief import Debrief
from bandit_tui.features.classroom.views import figures
from bandit_tui.features.classroom.views.mistake import mistake_page
from bandit_tui.features.daily.model.rating import RIVAL_LEVELS, RivalLevel
from bandit_tui.features.daily.views import rivals_ruler
from bandit_tui.kit.charts import braille
from bandit_tui.kit.charts.axes import column_of
from bandit_tui.kit.figure import Figure
from bandit_tui.kit.layout import at_most, in_columns, paragraphs, wrap
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed, percent
from bandit_tui.kit.text import Line, Span, Text, bold, dim, joined, line

_LEAST_CHART = 8
_TALLEST_STACK = 10
_WIDEST_NAME = 20
_NO_PRICES = "These games have no accuracy, since their moves have no prices or too little is at stake."


class Shown(msgspec.Struct, frozen=True):
    names: bool = False
    answer: bool = False


def _result_page(debrief: Debrief, _shown: Shown, width: int, height: int) -> list[Line]:
    rival = debrief.settings.rival_policy.title
    results = debrief.results
    notation = Notation.of(debrief.settings)
    words: list[Text] = [
        line(
            bold(f"{results['won']} of {len(debrief.verdicts)} beat {rival}.", "gold"),
            f" {results['tied']} tied, and {results['lost']} lost.",
        ),
        f"On average, the class's pulls cost {notation.regret(debrief.regret.means[-1])} more than the best "
        f"machine's would have, and {rival}'s cost {notation.regret(debrief.rival_regret.means[-1])} more.",
    ]
    if debrief.left_out:
        words.append(dim(f"Left out: {counted(debrief.left_out, 'game')}, unfinished, repeated or of another kind."))
    if debrief.rejected:
        words.append(Span(f"{counted(len(debrief.rejected), 'file')} rejected; standings says why.", "warn"))
    return _above_a_chart(words, figures.regret_figure(debrief), width, height)


def _exploring_page(debrief: Debrief, _shown: Shown, width: int, height: int) -> list[Line]:
    def share(by_round: Floats) -> str:
        return percent(float(by_round.mean()))

    shares = debrief.exploring
    others = f" {debrief.settings.rival_policy.title} did in {share(shares.rival)}."
    if shares.engine is not None:
        others += f" In the class's own positions, the engine would have in {share(shares.engine)}."
    words: list[Text] = [
        line(bold(f"The class explored in {share(shares.students)} of its pulls.", "gold"), others),
        dim("A pull explores if its machine is untried, or less known than one that looks better."),
    ]
    return _above_a_chart(words, figures.exploring_figure(debrief), width, height)


def _accuracy_page(debrief: Debrief, shown: Shown, width: int, _height: int) -> list[Line]:
    accuracies = figures.accuracies(debrief)
    if not accuracies:
        return wrap(_NO_PRICES, width)
    words: list[Text] = [
        bold(f"The class's mean accuracy was {fixed(fmean(accuracies), 0)}.", "gold"),
        dim("Each ● is a student. 100 gives nothing away, and random play is near 0."),
    ]
    lines = [*paragraphs(words, width), [], *_stacks(accuracies, width), *rivals_ruler(width, levels=_levels(debrief))]
    if shown.names:
        lines += [[], *_names(debrief, width)]
    return lines


def _levels(debrief: Debrief) -> list[RivalLevel]:
    """The ladder holds for the rated game only. In any other, the rival is measured on the class's own games."""
    settings = debrief.settings
    if settings == rated_settings(settings.seed) and debrief.verdicts[0].session.header.show == RATED_SHOW:
        return RIVAL_LEVELS
    rivals = [verdict.prices.rival.accuracy or 0 for verdict in debrief.verdicts if verdict.prices]
    return [RivalLevel(type(settings.rival_policy), round(fmean(rivals)))]


def _stacks(accuracies: list[float], width: int) -> list[Line]:
    """A stack that is too tall ends in a +."""
    counts = Counter(column_of(accuracy, width) for accuracy in accuracies)
    levels = range(min(max(counts.values()), _TALLEST_STACK), 0, -1)
    rows = [["●" if counts[column] >= level else " " for column in range(width)] for level in levels]
    for column, count in counts.items():
        if count > _TALLEST_STACK:
            rows[0][column] = "+"
    return [[Span("".join(row), "you")] for row in rows]


def _names(debrief: Debrief, width: int) -> list[Line]:
    """The most accurate first."""
    students = sorted(zip(figures.accuracies(debrief), debrief.verdicts, strict=True), key=lambda each: -each[0])
    cells = []
    for accuracy, verdict in students:
        name = at_most(verdict.session.header.player, _WIDEST_NAME)
        cells.append(line(bold(f"{fixed(accuracy, 0):>4} ", "you"), name, dim(f" {verdict.game.result}")))
    return in_columns(cells, width)


def _luck_page(debrief: Debrief, _shown: Shown, width: int, height: int) -> list[Line]:
    if not figures.accuracies(debrief):
        return wrap(_NO_PRICES, width)
    rival = debrief.settings.rival_policy.title
    verdicts = debrief.verdicts
    luck = fmean(abs(verdict.luck or 0) for verdict in verdicts)
    choices = fmean(abs(verdict.choices or 0) for verdict in verdicts)
    unlucky = sum((verdict.choices or 0) > 0 and verdict.game.result == "lost" for verdict in verdicts)
    lucky = sum((verdict.choices or 0) < 0 and verdict.game.result == "won" for verdict in verdicts)
    words: list[Text] = [
        bold(f"On average, luck moved a result by {fixed(luck, 1)}, and choices by {fixed(choices, 1)}.", "gold"),
        f"{unlucky} chose better than {rival} and still lost. {lucky} chose worse and still won.",
    ]
    return _above_a_chart(words, figures.luck_figure(debrief), width, height)


def _mistake_page(debrief: Debrief, shown: Shown, width: int, height: int) -> list[Line]:
    if debrief.mistake:
        return mistake_page(debrief.mistake, len(debrief.verdicts), shown.answer, shown.names, width, height)
    if debrief.verdicts[0].prices:
        return wrap("No one made a move that gave anything away.", width)
    return wrap("These moves have no prices, so no mistake can be named.", width)


def _above_a_chart(words: list[Text], figure: Figure, width: int, height: int) -> list[Line]:
    keys = [braille.legend_entry(series.look, series.label) for series in figure.series]
    keys += [braille.legend_entry(points.look, points.label) for points in figure.points]
    keys += [dim(f"░ {band.label}") for band in figure.bands[:1]]
    title = figure.title if figure.series else f"The {figure.y_axis.label}, against accuracy"
    above = [*paragraphs(words, width), [], *wrap(joined([bold(title), *keys], "   "), width)]
    return [*above, *braille.draw(figure, width, max(height - len(above), _LEAST_CHART))]


PAGES: dict[str, Callable[[Debrief, Shown, int, int], list[Line]]] = {
    "Result": _result_page,
    "Exploring": _exploring_page,
    "Accuracy": _accuracy_page,
    "Luck": _luck_page,
    "Mistake": _mistake_page,
}


def debrief_text(debrief: Debrief, width: int) -> list[Line]:
    lines = wrap(figures.debrief_caption(debrief), width)
    for page in PAGES.values():
        lines += [[], *page(debrief, Shown(answer=True), width, 18)]
    return lines
