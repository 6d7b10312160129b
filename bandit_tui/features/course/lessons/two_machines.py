"""Lesson 1: exploring and exploiting."""

import numpy as np

from bandit_tui.core.game import Game
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.text import counted
from bandit_tui.features.course.model.text import LessonText
from bandit_tui.features.course.steps import Practice, Question, Step, Steps
from bandit_tui.features.course.views.games import machines_only, pull_strip, records, your_table
from bandit_tui.game.engine.exploring import exploring_pulls
from bandit_tui.kit.numbers import percent


def steps(text: LessonText, seed: int) -> Steps:
    settings = make_settings(Options(seed=seed, means=(0.35, 0.65), shuffle=True, rounds=20))
    practice = Practice(lambda game: _while_playing(text, game), machines_only, settings)
    yield practice
    game = practice.game

    guess = Question(text("guess"), records(game), text.options["machines"])
    yield guess
    best = int(game.means.argmin())
    figures = {"best": best + 1, "better": percent(1 - game.means.min()), "worse": percent(1 - game.means.max())}
    truth = text("truth", _what_the_pulls_showed(game), **figures)
    yield Step(f"{guess.reply(best)} {truth}", records(game, revealed=True))

    explored = exploring_pulls(game, "you", "blind")
    how_often = counted(int(np.count_nonzero(explored)), "time")
    yield Step(text("two_kinds", explored=how_often), pull_strip(game, explored))
    yield Step(text("two_numbers"), your_table(game))


def _while_playing(text: LessonText, game: Game) -> str:
    if game.finished:
        return text("over", cost=f"{game.total_loss('you'):.0f}")
    return text("play", rounds=game.settings.rounds)


def _what_the_pulls_showed(game: Game) -> str:
    seen = game.observed("you")
    if seen.counts.min() == 0:
        return "never_tried"
    best = game.means.argmin()
    if seen.means[0, best] < seen.means[0, 1 - best]:
        return "pulls_agreed"
    return "pulls_misled"
