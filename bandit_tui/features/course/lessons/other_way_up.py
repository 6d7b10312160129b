"""Lesson 10: the textbooks' language of rewards, and a last game."""

from bandit_tui.core.game import Game
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.policies.builtin.ucb import UCBDelta
from bandit_tui.features.course.model.text import LessonText
from bandit_tui.features.course.steps import Practice, Question, Step, Steps
from bandit_tui.features.course.views.games import how_it_was_played
from bandit_tui.features.course.views.pictures import word_table
from bandit_tui.game.board.layout import board
from bandit_tui.game.review.model.verdict import Verdict, judge
from bandit_tui.game.review.words.verdict import headline, verdict_paragraphs
from bandit_tui.kit.text import plain
from bandit_tui.storage.session import Session, new_header


def steps(text: LessonText, seed: int) -> Steps:
    dictionary = word_table([text.options[column] for column in ("meaning", "losses", "rewards")])
    yield Step(text("rewards"), dictionary)
    check = Question(text("check"), dictionary, text.options["check"])
    yield check

    in_rewards = make_settings(Options(seed=seed, arms=3, rounds=30, rewards=True, rival=UCBDelta.name))
    opening = f"{check.reply(right_answer=2)} {text('play_rewards')}"
    yield Practice(lambda game: _until_over(game, opening), board, in_rewards, show="open", show_after="open")

    in_losses = make_settings(Options(seed=seed + 1, rounds=40))
    last = Practice(lambda game: _until_over(game, text("play_blind")), board, in_losses, show_after="open")
    yield last
    verdict = judge(Session(new_header(last.game, "", "blind"), last.game))
    yield Step(text("accuracy"), how_it_was_played(verdict))
    yield Step(_in_three_lines(verdict), how_it_was_played(verdict))
    yield Step(text("both_halves"), how_it_was_played(verdict))


def _until_over(game: Game, prose: str) -> str:
    return plain(headline(game)) if game.finished else prose


def _in_three_lines(verdict: Verdict) -> str:
    """The picture shows the accuracy, so that sentence gives way to a warning about it."""
    who_won, split, *rest = verdict_paragraphs(verdict)
    return " ".join(plain(paragraph) for paragraph in (who_won, split, rest[-1]))
