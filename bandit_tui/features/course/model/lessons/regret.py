"""Lessons 3 and 4: what regret is, and why a player who stops exploring has so much of it."""

import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.game import Game
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.regret import regret
from bandit_tui.core.text import counted
from bandit_tui.features.course.model.committing import TwoMachines
from bandit_tui.features.course.model.pictures import Histogram, Picture, WordTable, records_table
from bandit_tui.features.course.model.steps import Experiment, LessonDial, Practice, Question, Step, Steps
from bandit_tui.features.course.model.syllabus import LessonText
from bandit_tui.features.lab.model.experiment import sample_means
from bandit_tui.game.long_run.model import at_their_end, play_many
from bandit_tui.game.long_run.words import how_a_settler_plays, who_is_ahead_on_average
from bandit_tui.game.session.live_game import LiveGame
from bandit_tui.kit.figure import Axis, Figure, Look, Mark, Series
from bandit_tui.kit.numbers import fixed, percent
from bandit_tui.kit.text import Span, Text, bold, dim

_REPLAYS = 2_000
ROUNDS = 5_000
CLOSE_PAIR = TwoMachines(better=0.45, worse=0.55)
_PAIRS = {"first": (0.3, 0.6), "second": (CLOSE_PAIR.better, CLOSE_PAIR.worse), "third": (0.6, 0.68)}
_EARLY = 100
_SETTLES_AFTER = 25
_LOOKS = (1, 2, 5, 10, 20, 50, 100, 200, 300, 500, 1_000)
_HORIZONS = (100, 1_000, ROUNDS, 50_000)


def what_it_cost(text: LessonText, seed: int) -> Steps:
    """Teach that pseudo-regret is gaps times pulls, and that regret is that with luck added."""
    settings = make_settings(Options(seed=seed, means=(0.3, 0.5, 0.8), shuffle=True, rounds=20))
    practice = Practice(lambda game: text("over" if game.finished else "play", rounds=20), settings)
    yield practice
    game = practice.game
    best = int(game.means.argmin())
    yield Step(text("gaps", best=best + 1, mean=fixed(game.means.min(), 1)), _gap_table(game, filled_in=[]))

    filled_in = [best]
    reply = ""
    for machine in np.flatnonzero(game.gaps).tolist():
        question, right_answer = _cost_question(text, game, machine, filled_in, reply)
        yield question
        filled_in = [*filled_in, machine]
        reply = f"{question.reply(right_answer)} {text('extra_cost', cost=question.options[right_answer])} "

    score = game.score("you")
    total = fixed(score.pseudo_regret, 1)
    yield Step(reply + text("sum", total=total), _gap_table(game, filled_in))
    replays = _regrets_of_the_same_pulls(game)
    figures = {"regret": fixed(score.regret, 0), "total": total, "mean": fixed(float(replays.mean()), 1)}
    title = f"The regret of your 20 pulls, played again {_REPLAYS:,} times"
    picture = Histogram(title, replays, (-8, 16), Mark(f"pseudo-regret {total}", score.pseudo_regret), lattice=1)
    yield Step(text("regret", paid=f"{score.total_loss:.0f}", ideal=f"{20 * game.means.min():.0f}", **figures), picture)


def _cost_question(
    text: LessonText, game: Game, machine: int, filled_in: list[int], reply: str
) -> tuple[Question, int]:
    pulls = int(game.tally("you").counts[machine])
    gap = game.gaps[machine]
    right = round(gap * pulls, 1)
    tempting = (game.means[machine] * pulls, gap, pulls)
    values = sorted({right, *(round(value, 1) for value in tempting)})
    prose = reply + text("how_much", machine=machine + 1, pulls=counted(pulls, "pull"))
    return Question(prose, _gap_table(game, filled_in), [fixed(value, 1) for value in values]), values.index(right)


def _gap_table(game: Game, filled_in: list[int]) -> WordTable:
    """Return each machine's gap and pulls, with the product of the two for the machines `filled_in`."""
    counts = game.tally("you").counts
    rows: list[list[Text]] = [[dim(name) for name in ("", "true mean loss", "gap Δ", "your pulls n", "extra cost")]]
    for machine, (gap, pulls) in enumerate(zip(game.gaps, counts, strict=True)):
        term = f"{fixed(gap, 1)} × {pulls:.0f} = {fixed(gap * pulls, 1)}" if machine in filled_in else "?"
        name = bold(f"Machine {machine + 1}", "gold" if gap == 0 else "")
        rows += [[], [name, fixed(game.means[machine], 1), fixed(gap, 1), f"{pulls:.0f}", Span(term, "you")]]
    if len(filled_in) == game.settings.arms:
        rows += [[], ["", "", "", bold("in all"), bold(fixed(game.score("you").pseudo_regret, 1), "you")]]
    return WordTable(rows, "<>>>>")


