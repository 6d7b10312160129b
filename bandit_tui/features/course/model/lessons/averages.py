"""Lessons 1 and 2: what a few pulls tell of a machine, and how far their average can be trusted."""

from functools import cache

import numpy as np

from bandit_tui.core.arrays import Bools, Floats
from bandit_tui.core.game import Game
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.text import counted
from bandit_tui.features.course.model import pictures
from bandit_tui.features.course.model.committing import TwoMachines
from bandit_tui.features.course.model.steps import Experiment, LessonDial, Practice, Question, Step, Steps
from bandit_tui.features.course.model.syllabus import LessonText
from bandit_tui.features.lab.model.experiment import sample_means
from bandit_tui.game.engine.prices import exploring_pulls
from bandit_tui.game.session.live_game import LiveGame
from bandit_tui.game.session.view import view_of
from bandit_tui.kit.figure import Mark
from bandit_tui.kit.numbers import fixed, percent
from bandit_tui.kit.text import Span, Text, bold, dim

FEW = 3
MANY = 30
_TRIES = 200
_SAMPLES = 2_000
_START = 25


MACHINES = TwoMachines(better=0.4, worse=0.6)


def two_machines(text: LessonText, seed: int) -> Steps:
    """Teach exploring and exploiting, and a machine's pulls and average loss."""
    settings = make_settings(Options(seed=seed, means=(0.35, 0.65), shuffle=True, rounds=20))
    practice = Practice(lambda game: text("over" if game.finished else "play", cost=game.total_loss("you")), settings)
    yield practice
    game = practice.game

    guess = Question(text("guess"), pictures.records_table(game), text.options["machines"])
    yield guess
    best = int(game.means.argmin())
    figures = {"best": best + 1, "better": percent(1 - game.means.min()), "worse": percent(1 - game.means.max())}
    truth = text("truth", _what_the_pulls_showed(game), **figures)
    yield Step(f"{_reply_to(guess, game)} {truth}", pictures.records_table(game, revealed=True))

    explored = exploring_pulls(game, "you", "blind")
    how_often = counted(int(np.count_nonzero(explored)), "time")
    yield Step(text("two_kinds", explored=how_often), _exploring_table(game, explored))
    yield Step(text("two_numbers"), pictures.PlayersPins(view_of(game, "blind", hints=False), "you"))


def _reply_to(guess: Question, game: Game) -> str:
    """Judge a guess at the better machine. A wrong one is only unlucky unless the pulls spoke against it."""
    best = int(game.means.argmin())
    seen = game.observed("you")
    looks = np.where(seen.counts[0] > 0, seen.means[0], 0.5)  # an untried machine is an even bet
    had_reason = looks[1 - best] <= looks[best]
    return "A fair guess, but unlucky." if guess.answer != best and had_reason else guess.reply(best)


def _what_the_pulls_showed(game: Game) -> str:
    seen = game.observed("you")
    if seen.counts.min() == 0:
        return "never_tried"
    best = game.means.argmin()
    if seen.means[0, best] < seen.means[0, 1 - best]:
        return "pulls_agreed"
    return "pulls_misled"


def _exploring_table(game: Game, explored: Bools) -> pictures.WordTable:
    rows: list[list[Text]] = [[dim("pull"), *(dim(str(t)) for t in range(1, game.played + 1))], []]
    for label, style, is_of_the_kind in (("explored", "gold", explored), ("did not", "you", ~explored)):
        pulls = zip(game.pulls["you"], is_of_the_kind, strict=True)
        rows.append([bold(label, style), *(Span(str(pull + 1) if wanted else " ", style) for pull, wanted in pulls)])
    rows += [[], [dim("result"), *map(pictures.result_sign, game.paid("you"))]]
    return pictures.WordTable(rows, "<" + ">" * game.played, gap=1, caption="The machine that you chose at each pull")


def averages_lie(text: LessonText, seed: int) -> Steps:
    """Teach that the error of an average shrinks as 1/√n."""
    yield from _guess(text, "guess_few", FEW, seed)
    yield from _guess(text, "guess_many", MANY, seed + 1)

    one_try = pictures.records_table(_game_of_equal_pulls(FEW, seed + 2))
    bet = Question(text("bet", few=FEW), one_try, text.options["how_often"])
    yield bet
    chances = {
        "few": FEW,
        "many": MANY,
        "wrong_few": percent(MACHINES.chance_of_wrong_pick(FEW)),
        "wrong_many": percent(MACHINES.chance_of_wrong_pick(MANY)),
    }
    grids = pictures.GuessGrids({pulls: _leads(pulls, seed) for pulls in (FEW, MANY)})
    yield Step(f"{bet.reply(right_answer=2)} {text('how_often', tries=_TRIES, **chances)}", grids)

    @cache
    def averages(pulls: int) -> Floats:
        return sample_means(MACHINES.better, pulls, _SAMPLES, seed)

    def error(pulls: int) -> str:
        return fixed(np.sqrt(np.mean((averages(pulls) - MACHINES.better) ** 2)), 3)

    def is_halved(pulls: int) -> bool:
        return pulls == 4 * _START

    def prose(pulls: int) -> str:
        goal = "halved" if is_halved(pulls) else "halve"
        return text("error", goal, pulls=pulls, error=error(pulls), start=_START, first=error(_START))

    def picture(pulls: int) -> pictures.Picture:
        title = f"{_SAMPLES:,} averages of {pulls} pulls each"
        return pictures.Histogram(title, averages(pulls), (0, 1), Mark("true mean", MACHINES.better), lattice=1 / pulls)

    yield Experiment(
        prose, picture, LessonDial("pulls n", (5, 10, _START, 50, 75, 100, 200, 400), _START), goal=is_halved
    )


def _game_of_equal_pulls(pulls: int, seed: int) -> Game:
    options = Options(seed=seed, means=(MACHINES.better, MACHINES.worse), shuffle=True, rounds=2 * pulls)
    live = LiveGame(make_settings(options))
    for machine in (0, 1) * pulls:
        live.pull(machine)
    return live.game


def _guess(text: LessonText, key: str, pulls: int, seed: int) -> Steps:
    game = _game_of_equal_pulls(pulls, seed)
    guess = Question(text(key, pulls=pulls), pictures.records_table(game), text.options["machines"])
    yield guess

    best = int(game.means.argmin())
    losses = game.tally("you").sums
    outcome = {-1: "told_truth", 0: "said_nothing", 1: "lied"}[int(np.sign(losses[best] - losses[1 - best]))]
    truth = text("truth", outcome, best=best + 1)
    yield Step(f"{_reply_to(guess, game)} {truth}", pictures.records_table(game, revealed=True))


def _leads(pulls: int, seed: int) -> Floats:
    """Return by how much the better machine's average is ahead, in each of many tries."""
    better = sample_means(MACHINES.better, pulls, _TRIES, seed)
    worse = sample_means(MACHINES.worse, pulls, _TRIES, seed + 1)
    return (worse - better).round(9)
