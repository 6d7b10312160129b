"""Lesson 11: what a record makes one believe of a machine, and the policy that plays by its beliefs."""

import math
from collections.abc import Sequence

import numpy as np

from bandit_tui.core import draws
from bandit_tui.core.arrays import Floats
from bandit_tui.core.deal import deal_means
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.policies.builtin.thompson import Thompson
from bandit_tui.core.runs.side_by_side import Runs
from bandit_tui.features.course.model.pictures import Histogram, Picture, WordTable, amount_bars
from bandit_tui.features.course.model.steps import Experiment, LessonDial, Question, Step, Steps
from bandit_tui.features.course.model.syllabus import LessonText
from bandit_tui.game.engine.beliefs import belief_density, chance_of_loss
from bandit_tui.kit.figure import Axis, Figure, Look, Mark, Series
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import percent
from bandit_tui.kit.text import Span, Text, bold, dim

SHORT = (2, 0)  # a record: its free pulls, and those that cost 1
LONG = (17, 3)
_MACHINES = 30_000
_GUESSES = 10_000
_WANTED = 0.9


def what_to_believe(text: LessonText, seed: int) -> Steps:
    """Teach the prior, the belief that follows from a record, and Thompson sampling."""
    yield Question(text("bet"), position_table([SHORT, LONG], with_beliefs=False), text.options["machines"])

    means = deal_means(make_settings(Options(seed=seed)), seed + np.arange(_MACHINES, dtype=np.int64))[:, 0]
    yield Step(text("prior", machines=_MACHINES), _odds(f"The true odds of {_MACHINES:,} machines", 1 - means))
    pulls = draws.bits(seed, draws.Purpose.COURSE, np.arange(_MACHINES)[:, None], np.arange(sum(SHORT)))
    was_always_free = (draws.unit(pulls) >= means[:, None]).all(axis=1)
    kept = 1 - means[was_always_free]
    title = f"The true odds of the {len(kept):,} machines that were free twice in two pulls"
    yield Step(text("kept", kept=len(kept), mean=percent(float(kept.mean()))), _odds(title, kept))

    figures = {"short": percent(belief_of_record(SHORT)), "long": percent(belief_of_record(LONG))}
    yield Step(text("rule", **figures), position_table([SHORT, LONG]))
    yield Experiment(
        lambda free: text("in_a_row", free=free, belief=percent(belief_of_record((free, 0)))),
        lambda free: _beliefs_figure([(free, 0)]),
        LessonDial("free pulls in a row", (0, 1, 2, 3, 5, 8, 12, 20), 2),
        goal=lambda free: math.isclose(belief_of_record((free, 0)), _WANTED),
    )

    both = _beliefs_figure([SHORT, LONG])
    yield Step(text("doubt"), both)
    bet = Question(text("sampling"), both, text.options["how_often"])
    yield bet
    shares = _thompsons_shares(seed)
    rows = [(f"machine {machine + 1}", 100 * share, "you") for machine, share in enumerate(shares)]
    picture = amount_bars(f"Where Thompson sampling pulls, in percent of {_GUESSES:,} tries", rows, digits=0)
    yield Step(f"{bet.reply(right_answer=1)} {text('shares', share=percent(shares[0]))}", picture)


def belief_of_record(record: tuple[int, int]) -> float:
    """Return the chance that the next pull is free."""
    return float(1 - chance_of_loss(sum(record), np.array(record[1])))


def position_table(records: Sequence[tuple[int, int]], with_beliefs: bool = True, caption: str = "") -> WordTable:
    headings = ("", "record", "average", "belief") if with_beliefs else ("", "record", "average")
    rows: list[list[Text]] = [[dim(heading) for heading in headings]]
    for machine, (free, losses) in enumerate(records):
        pulls = free + losses
        record = Notation().record(pulls, losses)
        row: list[Text] = [bold(f"Machine {machine + 1}"), record, percent(free / pulls) if pulls else ""]
        if with_beliefs:
            row.append(Span(f"({free} + 1)/({pulls} + 2) = {percent(belief_of_record((free, losses)))}", "you"))
        rows += [[], row]
    return WordTable(rows, "<" + ">" * (len(headings) - 1), gap=3, caption=caption)


def _odds(title: str, chances: Floats) -> Picture:
    return Histogram(title, chances, (0, 1), Mark(f"mean {percent(float(chances.mean()))}", float(chances.mean())))


def _beliefs_figure(records: Sequence[tuple[int, int]]) -> Figure:
    percentages = np.linspace(0.5, 99.5, 199)
    series = []
    for (free, losses), look in zip(records, (Look("you"), Look("rival", "dotted")), strict=False):
        shares = belief_density(free + losses, losses, 1 - percentages / 100)
        series.append(Series(f"{free} free of {free + losses}", percentages, shares * len(shares), look))
    y_axis = Axis.covering("", [each.y for each in series] + [np.array([2.0])])
    return Figure("How likely each true chance is", Axis("chance of a free pull, in %", 0, 100), y_axis, tuple(series))


def _thompsons_shares(seed: int) -> list[float]:
    """Return how often the game's own Thompson sampling pulls each of the two machines, over many seeds."""
    settings = make_settings(Options(seed=seed, records=(SHORT, LONG), rival=Thompson.name))
    pulls = settings.rival_policy.choose(Runs(settings, seed + np.arange(_GUESSES, dtype=np.int64)).seen(1))
    shares: list[float] = (np.bincount(pulls, minlength=2) / _GUESSES).tolist()
    return shares
