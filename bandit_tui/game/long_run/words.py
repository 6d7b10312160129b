"""The two questions of the long run, their answers, and their charts, for the terminal and the page."""

import math

import numpy as np

from bandit_tui.core.game import Game
from bandit_tui.core.text import counted
from bandit_tui.game.board.model import RIVAL_LOOK, YOUR_LOOK
from bandit_tui.game.long_run.model import GAMES, Curves, LongRun, ManyGames, long_rounds, settling_round
from bandit_tui.game.session.words import Subject
from bandit_tui.kit.figure import Axis, Figure, Mark, Series
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed, percent
from bandit_tui.kit.text import Line, Span, Text, bold, dim, line

ON_TO_MANY_GAMES = "Was that typical? Play a thousand games"
_LATEST_PULLS = 1_000
_GAMES_TO_A_SIGN = 10
_MOST_POINTS = 400
_ON_THE_BEST = Span("●", "you")
_STUCK = Span("×", "bad bold")


def invitation(game: Game) -> str:
    return f"What if this game went on for {long_rounds(game.settings):,} rounds?"


def about_this_game(game: Game) -> Line:
    you = Subject.of(game).name
    stays = f"{you} would stay on machine {game.pulls['you'][-1] + 1}, the last one pulled"
    return line(bold(invitation(game)), f" {stays}, and {game.settings.ucb_title} would go on learning.")


def answer_for_this_game(run: LongRun) -> list[Text]:
    game = run.game
    you = Subject.of(game)
    notation = Notation.of(game.settings)
    yours, ucbs = (notation.regret(curve[-1]) for curve in (run.curves.yours, run.curves.ucbs))
    overtaken = run.curves.overtaken_from
    gap = game.gaps[run.machine]
    was_behind = (run.curves.ucbs < run.curves.yours)[game.played :].any()
    outcome = (
        f"UCB never overtakes {you.as_object} in these rounds." if gap else f"UCB never overtakes {you.as_object}."
    )
    if overtaken:
        outcome = f"UCB is ahead from round {overtaken:,} on." if overtaken > game.played else "UCB stays ahead."
    elif was_behind:
        outcome = "UCB would lose its lead."
    best = "the best" if np.count_nonzero(game.gaps == 0) == 1 else "one of the best"
    if gap == 0:
        why = f"Machine {run.machine + 1} is {best}, so {you.possessive.lower()} curve stays flat, at {yours}."
        ucb = f"UCB keeps checking the other machines, and that certainty costs it {ucbs}."
    else:
        why = (
            f"Machine {run.machine + 1} is not the best. Every pull adds its gap of "
            f"{fixed(gap, notation.digits + 1)}, in a straight line up to {yours}."
        )
        on_the_best = percent(float(np.mean(game.gaps[run.ucb_pulls[-_LATEST_PULLS:]] == 0)))
        ucb = f"UCB ends at {ucbs}, and by then {on_the_best} of its pulls go to {best}."
    bound = ""
    if run.bound is not None:
        bound = f"Theory proves that UCB averages at most {fixed(run.bound, 0)} here, a bound that grows like ln T."
    return [line(bold(outcome, "gold"), f" {why} {ucb} ", dim(bound))]


def about_many_games(game: Game) -> Line:
    k = settling_round(game)
    settled = f"made no switch after round {k:,}" if np.ptp(game.pulls["you"]) else "never switched machines"
    return line(
        bold(f"{Subject.of(game).name} {settled}. What does that risk?"),
        f" {how_a_settler_plays(k)} Here are {GAMES:,} games like this one.",
    )


def how_a_settler_plays(k: int) -> str:
    return f"A settler explores like UCB for {counted(k, 'round')}, and then stays on its best average."


def answer_for_many_games(games: ManyGames, notation: Notation) -> list[Text]:
    sentences = []
    if games.cost_of_certainty is not None:
        sentences.append(
            f"In {counted(GAMES - games.stuck, 'game')} the settler is on the best machine and is never overtaken: "
            f"there, making sure costs UCB {notation.regret(games.cost_of_certainty)} more."
        )
    if games.stuck:
        sentences.append(f"In {games.stuck:,} it is stuck on a worse machine, and pays for that in every round.")
    return [line(bold(who_is_ahead_on_average(games), "gold"), " ", " ".join(sentences))]


def who_is_ahead_on_average(games: ManyGames) -> str:
    if overtaken := games.curves.overtaken_from:
        return f"On average, UCB is ahead from round {overtaken:,} on."
    return f"On average, UCB has not overtaken the settler in {games.rounds:,} rounds."


def figure_of_this_game(run: LongRun, t: int) -> Figure:
    return _figure("Pseudo-regret", run.curves, t, Subject.of(run.game).label)


def figure_of_many_games(games: ManyGames, t: int) -> Figure:
    return _figure(f"Mean pseudo-regret in {GAMES:,} games", games.curves, t, "Settler")


def _figure(title: str, curves: Curves, t: int, name: str) -> Figure:
    """Chart the first `t` rounds, on axes that just hold them."""
    t = min(t, curves.played)
    rounds = np.unique(np.linspace(0, t, _MOST_POINTS).round().astype(int))
    series = (
        Series(name, rounds.astype(float), curves.yours[rounds], YOUR_LOOK),
        Series("UCB", rounds.astype(float), curves.ucbs[rounds], RIVAL_LOOK),
    )
    overtaken = curves.overtaken_from
    marks = (Mark("UCB overtakes", overtaken),) if overtaken and overtaken <= t else ()
    y_axis = Axis.covering("pseudo-regret", [each.y for each in series])
    return Figure(title, Axis("round", 0, t, whole_numbers=True), y_axis, series, marks=marks)


def signs_of_the_games(games: ManyGames) -> Line:
    """Return a sign for every ten games. A few stuck games still get one."""
    stuck = math.ceil(games.stuck / _GAMES_TO_A_SIGN)
    return [_ON_THE_BEST] * (GAMES // _GAMES_TO_A_SIGN - stuck) + [_STUCK] * stuck


def key_to_the_signs(games: ManyGames) -> list[Line]:
    return [
        line(_ON_THE_BEST, f" {GAMES - games.stuck:,} on the best"),
        line(_STUCK, f" {games.stuck:,} stuck for good"),
    ]
