"""Lesson 4: stopping for good costs in proportion to T."""

from collections.abc import Generator
from functools import partial

import numpy as np

from bandit_tui.core.game import Game
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.text import counted
from bandit_tui.features.course.model.commitment import TwoMachines
from bandit_tui.features.course.model.text import LessonText
from bandit_tui.features.course.race.model import run_race
from bandit_tui.features.course.race.views import race_picture, race_truths
from bandit_tui.features.course.steps import Dial, Experiment, Practice, Question, Step, Steps
from bandit_tui.features.course.views.figures import commitment_figure, your_cost_figure
from bandit_tui.features.course.views.games import machines_only, records
from bandit_tui.features.course.views.pictures import Picture, chart
from bandit_tui.game.session.live_game import LiveGame
from bandit_tui.kit.numbers import fixed, percent

ROUNDS = 5_000
CLOSE_PAIR = TwoMachines(better=0.45, worse=0.55)
_PAIRS = {"first": (0.3, 0.6), "second": (CLOSE_PAIR.better, CLOSE_PAIR.worse), "third": (0.6, 0.68)}
_EARLY = 100
_LOOKS = (1, 2, 5, 10, 20, 50, 100, 200, 300, 500, 1_000)
_HORIZONS = (100, 1_000, ROUNDS, 50_000)


def steps(text: LessonText, seed: int) -> Steps:
    for number, (which, means) in enumerate(_PAIRS.items()):
        yield from _explore_and_commit(text, which, means, seed + number)
    yield _how_long_to_look(text)

    settings = make_settings(Options(seed=seed))
    early = run_race(settings, rounds=_EARLY)
    prose = text("bet", runs=early.runs, early=_EARLY, rounds=ROUNDS)
    yield Question(prose, partial(race_picture, early, _EARLY), text.options["who"])
    race = run_race(settings, rounds=ROUNDS)
    yield Step(" ".join(race_truths(race)), partial(race_picture, race, ROUNDS))


def _explore_and_commit(
    text: LessonText, which: str, means: tuple[float, float], seed: int
) -> Generator[Step, None, None]:
    settings = make_settings(Options(seed=seed, means=means, shuffle=True, rounds=ROUNDS))
    practice = Practice(lambda _: text(which, rounds=ROUNDS), machines_only, settings, open_ended=True)
    yield practice
    looked = practice.game
    if looked.finished:
        yield Step(text("never_stopped", **_figures(looked, looked)), chart(your_cost_figure(looked)))
        return
    choice = Question(text("commit", left=ROUNDS - looked.played), records(looked), text.options["machines"])
    yield choice

    live = LiveGame(settings, looked)
    chosen = choice.answer or 0
    while not live.finished:
        live.pull(chosen)
    outcome = "wrong" if looked.gaps[chosen] else "right"
    yield Step(text(outcome, **_figures(looked, live.game)), chart(your_cost_figure(live.game)))


def _figures(looked: Game, whole: Game) -> dict[str, str]:
    return {
        "gap": fixed(whole.gaps.max()),
        "looks": counted(looked.played, "pull"),
        "looking": fixed(looked.score("you").pseudo_regret, 1),
        "total": fixed(whole.score("you").pseudo_regret, 0),
        "if_wrong": fixed(whole.gaps.max() * (ROUNDS - looked.played), 0),
    }


def _how_long_to_look(text: LessonText) -> Experiment:
    def prose(looks: int, rounds: int) -> str:
        looks = min(looks, rounds // 2)
        possible = [min(other, rounds // 2) for other in _LOOKS]
        best = min(possible, key=lambda other: CLOSE_PAIR.expected_regret(other, rounds))
        wrong = percent(CLOSE_PAIR.chance_of_wrong_pick(looks))
        cost = fixed(CLOSE_PAIR.expected_regret(looks, rounds), 1)
        goal = "found" if looks == best else "find"
        return text("looking", goal, looks=counted(looks, "pull"), wrong=wrong, cost=cost, rounds=rounds)

    def picture(looks: int, rounds: int) -> Picture:
        tried = np.unique(np.geomspace(1, min(rounds // 2, _LOOKS[-1]), 60).round())
        costs = np.array([CLOSE_PAIR.expected_regret(int(other), rounds) for other in tried])
        return chart(commitment_figure(tried, costs, min(looks, rounds // 2)))

    return Experiment(prose, picture, Dial("pulls k", _LOOKS, 5), Dial("rounds T", _HORIZONS, ROUNDS))
