"""How the margin built up, from choices and from luck."""

import numpy as np
from msgspec.structs import replace

from bandit_tui.core.deal import dealt_once
from bandit_tui.core.text import counted
from bandit_tui.game.review.model.verdict import Verdict
from bandit_tui.game.review.words.subject import Subject
from bandit_tui.game.review.words.verdict import rounded_split
from bandit_tui.kit.captions import machines_sentence
from bandit_tui.kit.charts import braille
from bandit_tui.kit.figure import Axis, Figure, Look, Mark, Series
from bandit_tui.kit.layout import apart, wrap
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed, signed
from bandit_tui.kit.text import Line, bold, dim, joined


def margin_figure(verdict: Verdict, mark: int | None = None) -> Figure:
    game = verdict.game
    rounds = np.arange(game.played + 1, dtype=float)
    lead = verdict.margin_curve
    series = [Series(f"lead {signed(fixed(verdict.margin, 1))}", rounds, lead, Look("bold"))]
    if verdict.prices:
        choices, luck = (signed(fixed(part, 1)) for part in rounded_split(verdict))
        from_choices = verdict.prices.choices_curve
        series.insert(0, Series(f"choices {choices}", rounds, from_choices, Look("you", "dashed")))
        series.append(Series(f"luck {luck}", rounds, lead - from_choices, Look("gold", "dotted")))
    return Figure(
        title=f"{Subject.of(game).possessive} lead over {game.settings.rival_policy.title}",
        x_axis=Axis("round", 0, game.played, whole_numbers=True),
        y_axis=Axis.covering("lead", [one.y for one in series]),
        series=tuple(series),
        marks=() if mark is None else (Mark("this move", mark),),
    )


def margin_page(verdict: Verdict, width: int, height: int, mark: int | None = None) -> list[Line]:
    figure = margin_figure(verdict, mark)
    legend = joined([braille.legend_entry(series.look, series.label) for series in figure.series], "  ")
    below = wrap(dim(f"Round by round. {_how_to_read(verdict)}"), width)
    return [apart(bold(figure.title), legend, width), *braille.draw(figure, width, height - 1 - len(below)), *below]


def margin_plot(verdict: Verdict) -> Figure:
    """For an image file, where no screen around it says what the lead is counted in."""
    figure = margin_figure(verdict)
    noun = Notation.of(verdict.game.settings).words.noun
    return replace(figure, y_axis=replace(figure.y_axis, label=f"lead in total {noun}"))


def margin_caption(verdict: Verdict) -> str:
    """It gives the true means."""
    game = verdict.game
    settings = game.settings
    length = counted(settings.rounds, "round")
    if not game.finished:
        length = f"{game.played:,} of {length}"
    played = f"Played: {length} against {settings.rival}, on seed {settings.seed}."
    return f"{machines_sentence(dealt_once(settings))} {played} {_how_to_read(verdict)}"


def _how_to_read(verdict: Verdict) -> str:
    sentences = "Below 0, the rival leads."
    if verdict.prices:
        subject = Subject.of(verdict.game)
        whose = "yours" if subject.name == "You" else subject.possessive.lower()
        sentences += f" Choices is what the rival's moves gave away, minus what {whose} did."
        sentences += " Luck is the rest of the lead."
    return sentences
