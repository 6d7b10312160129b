"""Lessons 7 and 10: UCB's index, first in losses and then in the textbooks' rewards."""

import math

import numpy as np
from msgspec.structs import replace

from bandit_tui.core.arrays import Floats
from bandit_tui.core.confidence import ucb_bonus, width
from bandit_tui.core.game import Game
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.policies.builtin.ucb import UCBDelta
from bandit_tui.core.settings import DEFAULT_ALPHA
from bandit_tui.features.course.model.pictures import IndexTries, PlayersPins, WordTable
from bandit_tui.features.course.model.steps import Experiment, LessonDial, Practice, Question, Step, Steps
from bandit_tui.features.course.model.syllabus import LessonText
from bandit_tui.features.lab.model.experiment import sample_means
from bandit_tui.game.engine.prices import exploring_pulls
from bandit_tui.game.review.words.verdict import headline
from bandit_tui.game.session.live_game import LiveGame
from bandit_tui.game.session.view import view_of
from bandit_tui.kit.figure import Axis, Figure, Look, Mark, Series
from bandit_tui.kit.numbers import fixed
from bandit_tui.kit.text import Text, bold, dim, plain

_MEAN = 0.5
_SIGMA = 0.5
_PULLS = 20
_SAMPLES = 5_000
_SHOWN_ALIKE = 0.005
_LAST_ROUND = 10_000
_NO_PICK = -1


def be_optimistic(text: LessonText, seed: int) -> Steps:
    """Teach how a confidence level becomes UCB's bonus and index."""
    yield Step(text("solve"), _text_table(text, "steps", "algebra"))
    averages = sample_means(_MEAN, _PULLS, _SAMPLES, seed)

    def bonus(delta: float) -> float:
        return float(width(_SIGMA, -math.log(delta), _PULLS))

    def prose(delta: float) -> str:
        too_high = int(np.count_nonzero(averages - bonus(delta) >= _MEAN))
        return text("index", delta=delta, bonus=fixed(bonus(delta)), too_high=too_high, samples=_SAMPLES)

    dial = LessonDial("confidence level δ", (0.001, 0.01, 0.1, 0.2, 0.5, 0.9), 0.5)
    yield Experiment(
        prose, lambda delta: IndexTries(averages, bonus(delta), _MEAN), dial, goal=lambda delta: delta <= 0.01
    )

    live = LiveGame(make_settings(Options(seed=seed, means=(0.3, 0.5, 0.7), shuffle=True, rounds=200)))
    live.play_out(live.settings.ucb)
    game = live.game
    yield from _predict(text, "read", game, _clearest_row(game, range(6, 20), "explores"), with_indices=True)
    yield from _predict(text, "guess", game, _clearest_row(game, range(20, 50), "exploits"), with_indices=False)
    yield from _predict(text, "again", game, _clearest_row(game, range(50, 200), "explores"), with_indices=False)

    yield Experiment(
        lambda t: text("time", t=t, bonus=fixed(float(_bonus_in_round(t)))),
        _bonus_figure,
        LessonDial("round t", (30, 100, 300, 1_000, 3_000, _LAST_ROUND), 30),
        goal=lambda t: bool(_bonus_in_round(t) > 0.7),
    )


def _text_table(text: LessonText, *columns: str) -> WordTable:
    heading, *rows = zip(*(text.options[column] for column in columns), strict=True)
    cells: list[list[Text]] = [[bold(cell, "gold") for cell in heading]]
    cells += [[dim(label), *others] for label, *others in rows]
    return WordTable(cells, "<" * len(columns), gap=4)


def _ucbs_pins(game: Game, with_indices: bool, with_pick: bool) -> PlayersPins:
    view = view_of(game, "open", hints=with_indices)
    assert view.rival is not None
    if not with_pick:
        view = replace(view, rival=replace(view.rival, next_pull=_NO_PICK))
    return PlayersPins(view, "rival")


def _bonus_in_round(t: float | Floats) -> Floats:
    return ucb_bonus(_SIGMA, DEFAULT_ALPHA, t, _PULLS)


def _bonus_figure(t: int) -> Figure:
    rounds = np.linspace(_PULLS + 1, _LAST_ROUND, 400)
    bonuses = _bonus_in_round(rounds)
    return Figure(
        title=f"The bonus of a machine left alone after {_PULLS} pulls grows slowly, but for ever",
        x_axis=Axis("round t", 0, _LAST_ROUND, whole_numbers=True),
        y_axis=Axis.covering("bonus", [bonuses]),
        series=(Series("", rounds, bonuses, Look("you")),),
        marks=(Mark("t", t),),
    )


def _kind_of_pull(game: Game, row: int) -> str:
    """Name UCB's pull "explores" or "exploits" where the table's averages show that too, and "neither" elsewhere."""
    averages = game.prefix(row).observed("rival").means[0].round(2)
    has_the_best_average = averages[game.pulls["rival"][row]] == averages.min()
    if exploring_pulls(game.prefix(row + 1), "rival", "blind")[row]:
        return "neither" if has_the_best_average else "explores"
    return "exploits" if has_the_best_average else "neither"


def _clearest_row(game: Game, rows: range, kind: str) -> int:
    """Return the row in which UCB's choice was least close, among those of the wanted kind if there are any."""

    def lead(row: int) -> float:
        lowest, second = np.sort(game.settings.ucb.index(game.prefix(row).observed("rival"))[0])[:2]
        return float(second - lowest)

    return max(rows, key=lambda row: (_kind_of_pull(game, row) == kind, lead(row)))


def _predict(text: LessonText, key: str, game: Game, row: int, with_indices: bool) -> Steps:
    before = game.prefix(row)
    table = _ucbs_pins(before, with_indices, with_pick=False)
    prose = text(key, t=row + 1, sigma=game.settings.sigma, alpha=game.settings.alpha)
    question = Question(prose, table, text.options["machines"])
    yield question

    index = game.settings.ucb.index(before.observed("rival"))[0]
    pull = int(game.pulls["rival"][row])
    reply = question.reply(pull)
    if question.answer != pull and index[question.answer] - index[pull] < _SHOWN_ALIKE:
        reply = text("near_tie")
    why = _kind_of_pull(game, row)
    yield Step(f"{reply} {text(why, machine=pull + 1)}", _ucbs_pins(before, with_indices=True, with_pick=True))


def other_way_up(text: LessonText, seed: int) -> Steps:
    """Teach the notation of rewards, and play a game in it."""
    dictionary = _text_table(text, "meaning", "losses", "rewards")
    yield Step(text("rewards"), dictionary)
    check = Question(text("check"), dictionary, text.options["check"])
    yield check

    in_rewards = make_settings(Options(seed=seed, arms=3, rounds=30, rewards=True, rival=UCBDelta.name))
    opening = f"{check.reply(right_answer=2)} {text('play_rewards')}"
    yield Practice(lambda game: _until_over(game, opening), in_rewards, whole_board=True, show="open")
    yield Step(text("fixed_level"), _text_table(text, "parts", "falling_level", "fixed_level"))


def _until_over(game: Game, prose: str) -> str:
    return plain(headline(game)) if game.finished else prose
