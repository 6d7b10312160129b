"""Lesson 3: regret is gaps times pulls."""

import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.game import Game
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.regret import regret
from bandit_tui.core.text import counted
from bandit_tui.features.course.model.text import LessonText
from bandit_tui.features.course.steps import Practice, Question, Step, Steps
from bandit_tui.features.course.views.games import gap_table, machines_only
from bandit_tui.features.course.views.pictures import distribution
from bandit_tui.features.lab.model.experiment import sample_means
from bandit_tui.kit.numbers import fixed

_REPLAYS = 2_000


def steps(text: LessonText, seed: int) -> Steps:
    settings = make_settings(Options(seed=seed, means=(0.3, 0.5, 0.8), shuffle=True, rounds=20))
    practice = Practice(lambda game: text("over" if game.finished else "play", rounds=20), machines_only, settings)
    yield practice
    game = practice.game
    best = int(game.means.argmin())
    yield Step(text("gaps", best=best + 1, mean=fixed(game.means.min(), 1)), gap_table(game, priced=[]))

    priced = [best]
    reply = ""
    for machine in np.flatnonzero(game.gaps).tolist():
        question, right_answer = _price_question(text, game, machine, priced, reply)
        yield question
        priced = [*priced, machine]
        reply = f"{question.reply(right_answer)} It is {question.options[right_answer]}. "

    score = game.score("you")
    total = fixed(score.pseudo_regret, 1)
    yield Step(reply + text("sum", total=total), gap_table(game, priced))
    replays = _regrets_of_the_same_pulls(game)
    figures = {"regret": fixed(score.regret, 0), "total": total, "mean": fixed(float(replays.mean()), 1)}
    title = f"The regret of your 20 pulls, played again {_REPLAYS:,} times"
    picture = distribution(title, replays, (-8, 16), (score.pseudo_regret, f"gaps × pulls = {total}"), lattice=1)
    yield Step(text("regret", paid=f"{score.total_loss:.0f}", ideal=f"{20 * game.means.min():.0f}", **figures), picture)


def _price_question(text: LessonText, game: Game, machine: int, priced: list[int], reply: str) -> tuple[Question, int]:
    pulls = int(game.tally("you").counts[machine])
    gap = game.gaps[machine]
    right = round(gap * pulls, 1)
    tempting = (game.means[machine] * pulls, gap, pulls)
    values = sorted({right, *(round(value, 1) for value in tempting)})
    prose = reply + text("price", machine=machine + 1, pulls=counted(pulls, "pull"))
    return Question(prose, gap_table(game, priced), [fixed(value, 1) for value in values]), values.index(right)


def _regrets_of_the_same_pulls(game: Game) -> Floats:
    totals = np.zeros(_REPLAYS)
    for machine, pulls in enumerate(game.tally("you").counts.astype(int).tolist()):
        if pulls:
            totals += pulls * sample_means(game.means[machine], pulls, _REPLAYS, game.settings.seed + machine)
    return regret(totals.round(), game.played, game.means.min())
