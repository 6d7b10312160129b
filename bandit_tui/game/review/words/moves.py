"""The moves in words: each one's verdict, reason and lesson, and their timeline."""

from itertools import groupby

import numpy as np

from bandit_tui.core.arrays import Ints
from bandit_tui.core.game import SIDES, by_autopilot
from bandit_tui.core.text import counted
from bandit_tui.game.engine.coverage import why_no_prices
from bandit_tui.game.engine.prices import GRADES
from bandit_tui.game.engine.stakes import TradeOff
from bandit_tui.game.review.model.move import NEGLIGIBLE, Kind, Move, MoveRun
from bandit_tui.game.review.model.review import Review
from bandit_tui.game.session.words import Subject
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed
from bandit_tui.kit.text import GoToRound, Line, OpenLesson, Span, Text, bold, clickable, dim, joined, line

PRICE_GLOSS = "Price: how much worse a total to expect than after the best pull."
TRADE_OFF_GLOSS = "Each figure is the excess over the lowest one. Saving minus cost decides."
GRADE_MARKS = (Span("■", "good"), Span("!", "warn"), Span("?", "bad"), Span("×", "bad bold"))
_ABOUT_EQUAL = 0.02  # a price below which no reason would show in two decimals

# {pulled}, {best} and {favourite} are machines; {left} counts this round too.
_SENTENCES = {
    Kind.NOTHING_KNOWN: "No machine had been tried yet, so all were equally good.",
    Kind.LOOKED_BEST: "No machine looked better than {pulled}.",
    Kind.WORTH_EXPLORING: "Although {favourite} looked better, {pulled} was worth a try with {left} left.",
    Kind.NOT_EXPLORING: "{you} played safe, but with {left} left it paid to learn more about {best}.",
    Kind.NO_SECOND_CHANCE: "{you} gave up on {best} after one bad pull. With {left} left, it deserved another.",
    Kind.LATE_EXPLORING: "{you} explored with only {left} left, too late to gain by it: {best} looked better.",
    Kind.LEFT_AFTER_ONE_BAD_PULL: "{you} left {best} after one bad pull, although it still looked better.",
    Kind.LEFT_A_GOOD_MACHINE: "{you} left {best} for {pulled}, which promised less.",
    Kind.STAYED_ON_A_POOR_MACHINE: "{you} stayed on {pulled}, although {best} looked better.",
    Kind.NEEDLESS_EXPLORING: "{you} explored {pulled}, which had too little chance of being better than {best}.",
    Kind.WORSE_BET: "On what was known, {best} was the better bet.",
}
AVERAGES, COSTS, SETTLING, BELIEFS, CLOCK = 2, 3, 4, 11, 12
LESSON_TITLES = {
    AVERAGES: "Averages lie",
    COSTS: "What it cost",
    SETTLING: "When to stop looking",
    BELIEFS: "What to believe",
    CLOCK: "The clock",
}
_BY_KIND = {
    Kind.NO_SECOND_CHANCE: AVERAGES,
    Kind.LEFT_AFTER_ONE_BAD_PULL: AVERAGES,
    Kind.NOT_EXPLORING: SETTLING,
    Kind.LEFT_A_GOOD_MACHINE: COSTS,
    Kind.STAYED_ON_A_POOR_MACHINE: COSTS,
    Kind.WORSE_BET: BELIEFS,
}
_SEVERAL = "·"


def reason(move: Move, who: str | None = None) -> str:
    """Explain a move, from what had been seen before it."""
    if trade_off := move.trade_off:
        return deciding_reason(trade_off, move.pull)
    sentence = _SENTENCES[move.kind].format(
        you=who or Subject.of(move.game).name,
        pulled=f"machine {move.pull + 1}",
        best=f"machine {move.best_pull + 1}",
        favourite=f"machine {move.best_looking + 1}",
        left=counted(move.rounds_left, "round"),
    )
    return f"{sentence} A short record counts for less." if move.has_a_misleading_average else sentence


