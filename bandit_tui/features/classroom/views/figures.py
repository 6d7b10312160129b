"""The debrief's charts."""

import numpy as np

from bandit_tui.core.text import counted
from bandit_tui.features.classroom.model.debrief import Debrief
from bandit_tui.kit.captions import class_game_sentence
from bandit_tui.kit.figure import REGRET_LABEL, Axis, Figure, Look, Points, Series, axis_covering, error_band

_CLASS = Look("you")
_RIVAL = Look("rival", "dotted")
_ENGINE = Look("good", "dashed")
_RESULT_LOOKS = {"won": Look("good", tag="▲"), "tied": Look("", tag="●"), "lost": Look("bad", tag="▼")}


def regret_figure(debrief: Debrief) -> Figure:
    settings = debrief.settings
    rounds = np.arange(settings.rounds + 1.0)
    sides = (("the class", debrief.regret, _CLASS), (settings.rival_policy.title, debrief.rival_regret, _RIVAL))
    series = []
    bands = []
    for label, average, look in sides:
        series.append(Series(label, rounds, average.means, look))
        if average.standard_errors is not None:
            bands.append(error_band(series[-1], average.standard_errors.tolist()))
    x_axis = Axis("round", 0, settings.rounds, whole_numbers=True)
    return Figure("Cost in hindsight", x_axis, axis_covering(REGRET_LABEL, series, bands), tuple(series), tuple(bands))


def exploring_figure(debrief: Debrief) -> Figure:
    settings = debrief.settings
    shares = debrief.exploring
    rounds = np.arange(1.0, settings.rounds + 1)
    series = [
        Series("the class", rounds, shares.students, _CLASS),
        Series(settings.rival_policy.title, rounds, shares.rival, _RIVAL),
    ]
    if shares.engine is not None:
        series.append(Series("the engine in their place", rounds, shares.engine, _ENGINE))
    x_axis = Axis("round", 1, settings.rounds, whole_numbers=True)
    return Figure("Pulls that explore", x_axis, Axis("share of pulls", 0, 1, percentages=True), tuple(series))


def accuracies(debrief: Debrief) -> list[float]:
    """In the order of the verdicts, or none at all."""
    found = [verdict.prices.you.accuracy for verdict in debrief.verdicts if verdict.prices]
    return [accuracy for accuracy in found if accuracy is not None]


def luck_figure(debrief: Debrief) -> Figure:
    """Of a class that has accuracies."""
    x = np.array(accuracies(debrief))
    leads = np.array([verdict.margin for verdict in debrief.verdicts])
    results = np.array([verdict.game.result for verdict in debrief.verdicts])
    points = [
        Points(result, x[results == result], leads[results == result], look)
        for result, look in _RESULT_LOOKS.items()
        if result in results
    ]
    y_axis = Axis.covering(f"final lead over {debrief.settings.rival_policy.title}", [leads])
    return Figure("Result against accuracy", Axis("accuracy", min(x.min(), 50), 100), y_axis, (), points=tuple(points))


def debrief_figures(debrief: Debrief) -> list[Figure]:
    figures = [regret_figure(debrief), exploring_figure(debrief)]
    if accuracies(debrief):
        figures.append(luck_figure(debrief))
    return figures


def debrief_caption(debrief: Debrief) -> str:
    return f"{counted(len(debrief.verdicts), 'student')}. {class_game_sentence(debrief.settings)}"