def _regrets_of_the_same_pulls(game: Game) -> Floats:
    totals = np.zeros(_REPLAYS)
    for machine, pulls in enumerate(game.tally("you").counts.astype(int).tolist()):
        if pulls:
            totals += pulls * sample_means(game.means[machine], pulls, _REPLAYS, game.settings.seed + machine)
    return regret(totals.round(), game.played, game.means.min())


def when_to_stop(text: LessonText, seed: int) -> Steps:
    """Teach that stopping for good costs in proportion to the rounds T."""
    for number, (which, means) in enumerate(_PAIRS.items()):
        yield from _explore_and_commit(text, which, means, seed + number)
    yield _how_long_to_look(text)

    settings = make_settings(Options(seed=seed))
    rule = how_a_settler_plays(_SETTLES_AFTER)
    early = at_their_end(play_many(settings, _SETTLES_AFTER, _EARLY))
    yield Question(text("bet", rule=rule, early=_EARLY, rounds=ROUNDS), early, text.options["who"])
    games = at_their_end(play_many(settings, _SETTLES_AFTER, ROUNDS))
    yield Step(text("long_run", average=who_is_ahead_on_average(games), stuck=games.stuck), games)


def _explore_and_commit(text: LessonText, which: str, means: tuple[float, float], seed: int) -> Steps:
    settings = make_settings(Options(seed=seed, means=means, shuffle=True, rounds=ROUNDS))
    practice = Practice(lambda _: text(which, rounds=ROUNDS), settings, open_ended=True)
    yield practice
    looked = practice.game
    if looked.finished:
        yield Step(text("never_stopped", **_costs_of_committing(looked, looked)), _pseudo_regret_figure(looked))
        return
    choice = Question(text("commit", left=ROUNDS - looked.played), records_table(looked), text.options["machines"])
    yield choice

    live = LiveGame(settings, looked)
    chosen = choice.answer or 0
    while not live.finished:
        live.pull(chosen)
    outcome = "wrong" if looked.gaps[chosen] else "right"
    yield Step(text(outcome, **_costs_of_committing(looked, live.game)), _pseudo_regret_figure(live.game))


def _costs_of_committing(looked: Game, whole: Game) -> dict[str, str]:
    return {
        "gap": fixed(whole.gaps.max()),
        "looks": counted(looked.played, "pull"),
        "looking": fixed(looked.score("you").pseudo_regret, 1),
        "total": fixed(whole.score("you").pseudo_regret, 0),
        "if_wrong": fixed(whole.gaps.max() * (ROUNDS - looked.played), 0),
    }


def _how_long_to_look(text: LessonText) -> Experiment:
    def is_best(looks: int, rounds: int) -> bool:
        possible = [other for other in _LOOKS if other <= rounds // 2]
        return looks == min(possible, key=lambda other: CLOSE_PAIR.expected_regret(other, rounds))

    def prose(looks: int, rounds: int) -> str:
        looks = min(looks, rounds // 2)
        wrong = percent(CLOSE_PAIR.chance_of_wrong_pick(looks))
        cost = fixed(CLOSE_PAIR.expected_regret(looks, rounds), 1)
        goal = "found" if is_best(looks, rounds) else "find"
        return text("looking", goal, looks=counted(looks, "pull"), wrong=wrong, cost=cost, rounds=rounds)

    def picture(looks: int, rounds: int) -> Picture:
        tried = np.unique(np.geomspace(1, min(rounds // 2, _LOOKS[-1]), 60).round())
        costs = np.array([CLOSE_PAIR.expected_regret(int(other), rounds) for other in tried])
        return Figure(
            title="Regret on average",
            x_axis=Axis("pulls of each machine before you commit", 1, float(tried[-1]), logarithmic=True),
            y_axis=Axis.covering("regret", [costs]),
            series=(Series("", tried, costs, Look("you")),),
            marks=(Mark("yours", min(looks, rounds // 2)),),
        )

    return Experiment(
        prose, picture, LessonDial("pulls k", _LOOKS, 5), LessonDial("rounds T", _HORIZONS, ROUNDS), goal=is_best
    )


def _pseudo_regret_figure(game: Game) -> Figure:
    rounds = np.arange(game.played + 1, dtype=float)
    always_wrong = rounds * game.gaps.max()
    return Figure(
        title="Pseudo-regret so far",
        x_axis=Axis("round", 0, game.played, whole_numbers=True),
        y_axis=Axis.covering("pseudo-regret", [always_wrong]),
        series=(
            Series("you", rounds, game.pseudo_regret_curve("you"), Look("you")),
            Series("always the worse machine", rounds, always_wrong, Look("dim", "sparse")),
        ),
    )
