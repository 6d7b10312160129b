"""Lesson 12: how the rounds that are left decide how much to explore, what a price is, and a set to end on."""

from functools import partial
from statistics import fmean

import numpy as np

from bandit_tui.core.confidence import ucb_bonus
from bandit_tui.core.game import Game
from bandit_tui.core.observed import Tally
from bandit_tui.core.options import Options
from bandit_tui.core.settings import DEFAULT_ALPHA
from bandit_tui.features.course.model.lessons.beliefs import position_table
from bandit_tui.features.course.model.pictures import Notes, WordTable, amount_bars
from bandit_tui.features.course.model.steps import Experiment, LessonDial, Practice, Question, Step, Steps
from bandit_tui.features.course.model.syllabus import LessonText
from bandit_tui.game.engine.beliefs import chance_of_loss
from bandit_tui.game.engine.stakes import Weighing, tally_of_records, weigh
from bandit_tui.game.review.model.verdict import judge_table
from bandit_tui.game.review.words.moves import heading, mark_of, reason
from bandit_tui.game.sets.dealing import requested_game
from bandit_tui.game.sets.rules_of_thumb import RULES_OF_THUMB, doubts, timed_deviations
from bandit_tui.kit.figure import Axis, Figure, Look, Series
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed, percent
from bandit_tui.kit.text import Span, Text, bold, dim, line
from bandit_tui.storage.scenarios import HIGH_STAKES
from bandit_tui.storage.session import Aids, Session, new_header

KNOWN_AND_NEW = ((6, 4), (0, 0))
KNOWN_AND_DOUBTFUL = ((12, 8), (0, 1))
ROUNDS = 200
STAKES = (5, 10, 20, 50, 100, 150)
SHARES = (1, 2, 4, 10, 50)  # of the rounds left, as 1 in so many, for the table of the rule
_GUIDED_TABLES = 2
_SHOWN_RULES = ("Best belief", "Fixed optimism", "Hope, then bank", "Timed optimism")
_PULLS = 20  # of the machine whose bonus is charted


def the_clock(text: LessonText, seed: int) -> Steps:
    """Teach prices and timed optimism, and why UCB's bonus ignores the clock."""
    first = Question(
        text("big_first"), position_table(KNOWN_AND_NEW, caption="Stakes: 10, and then 1"), text.options["machines"]
    )
    yield first
    prose = f"{first.reply(right_answer=0)} {text('small_first')}"
    second = Question(prose, position_table(KNOWN_AND_NEW, caption="Stakes: 1, and then 10"), text.options["machines"])
    yield second
    weighing = weigh(tally_of_records(KNOWN_AND_NEW), (1, 10))
    cost, worth, price = (
        fixed(float(each)) for each in (weighing.costs_now[1], weighing.worths[1], weighing.prices[0])
    )
    yield Step(f"{second.reply(right_answer=1)} {text('worth', cost=cost, worth=worth)}", _ledger(weighing))
    yield Step(text("price", price=price), _ledger(weighing, with_prices=True))

    largest_that_pays = max(stake for stake in STAKES if _first_of_two(stake).best_pull == 1)
    yield Experiment(
        lambda stake: text("dial", "pays" if _first_of_two(stake).best_pull == 1 else "does_not_pay", rounds=ROUNDS),
        lambda stake: _ledger(_first_of_two(stake), with_prices=True),
        LessonDial("first stake", STAKES, STAKES[0]),
        goal=lambda stake: stake == largest_that_pays,
    )

    yield Step(text("rule"), _rule_table(text))
    bet = Question(text("bet"), _rule_table(text), text.options["score"])
    yield bet
    rules = {rule.title: rule.mean_score for rule in RULES_OF_THUMB}
    shown = zip(_SHOWN_RULES, text.options["rules"], strict=True)
    rows = [(f"{title}: {how}", rules[title], "you") for title, how in shown]
    scores = amount_bars("The mean score in sets like the daily", rows, digits=0)
    yield Step(f"{bet.reply(right_answer=2)} {text('scores', timed=rows[-1][1], none=rows[0][1])}", scores)
    yield Step(text("insurance"), _bonuses_figure())
    yield from _finale(text, seed)


def _first_of_two(stake: int) -> Weighing:
    return weigh(tally_of_records(KNOWN_AND_DOUBTFUL), (stake, ROUNDS - stake))


