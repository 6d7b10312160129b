"""Why a move, or a run of moves, cost what it did."""

from bandit_tui.core.game import FINISH
from bandit_tui.core.text import counted
from bandit_tui.game.engine.prices import GRADES
from bandit_tui.game.review.model.move import NEGLIGIBLE, Kind, Move, Run
from bandit_tui.game.review.words.subject import Subject
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed
from bandit_tui.kit.text import Line, Span, bold, dim, line

GRADE_MARKS = (Span("■", "good"), Span("!", "warn"), Span("?", "bad"), Span("×", "bad bold"))
CLOSE_MARK = Span("□", "good")  # a good move that was not the best

# {pulled}, {best} and {favourite} are machines with their records; {left} counts this round too.
_SENTENCES = {
    Kind.NOTHING_KNOWN: "Nothing yet told the machines apart.",
    Kind.LOOKED_BEST: "No machine looked better than {pulled}.",
    Kind.WORTH_EXPLORING: "With {left} left, {pulled} was worth a try, though {favourite} looked better.",
    Kind.NOT_EXPLORING: "{you} played safe on {pulled}, but with {left} left it paid to learn more of {best}.",
    Kind.NO_SECOND_CHANCE: (
        "{you} gave up on machine {best_number} after one bad pull; with {left} left, it deserved "
        "another more than {pulled} did."
    ),
    Kind.LATE_EXPLORING: "{you} explored {pulled} with only {left} left, too late to gain by it; {best} looked better.",
    Kind.LEFT_AFTER_ONE_BAD_PULL: "{you} left {best} after one bad pull, for {pulled}, which looked worse.",
    Kind.LEFT_A_GOOD_MACHINE: "{you} left {best} for {pulled}, which looked worse.",
    Kind.STAYED_ON_A_POOR_MACHINE: "{you} stayed on {pulled}, though {best} looked better.",
    Kind.NEEDLESS_EXPLORING: "{you} explored {pulled}, but it was too unlikely to beat {best}.",
    Kind.WORSE_BET: "{you} chose {pulled}, though {best} was the better bet on what was known.",
}


def reason(move: Move, who: str | None = None) -> str:
    """One sentence, from what had been seen before the move."""
    return _SENTENCES[move.kind].format(
        you=who or Subject.of(move.game).name,
        pulled=_with_record(move, move.pull),
        best=_with_record(move, move.best_pull),
        favourite=_with_record(move, move.best_looking),
        best_number=move.best_pull + 1,
        left=counted(move.rounds_left, "round"),
    )


def _with_record(move: Move, machine: int) -> str:
    record = Notation.of(move.game.settings).record(move.seen.counts[machine], move.seen.sums[machine])
    return f"machine {machine + 1} ({record})"


def why_ucb_differs(move: Move) -> str:
    """Empty unless the engine flags a move that UCB would have made."""
    if move.grade == 0 or not move.is_ucbs_move:
        return ""
    agrees = f"{move.game.settings.ucb_title} would do the same"
    if _is_your_first_pull_of_it(move):
        return f"{agrees}: it first tries every machine itself, however well another is doing."
    if move.pools_both_players:
        return f"{agrees}: it ignores its rival's pulls and the rounds left, and insures against unlikely machines."
    return f"{agrees}: it ignores how many rounds are left, and insures against unlikely machines too."


def _is_your_first_pull_of_it(move: Move) -> bool:
    return move.pull not in move.game.pulls["you"][: move.row]


def price_heading(move: Move) -> Line:
    if move.price < NEGLIGIBLE:
        return line(bold(f"Round {move.row + 1}"), " gave away nothing")
    heading = line(bold(f"Round {move.row + 1}"), " gave away ", bold(fixed(move.price)))
    if move.grade == 0:
        return heading
    article = "an" if GRADES[move.grade][0] in "aeiou" else "a"
    return line(heading, ", ", Span(f"{article} {GRADES[move.grade]}", GRADE_MARKS[move.grade].style))


def run_heading(run: Run) -> Line:
    if len(run.moves) == 1:
        return price_heading(run.costliest)
    first = run.moves[0].row + 1
    last = run.moves[-1].row + 1
    how_many = str(len(run.moves))
    if len(run.moves) <= last - first:
        how_many += f" of {last - first + 1}"
    where = "machines that looked worse"
    if len(run.machines) == 1:
        where = f"machine {run.costliest.pull + 1}"
    return line(bold(f"Rounds {first}–{last}"), f": {how_many} moves on {where} gave away ", bold(fixed(run.price)))


def run_reason(run: Run) -> str:
    """That of its costliest move."""
    move = run.costliest
    sentence = reason(move)
    if move.game.by[move.row] == FINISH:
        when = f"In round {move.row + 1}, played by f, "
    elif len(run.moves) > 1:
        when = f"In round {move.row + 1}, "
    else:
        return sentence
    return when + sentence[0].lower() + sentence[1:]


def coach_remark(move: Move) -> list[Line]:
    """The price and its reason; and a short note on what might puzzle in them."""
    remark = [line(bold("Coach: ", "gold"), price_heading(move), ". ", reason(move))]
    if move.grade > 0 and move.is_ucbs_move:
        habit = "tries every machine first" if _is_your_first_pull_of_it(move) else "ignores the rounds left"
        remark.append([dim(f"▸ pointed there, but it is only UCB's pick, and UCB {habit}.")])
    elif move.pools_both_players:
        remark.append([dim(f"These records pool your pulls and {move.game.settings.rival_policy.title}'s.")])
    return remark


def mark_of(move: Move) -> Span:
    if move.grade == 0 and move.price >= NEGLIGIBLE:
        return CLOSE_MARK
    return GRADE_MARKS[move.grade]
