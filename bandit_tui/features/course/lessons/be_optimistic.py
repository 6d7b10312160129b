"""Lesson 7: from a chance of being wrong to UCB's index."""

import math
from collections.abc import Generator

import numpy as np

from bandit_tui.core.confidence import width
from bandit_tui.core.game import Game
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.settings import DEFAULT_ALPHA
from bandit_tui.features.course.model.text import LessonText
from bandit_tui.features.course.steps import Dial, Experiment, Question, Step, Steps
from bandit_tui.features.course.views.figures import doubt_figure
from bandit_tui.features.course.views.games import ucbs_table
from bandit_tui.features.course.views.pictures import best_case_bars, chart, word_table
from bandit_tui.features.lab.model.experiment import sample_means
from bandit_tui.game.engine.exploring import exploring_pulls
from bandit_tui.game.session.live_game import LiveGame
from bandit_tui.kit.numbers import fixed, one_in

_MEAN = 0.5
_SIGMA = 0.5
_PULLS = 20
_SAMPLES = 5_000
_SHOWN_ALIKE = 0.005


def steps(text: LessonText, seed: int) -> Steps:
    yield Step(text("solve"), word_table([text.options["steps"], text.options["algebra"]]))
    averages = sample_means(_MEAN, _PULLS, _SAMPLES, seed)

    def doubt(risk: float) -> float:
        return float(width(_SIGMA, -math.log(risk), _PULLS))

    def prose(risk: float) -> str:
        too_short = int(np.count_nonzero(averages - doubt(risk) >= _MEAN))
        return text("bar", risk=one_in(risk), doubt=fixed(doubt(risk)), too_short=too_short, samples=_SAMPLES)

    risk_dial = Dial("risk δ", (0.001, 0.01, 0.1, 0.2, 0.5, 0.9), 0.5)
    yield Experiment(prose, lambda risk: best_case_bars(averages, doubt(risk), _MEAN), risk_dial)

    live = LiveGame(make_settings(Options(seed=seed, means=(0.3, 0.5, 0.7), shuffle=True, rounds=200)))
    live.play_out(live.settings.ucb)
    game = live.game
    yield from _predict(text, "read", game, _clearest(game, range(6, 20), "explores"), with_best_cases=True)
    yield from _predict(text, "guess", game, _clearest(game, range(20, 50), "exploits"), with_best_cases=False)
    yield from _predict(text, "again", game, _clearest(game, range(50, 200), "explores"), with_best_cases=False)

    yield Experiment(
        lambda t: text(
            "time", t=t, doubt=fixed(float(width(_SIGMA, DEFAULT_ALPHA * math.log(t), _PULLS))), pulls=_PULLS
        ),
        lambda t: chart(doubt_figure(_SIGMA, DEFAULT_ALPHA, _PULLS, t)),
        Dial("round t", (30, 100, 300, 1_000, 3_000, 10_000), 30),
    )


def _kind_of_pull(game: Game, row: int) -> str:
    """Name UCB's pull "explores" or "exploits" where the table's averages show that too, and "neither" elsewhere."""
    averages = game.prefix(row).observed("rival").means[0].round(2)
    has_the_best_average = averages[game.pulls["rival"][row]] == averages.min()
    if exploring_pulls(game.prefix(row + 1), "rival", "blind")[row]:
        return "neither" if has_the_best_average else "explores"
    return "exploits" if has_the_best_average else "neither"


def _clearest(game: Game, rows: range, kind: str) -> int:
    """The row in which UCB's choice was least close: among those of the wanted kind, if there are any."""

    def lead(row: int) -> float:
        lowest, second = np.sort(game.settings.ucb.index(game.prefix(row).observed("rival"))[0])[:2]
        return float(second - lowest)

    return max(rows, key=lambda row: (_kind_of_pull(game, row) == kind, lead(row)))


def _predict(text: LessonText, key: str, game: Game, row: int, with_best_cases: bool) -> Generator[Step, None, None]:
    before = game.prefix(row)
    question = Question(
        text(key, t=row + 1), ucbs_table(before, with_best_cases, with_pick=False), text.options["machines"]
    )
    yield question

    seen = before.observed("rival")
    index = game.settings.ucb.index(seen)[0]
    pull = int(game.pulls["rival"][row])
    reply = question.reply(pull)
    if question.answer != pull and index[question.answer] - index[pull] < _SHOWN_ALIKE:
        reply = "As good as a tie."
    why = _kind_of_pull(game, row)
    yield Step(f"{reply} {text(why, machine=pull + 1)}", ucbs_table(before, with_best_cases=True, with_pick=True))