def deciding_reason(trade_off: TradeOff, chosen: int) -> str:
    """Say why the best machine beats the `chosen` one or, if that is the best, the one that is cheapest now."""
    costs, worths, prices = trade_off.costs, trade_off.worths, trade_off.prices
    best = chosen if prices[chosen] == 0 else int(prices.argmin())
    others = [machine for machine in range(len(prices)) if machine != best]
    other = chosen if chosen != best else min(others, key=lambda machine: (costs[machine], prices[machine]))
    better, worse = f"machine {best + 1}", f"machine {other + 1}"
    if prices[other] < _ABOUT_EQUAL:
        return f"Machines {best + 1} and {other + 1} are about equally good here."
    cheaper = f"{better} costs less now than {worse} ({fixed(costs[best])} extra against {fixed(costs[other])})"
    if trade_off.is_last:
        return f"Nothing is left to learn for, and {cheaper}."
    saving = costs[other] - costs[best]
    lesson = worths[best] - worths[other]
    if saving >= lesson:
        outweighed = ", and no learning makes up for that" if lesson <= -NEGLIGIBLE else ""
        return f"On average, {cheaper}{outweighed}."
    teaches = f"Learning about {better} saves more later than learning about {worse}"
    pays = ", which more than pays for its cost now" if saving <= -NEGLIGIBLE else ""
    return f"{teaches} ({fixed(worths[best])} against {fixed(worths[other])}){pays}."


def why_ucb_agrees(move: Move) -> str:
    """Explain a flagged move that UCB would have made too. Return nothing for any other move."""
    if not move.grade or move.pull != move.ucb_pull:
        return ""
    same = f"{move.game.settings.ucb_title} would have pulled machine {move.pull + 1} too"
    if move.stakes:
        return f"{same}: it ignores the stakes and the rounds left."
    if move.explores or move.pull not in move.game.pulls["you"][: move.row]:
        return f"{same}, as insurance for a longer game."
    return f"{same}: it ignores {'the other player and ' if move.pools_both_players else ''}the rounds left."


def mark_of(move: Move) -> Span:
    return GRADE_MARKS[move.grade]


def heading(move: Move) -> Line:
    """Name a move, and give its grade and its price."""
    which = line(bold(f"Round {move.row + 1:,}"), f": machine {move.pull + 1} was ")
    if move.stakes:
        stake = counted(move.stakes[0], "pull")
        which = line(bold(f"Move {move.number + 1}"), f": putting {stake} on machine {move.pull + 1} was ")
    if move.was_hard_and_right:
        return line(which, bold("well judged", "good"), ", since another looked better.")
    if move.price < NEGLIGIBLE:
        return line(which, Span("a best move", "good"), ".")
    grade = GRADES[move.grade]
    if move.grade:
        grade = f"{'an' if grade[0] in 'aeiou' else 'a'} {grade}"
    return line(which, Span(grade, mark_of(move).style), ", with a price of ", bold(fixed(move.price)), ".")


def heading_of_a_run(run: MoveRun) -> Line:
    first, last = run.moves[0], run.moves[-1]
    if first is last:
        return heading(first)
    rounds = bold(f"Rounds {first.row + 1:,}–{last.row + 1:,}")
    how = "finishing on" if all(move.is_by_finish for move in run.moves) else f"{len(run.moves)} pulls of"
    return line(rounds, f": {how} machine {first.pull + 1} had a price of ", bold(fixed(run.price)), " in all.")


def coach_remark(move: Move) -> list[Line]:
    """Judge the latest move. The board has moved on, so the records before a costly one are given too."""
    agrees = why_ucb_agrees(move)
    why = f"Machine {move.best_pull + 1} was the better bet. {agrees}" if agrees else reason(move)
    remark = line(bold("Coach: ", "gold"), heading(move), " ", why)
    return [remark, [records_before(move)]] if move.price >= NEGLIGIBLE else [remark]


def records_before(move: Move) -> Span:
    """Give what the judge knew of the chosen machine and of the best one, where no table shows both."""
    notation = Notation.of(move.game.settings)
    records = [
        f"machine {machine + 1} ({notation.record(move.seen.counts[machine], move.seen.sums[machine])})"
        for machine in (move.pull, move.best_pull)
    ]
    return dim(f"{'Pooled records' if move.pools_both_players else 'Records'} before it: {', '.join(records)}.")


def about_the_move(review: Review) -> list[Text]:
    """Return the sentences of a review about the move on show, the most needed first."""
    notes: list[Text] = [Span(review.session.notice, "gold")] if review.session.notice else []
    run = review.move
    if run is None:
        cause = why_no_prices(review.session.game.settings)
        unjudged = dim(f"These moves cannot be judged: {cause}.") if cause and review.may_be_judged else ""
        return [*notes, _without_a_verdict(review), _circumstances(review), unjudged]
    move = run.moves[0]
    why = reason(move)
    if move.price < NEGLIGIBLE <= run.price:
        turn = next(later for later in run.moves if later.price >= NEGLIGIBLE)
        why = f"It was the best pull at first, but by round {turn.row + 1:,} it paid to switch."
    elif len(run.moves) > 1 and move.price >= NEGLIGIBLE:
        why = f"Already in round {move.row + 1:,}, machine {move.best_pull + 1} was the better pull."
    agrees = Span(why_ucb_agrees(move), "rival")
    return [*notes, heading_of_a_run(run), why, agrees, _circumstances(review)]


