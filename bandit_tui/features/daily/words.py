"""The rating, the streak and a daily's result in words, the same wherever they stand."""

from datetime import date

from bandit_tui.core import clock
from bandit_tui.core.text import counted
from bandit_tui.features.daily.model import GAMES_IN_A_RATING, GAMES_UNTIL_FIRM, Career, Rating, next_to_pass
from bandit_tui.game.review.model.verdict import Verdict
from bandit_tui.game.session.words import day_in_words
from bandit_tui.kit.numbers import fixed
from bandit_tui.kit.text import Line, Span, Text, bold, button, dim, joined, line

_SQUARES = "🟩🟨🟧🟥"  # for a move of each grade, as a chat shows them


def rating_text(rating: Rating) -> str:
    if rating.standard_error is None:
        return fixed(rating.value, 0)
    digits = 0 if rating.standard_error >= 0.95 else 1
    return f"{fixed(rating.value, 0)} ± {fixed(rating.standard_error, digits)}"


def rating_line(rating: Rating, before: Rating | None = None) -> Line:
    """Give the rating and, if the one `before` is known, say which way it has moved."""
    opening = "Rating "
    if before and round(before.value) != round(rating.value):
        opening = f"Your rating {'rose' if rating.value > before.value else 'fell'} from {fixed(before.value, 0)} to "
    provisional = dim(", provisional") if rating.is_provisional else ""
    return line(opening, bold(rating_text(rating), "you"), provisional)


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
    """Name the next rule of thumb to pass, which takes a rating more than its standard error above it."""
    if rating.is_provisional:
        return f"It stops being provisional after {counted(GAMES_UNTIL_FIRM - rating.games, 'more game')}."
    target = next_to_pass(rating)
    if target is None:
        return "That is clearly better than every rule of thumb."
    rule = f"{target.title} ({target.mean_score})"
    if rating.value > target.mean_score:
        return f"You are above {rule}, but by less than the ± error."
    return f"The next rule of thumb to pass is {rule}: {target.summary[0].lower()}{target.summary[1:]}"


def time_to_next_daily() -> str:
    hours, minutes = divmod(int(clock.until_tomorrow().total_seconds() + 59) // 60, 60)
    if not hours:
        return f"{minutes} min"
    return f"{hours} h {minutes} min"


def after_a_rated_game(career: Career, file: str, is_daily: bool, save_trouble: str | None) -> list[Line]:
    lines = []
    if save_trouble:
        lines.append([Span(f"This game is not rated until it can be saved: {save_trouble}.", "warn")])
    elif any(game.file == file and not game.rated for game in career.history.sessions):
        lines.append([Span("This game is not rated: another game on these machines was finished first.", "warn")])
    elif career.rating:
        is_the_latest = career.latest[-1].summary.file == file
        before = career.rating_after(len(career.latest) - 1) if is_the_latest else None
        lines.append(line(rating_line(career.rating, before), ". ", ladder_sentence(career.rating)))
    if is_daily:
        next_one = f"The next daily comes in {time_to_next_daily()}."
        if career.todays_game is None:
            next_one = "Today's daily is waiting."
        lines.append(line(streak_line(career.streak), ". ", next_one))
    return lines


def share_lines(verdict: Verdict, day: date) -> tuple[str, ...]:
    """Return a daily's result to share: its score, and a square for each move. Nothing in it points to a machine."""
    squares = " ".join("".join(_SQUARES[move.grade] for move in table.moves) for table in verdict.tables)
    wins = sum(table.game.result == "won" for table in verdict.tables)
    rival = verdict.session.game.settings.rival_policy.title
    return (
        f"bandit-tui daily, {day_in_words(day)}: {fixed(verdict.score or 0, 0)}/100",
        squares,
        f"I beat {rival} at {wins} of {len(verdict.tables)} tables.",
    )


def invitation() -> list[Text]:
    return [
        bold("You have no rating yet."),
        "A rated game is four tables with stakes, and takes about two minutes. Your rating is the mean score of "
        f"your last {GAMES_IN_A_RATING}, so it judges your choices and not your luck. It is provisional until you have "
        f"played {GAMES_UNTIL_FIRM}.",
        " ",
        button("d", "Play a rated game"),
    ]


def how_it_is_measured(games: int) -> Span:
    if games == 1:
        return dim("The score of your one rated game.")
    return dim(f"The mean score of your last {games} rated games, ± its standard error.")