def _ledger(weighing: Weighing, with_prices: bool = False) -> WordTable:
    """Return what the stake costs now on each machine, and what its lesson is worth for the later ones."""
    headings = ["", "record", "belief", "costs now", "teaches", *(["price"] if with_prices else [])]
    rows: list[list[Text]] = [[dim(heading) for heading in headings]]
    seen = weighing.seen
    for machine, price in enumerate(weighing.prices):
        row: list[Text] = [
            bold(f"Machine {machine + 1}"),
            Notation().short_record(seen.counts[machine], seen.sums[machine]),
            percent(1 - weighing.believed_means[machine]),
            Span(fixed(weighing.costs_now[machine]), "bad"),
            Span(fixed(weighing.worths[machine]), "good"),
        ]
        if with_prices:
            row.append(bold(fixed(price), "you") if price else bold("0, best", "gold"))
        rows += [[], row]
    return WordTable(
        rows,
        "<" + ">" * (len(headings) - 1),
        gap=3,
        caption=f"Stakes: {weighing.stakes[0]}, and then {weighing.stakes[1]}",
    )


def _rule_table(text: LessonText) -> WordTable:
    rows: list[list[Text]] = [[dim("this stake's share"), dim("doubts"), dim("on a machine's band,")]]
    rows += [[dim("of the rounds left"), dim("to add"), dim("that is about")], []]
    for share, where in zip(SHARES, text.options["on_the_band"], strict=True):
        to_add = fixed(timed_deviations((1, share - 1)), 1)
        rows.append(["all" if share == 1 else f"1 in {share}", bold(to_add, "you"), where])
    return WordTable(rows, "<><", gap=4)


def _bonuses_figure() -> Figure:
    rounds = np.arange(_PULLS + 1.0, ROUNDS + 1)
    doubt = float(doubts(tally_of_records([(_PULLS // 2, _PULLS // 2)]))[0])
    timed = np.array([doubt * timed_deviations((1, ROUNDS - int(t))) for t in rounds])
    of_ucb = ucb_bonus(0.5, DEFAULT_ALPHA, rounds, _PULLS)
    series = (
        Series("UCB", rounds, of_ucb, Look("rival", "dotted")),
        Series("with a clock", rounds, timed, Look("you")),
    )
    title = f"The bonus of a machine with {_PULLS} pulls"
    return Figure(title, Axis("round", 0, ROUNDS, whole_numbers=True), Axis.covering("bonus", [of_ucb]), series)


def _finale(text: LessonText, seed: int) -> Steps:
    """Play a set like the daily's, the first tables with the rule's numbers in view, and judge it."""
    game_set = requested_game(Options(seed=seed), HIGH_STAKES).set
    assert game_set
    scores = []
    for number, table in enumerate(game_set.tables, 1):
        practice = Practice(partial(_talk, text, number), table.settings, whole_board=True)
        yield practice
        judged = judge_table(Session(new_header(practice.game, "", "blind", Aids(no_hints=True)), practice.game))
        assert judged.score is not None
        scores.append(judged.score)
        moves: list[Text] = [line(mark_of(move), " ", heading(move)) for move in judged.moves]
        key_move = judged.key_move or judged.moves[0]
        why = line(bold(f"Move {key_move.number + 1}. "), reason(key_move))
        yield Step(text("judged", number=number, score=fixed(judged.score, 0)), Notes([*moves, why]))
    rows = [(f"table {number}", score, "you") for number, score in enumerate(scores, 1)]
    picture = amount_bars("Your scores", [*rows, ("best play", 100, "good")], digits=0)
    yield Step(text("whole", score=fixed(fmean(scores), 0)), picture)


def _talk(text: LessonText, number: int, game: Game) -> str:
    if game.finished:
        return text("over", number=number)
    if number > _GUIDED_TABLES:
        return text("alone", number=number)
    stakes = (game.settings.stakes or ())[len(game.move_rows) :]
    known = game.observed("you")
    seen = Tally(known.counts[0], known.sums[0])
    beliefs = 1 - chance_of_loss(seen.counts, seen.sums)
    listed = ", ".join(
        f"{100 * belief:.0f} ± {100 * doubt:.0f}" for belief, doubt in zip(beliefs, doubts(seen), strict=True)
    )
    return text(
        "guided",
        number=number,
        stake=stakes[0],
        left=sum(stakes),
        add=fixed(timed_deviations(stakes), 1),
        listed=listed,
    )
