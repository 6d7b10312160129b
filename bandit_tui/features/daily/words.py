"""The rating, the streak and a daily's result in words, the same wherever they stand."""

from datetime import date

from bandit_tui.core import clock
from bandit_tui.core.text import counted
from bandit_tui.features.daily.model.career import Career
from bandit_tui.features.daily.model.rating import GAMES_UNTIL_FIRM, RIVAL_LEVELS, Rating, highest_passed, next_to_pass
from bandit_tui.game.review.model.verdict import Verdict
from bandit_tui.game.review.words.moves import mark_of
from bandit_tui.game.session.words import day_in_words
from bandit_tui.kit.numbers import fixed
from bandit_tui.kit.text import Line, Span, bold, dim, joined, line

_MARKS_IN_A_ROW = 10


def rating_text(rating: Rating) -> str:
    if rating.standard_error is None:
        return fixed(rating.value, 0)
    digits = 0 if rating.standard_error >= 0.95 else 1
    return f"{fixed(rating.value, 0)} ± {fixed(rating.standard_error, digits)}"


def rating_line(rating: Rating, before: Rating | None = None) -> Line:
    change = f"{fixed(before.value, 0)} → " if before else ""
    provisional = dim(", provisional") if rating.is_provisional else ""
    return line(f"Rating {change}", bold(rating_text(rating), "you"), provisional)


def streak_line(streak: int) -> Line:
    return line("Streak ", bold(counted(streak, "day"), "gold"))


def standing_line(career: Career) -> Line:
    parts = []
    if career.rating:
        parts.append(rating_line(career.rating))
    if career.streak:
        parts.append(streak_line(career.streak))
    return joined(parts, "    ")


def ladder_sentence(rating: Rating) -> str:
    """A rival is passed only if the rating is more than its standard error above it."""
    if rating.is_provisional:
        return f"It is firm after {counted(GAMES_UNTIL_FIRM - rating.games, 'more game')}."
    passed = highest_passed(rating)
    target = next_to_pass(rating)
    sentences = []
    if passed:
        sentences.append(f"You have passed {passed.policy.title}.")
    if target is RIVAL_LEVELS[-1]:
        sentences.append(f"Only {target.policy.title} is left, at {target.accuracy}.")
    else:
        sentences.append(f"Next to pass: {target.policy.title}, {target.accuracy}.")
    return " ".join(sentences)


def time_to_next_daily() -> str:
    hours, minutes = divmod(int(clock.until_tomorrow().total_seconds() + 59) // 60, 60)
    if not hours:
        return f"{minutes} min"
    return f"{hours} h {minutes} min"


def after_a_rated_game(career: Career, file: str, is_daily: bool, save_trouble: str | None) -> list[Line]:
    lines = []
    place = career.place_of(file)
    if save_trouble:
        lines.append([Span(f"This game is not rated until it can be saved: {save_trouble}.", "warn")])
    elif not any(game.rated and game.file == file for game in career.history.sessions):
        lines.append([Span("This game is not rated: another game on these machines was finished first.", "warn")])
    elif career.rating:
        before = career.rating_after(place) if place == len(career.latest) - 1 and place else None
        lines.append(line(rating_line(career.rating, before), ". ", ladder_sentence(career.rating)))
    if is_daily:
        next_one = f"The next daily comes in {time_to_next_daily()}."
        if career.todays_game is None:
            next_one = "Today's daily is waiting."
        lines.append(line(streak_line(career.streak), ". ", next_one))
    return lines


def share_lines(verdict: Verdict, day: date) -> tuple[str, ...]:
    game = verdict.game
    rival = game.settings.rival_policy.title
    outcome = {"won": f"I beat {rival}", "lost": f"{rival} beat me", "tied": f"I tied with {rival}"}[game.result]
    lower, higher = sorted((game.total_loss("you"), game.total_loss("rival")))
    score = f"{outcome}, {lower:.0f} to {higher:.0f} (lowest wins)."
    if verdict.prices and verdict.prices.you.accuracy is not None:
        score += f" Accuracy {fixed(verdict.prices.you.accuracy, 0)}."
    marks = "".join(mark_of(move).text for move in verdict.moves)
    grid = [marks[start : start + _MARKS_IN_A_ROW] for start in range(0, len(marks), _MARKS_IN_A_ROW)]
    return (f"bandit-tui daily, {day_in_words(day)} {day.year}", score, *grid)
