"""The question that the race asks, and its answer."""

from bandit_tui.core.regret import result_of
from bandit_tui.core.text import counted
from bandit_tui.features.course.race.model import Race
from bandit_tui.kit.numbers import short
from bandit_tui.kit.text import Line, bold, line

RACE_TERMS = (
    "Pseudo-regret: what pulling worse machines cost, by their true means. "
    "Stuck: no pull of the best machine in the later half of the rounds so far."
)


def race_question(runs: int, rounds: int) -> Line:
    return line(
        bold("Greedy", "you"),
        " always pulls the machine that looks best. ",
        bold("UCB", "rival"),
        " keeps exploring the others. ",
        bold(f"Who does better, in the same {runs:,} games of {rounds:,} rounds?"),
    )


def who_won_the_games(race: Race) -> str:
    if race.greedy_ahead == race.ucb_ahead:
        return f"Greedy and UCB each won {race.ucb_ahead:,} of the {race.runs:,} games."
    if race.greedy_ahead > race.ucb_ahead:
        return f"Greedy won {race.greedy_ahead:,} of the {race.runs:,} games, and UCB {race.ucb_ahead:,}."
    return f"UCB won {race.ucb_ahead:,} of the {race.runs:,} games, and greedy {race.greedy_ahead:,}."


def who_won_on_average(race: Race) -> str:
    result = result_of(race.greedy_mean, race.ucb_mean)
    if result == "tied":
        return f"On average the two are level, with a pseudo-regret of {short(race.ucb_mean)} each."
    greedy, ucb = _told_apart(race.greedy_mean, race.ucb_mean)
    stuck = f"got stuck on a worse machine in {counted(race.greedy_stuck, 'game')}"
    if result == "won":
        opening = "But on average" if race.ucb_ahead > race.greedy_ahead else "On average"
        better = f"{opening} greedy did better, with a pseudo-regret of {greedy} against {ucb}"
        if race.greedy_stuck:
            return f"{better}, although it {stuck}."
        return f"{better}, and was not stuck at the end of any game."
    opening = "But on average" if race.greedy_ahead > race.ucb_ahead else "On average"
    better = f"{opening} UCB did better, with a pseudo-regret of {ucb} against {greedy}"
    if race.stuck_runs_decide:
        return f"{better}, because greedy {stuck}."
    return f"{better}."


def where_the_averages_crossed(race: Race) -> str:
    result = result_of(race.greedy_mean, race.ucb_mean)
    if race.crossing is not None:
        return (
            f"The averages last crossed near round {race.crossing:,}; "
            f"with only {race.runs:,} games, that round varies widely."
        )
    if result == "lost":
        return "The averages did not cross: greedy's was never the lower one on the chart."
    if result == "won":
        return f"UCB had not caught up after {race.rounds:,} rounds. In other or longer games it may."
    return "Neither player ended ahead on average."


def _told_apart(first: float, second: float) -> tuple[str, str]:
    """Return two numbers with enough figures to show that they differ."""
    figures = next((figures for figures in range(3, 12) if short(first, figures) != short(second, figures)), 12)
    return short(first, figures), short(second, figures)
