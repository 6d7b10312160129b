"""What a game is set beside at its end: its first attempt, and its scenario's lesson."""

from bandit_tui.analysis.review.verdict import Verdict
from bandit_tui.core.text import counted
from bandit_tui.render.lines import Span, Text, bold, line
from bandit_tui.render.notation import Notation
from bandit_tui.render.numbers import fixed


def retry_comparison(retry: Verdict, first: Verdict | None) -> list[Text]:
    """Over the rounds that both attempts played."""
    if first is None or not retry.is_complete:
        return []
    rounds = min(first.game.played, retry.game.played)
    label = "First attempt: " if first.game.finished else f"First attempt, to round {rounds:,}: "
    return [line(bold(label), f"{_attempt(first, rounds)}. ", bold("This one: "), f"{_attempt(retry, rounds)}.")]


def _attempt(verdict: Verdict, rounds: int) -> str:
    game = verdict.game
    outcome = Notation.of(game.settings).outcome(game.prefix(rounds).total_loss("you"), rounds)
    if verdict.prices is None:
        return outcome
    yours = verdict.prices.you
    if yours.accuracy is not None and rounds == game.settings.rounds:
        return f"{outcome}, accuracy {fixed(yours.accuracy, 0)}"
    return f"{outcome}, gave away {fixed(float(yours.of_moves[:rounds].sum()), 1)}"


def lesson_paragraphs(verdict: Verdict) -> list[Text]:
    lesson = verdict.session.header.aids.lesson
    if lesson is None:
        return []
    found: list[Text] = [Span(lesson.text, "gold")]
    if other := verdict.comparison:
        game = verdict.game
        outcome = Notation.of(game.settings).outcome(other.total_loss, game.played)
        how_often = f"{other.pulls_of_the_best:,} of {counted(game.played, 'round')}"
        found.append(f"In this very game {other.title} takes the best machine in {how_often}, and its pulls {outcome}.")
    return found
