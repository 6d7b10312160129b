"""Lesson 2: the error of an average shrinks as 1/√n."""

from collections.abc import Generator
from functools import cache

import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.game import Game
from bandit_tui.core.options import Options, make_settings
from bandit_tui.features.course.model.commitment import TwoMachines
from bandit_tui.features.course.model.text import LessonText
from bandit_tui.features.course.steps import Dial, Experiment, Question, Step, Steps
from bandit_tui.features.course.views.games import records
from bandit_tui.features.course.views.pictures import Picture, distribution, guess_grids
from bandit_tui.features.lab.model.experiment import sample_means
from bandit_tui.game.session.live_game import LiveGame
from bandit_tui.kit.numbers import fixed, percent

MACHINES = TwoMachines(better=0.4, worse=0.6)
FEW = 3
MANY = 30
_TRIES = 200
_SAMPLES = 2_000
_START = 25


def steps(text: LessonText, seed: int) -> Steps:
    yield from _guess(text, "guess_few", FEW, seed)
    yield from _guess(text, "guess_many", MANY, seed + 1)

    bet = Question(text("bet", few=FEW), records(_tried(FEW, seed + 2)), text.options["how_often"])
    yield bet
    chances = {
        "few": FEW,
        "many": MANY,
        "wrong_few": percent(MACHINES.chance_of_wrong_pick(FEW)),
        "wrong_many": percent(MACHINES.chance_of_wrong_pick(MANY)),
    }
    grids = guess_grids({pulls: _leads(pulls, seed) for pulls in (FEW, MANY)})
    yield Step(f"{bet.reply(right_answer=2)} {text('how_often', tries=_TRIES, **chances)}", grids)

    @cache
    def averages(pulls: int) -> Floats:
        return sample_means(MACHINES.better, pulls, _SAMPLES, seed)

    def error(pulls: int) -> float:
        return float(np.sqrt(np.mean((averages(pulls) - MACHINES.better) ** 2)))

    def prose(pulls: int) -> str:
        goal = "halved" if pulls == 4 * _START else "halve"
        return text(
            "error", goal, pulls=pulls, error=fixed(error(pulls), 3), start=_START, first=fixed(error(_START), 3)
        )

    def picture(pulls: int) -> Picture:
        title = f"{_SAMPLES:,} averages of {pulls} pulls each"
        return distribution(title, averages(pulls), (0, 1), (MACHINES.better, "true mean"), lattice=1 / pulls)

    yield Experiment(prose, picture, Dial("pulls n", (5, 10, _START, 50, 75, 100, 200, 400), _START))


def _tried(pulls: int, seed: int) -> Game:
    options = Options(seed=seed, means=(MACHINES.better, MACHINES.worse), shuffle=True, rounds=2 * pulls)
    live = LiveGame(make_settings(options))
    for machine in (0, 1) * pulls:
        live.pull(machine)
    return live.game


def _guess(text: LessonText, key: str, pulls: int, seed: int) -> Generator[Step, None, None]:
    game = _tried(pulls, seed)
    guess = Question(text(key, pulls=pulls), records(game), text.options["machines"])
    yield guess

    best = int(game.means.argmin())
    losses = game.tally("you").sums
    outcome = {-1: "told_truth", 0: "said_nothing", 1: "lied"}[int(np.sign(losses[best] - losses[1 - best]))]
    yield Step(f"{guess.reply(best)} {text('truth', outcome, best=best + 1)}", records(game, revealed=True))


def _leads(pulls: int, seed: int) -> Floats:
    """By how much the better machine's average is ahead, in each of many tries."""
    better = sample_means(MACHINES.better, pulls, _TRIES, seed)
    worse = sample_means(MACHINES.worse, pulls, _TRIES, seed + 1)
    return (worse - better).round(9)