def _without_a_verdict(review: Review) -> Text:
    game = review.session.game
    if review.is_at_the_end:
        return "This is the end of the game." if game.finished else "The game has been played up to here."
    machine = game.pulls["you"][review.played]
    pulled = line(bold(f"Round {review.played + 1:,}"), f": {Subject.of(game).as_object} chose machine {machine + 1}.")
    if review.session.refuses_help and not review.may_be_judged:
        return line(pulled, " This rated game is not finished, so its moves are not judged yet.")
    if not review.may_be_judged:
        return line(pulled, " This game is not finished, and judging it would give its machines away.")
    if review.verdict is None:
        return line(pulled, dim(" Judging the moves…"))
    pick = game.settings.ucb.choose(game.prefix(review.played).observed("you"))[0]
    return line(pulled, f" On the same pulls, {game.settings.ucb_title} would have chosen machine {pick + 1}.")


def _circumstances(review: Review) -> Line:
    """Say what was unusual about how the move on show was made."""
    if review.is_at_the_end:
        return []
    by = review.session.game.by[review.played]
    found = [f"The autopilot ({by}) made this move."] if by_autopilot(by) else []
    if review.session.game.show[review.played] == "all":
        found.append("The true means were in view.")
    return joined((Span(text, "warn") for text in found), " ")


def gloss_of_the_prices(move: Move) -> Span:
    """Say what the rows of a move's prices mean."""
    if move.stakes:
        return dim(TRADE_OFF_GLOSS)
    if move.pools_both_players:
        return dim("Pooled: all that either player saw. Price: how much worse than the best pull.")
    return dim(PRICE_GLOSS)


def lesson_for(move: Move) -> int | None:
    """Return the number of the lesson that is about a costly move, or None for a good one."""
    if move.price < NEGLIGIBLE or (move.stakes and move.grade == 0):
        return None
    if move.grade and move.pull == move.ucb_pull:
        return CLOCK
    if move.has_a_misleading_average and move.game.settings.kind == "bernoulli":
        return BELIEFS
    if move.stakes:
        return CLOCK
    return _BY_KIND.get(move.kind, CLOCK)  # the other kinds explored when too few rounds were left to pay for it


def lesson_link(move: Move) -> Line:
    number = lesson_for(move)
    if number is None:
        return []
    return clickable(
        line(Span("i", "key"), dim(f" opens lesson {number}, {LESSON_TITLES[number]}.")), OpenLesson(number)
    )


def timeline(review: Review, cells: int) -> list[Line]:
    """Return a line for each player in sight, with a span for each cell. Your flagged moves are lit."""
    view = review.whole_game()
    first_rows = np.arange(cells) * view.played // cells
    lanes = []
    for side, player in zip(SIDES, view.players, strict=False):
        letters = zip(_letters(player.pulls, first_rows), first_rows.tolist(), strict=True)
        lanes.append([Span(letter, side, GoToRound(row + 1)) for letter, row in letters])
    for run in sorted(review.moves_of(review.table), key=lambda run: run.price):  # so that the costliest is on top
        if run.costliest.grade:
            move = run.moves[0]
            mark = mark_of(run.costliest)
            lit = Span(mark.text, f"{mark.style} reverse", GoToRound(move.row + 1))
            lanes[0][cell_of(move.row, view.played, cells)] = lit
    return lanes


def cell_of(row: int, rounds: int, cells: int) -> int:
    """Return the first cell that holds the round after `row` rounds."""
    first_rows = np.arange(cells) * rounds // cells
    return int(first_rows.searchsorted(first_rows[first_rows <= row][-1]))


def _letters(pulls: Ints, first_rows: Ints) -> str:
    """Write a machine's number where a player comes to it, and a line for as long as they stay.

    A cell that holds several rounds has a dot, unless most of them went to one machine.
    """
    numbers = []
    for start, stop in zip(first_rows, [*first_rows[1:], len(pulls)], strict=True):
        counts = np.bincount(pulls[start : max(stop, start + 1)])
        numbers.append(str(counts.argmax() + 1) if 2 * counts.max() > counts.sum() else _SEVERAL)
    letters = ""
    for number, stay in groupby(numbers):
        length = len(list(stay))
        has_room = number != _SEVERAL and len(number) <= length
        letters += number.ljust(length, "─") if has_room else _SEVERAL * length
    return letters
