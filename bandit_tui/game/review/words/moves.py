"""Why a move, or a run of moves, cost what it did."""

from collections import Counter
from collections.abc import Sequence

from bandit_tui.core.game import FINISH, Game, by_autopilot
from bandit_tui.core.text import counted
from bandit_tui.game.engine.prices import GRADES
from bandit_tui.game.review.model.move import NEGLIGIBLE, Kind, Move, MoveRun, StakeMove
from bandit_tui.game.review.model.review import Review
from bandit_tui.game.review.words.stakes import stake_heading, stake_reason, with_record
from bandit_tui.game.review.words.subject import Subject
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed
from bandit_tui.kit.text import Line, Span, Text, bold, button, dim, joined, line, plain

PRICE_GLOSS = "Price: expected extra loss, compared with the best pull."
GRADE_MARKS = (Span("■", "good"), Span("!", "warn"), Span("?", "bad"), Span("×", "bad bold"))
CLOSE_MARK = Span("□", "good")  # a good move that was not the best
INSURANCE_MARK = Span("▸", "rival")  # a flagged move that UCB would have made too
_ROOM_IN_A_REPLAY = 148  # characters that wrap to two rows of 80
_MARK_NAMES = {
    GRADE_MARKS[0]: ("best", "best"),
    CLOSE_MARK: ("close", "close"),
    INSURANCE_MARK: ("insurance", "insurance"),
    GRADE_MARKS[1]: ("inaccuracy", "inaccuracies"),
    GRADE_MARKS[2]: ("mistake", "mistakes"),
    GRADE_MARKS[3]: ("blunder", "blunders"),
}

# {pulled}, {best} and {favourite} are machines with their records; {left} counts this round too.
_SENTENCES = {
    Kind.NOTHING_KNOWN: "No machine had been tried yet, so all were equally good.",
    Kind.LOOKED_BEST: "No machine looked better than {pulled}.",
    Kind.WORTH_EXPLORING: "With {left} left, {pulled} was worth a try, though {favourite} looked better.",
    Kind.NOT_EXPLORING: "{you} played safe on {pulled}, but with {left} left it was better to learn more about {best}.",
    Kind.NO_SECOND_CHANCE: (
        "{you} gave up on machine {best_number} after one bad pull; with {left} left, another try was worth more "
        "than a pull of {pulled}."
    ),
    Kind.LATE_EXPLORING: "{you} explored {pulled} with only {left} left, too late to gain by it; {best} looked better.",
    Kind.LEFT_AFTER_ONE_BAD_PULL: "{you} left {best} after one bad pull, for {pulled}, which looked worse.",
    Kind.LEFT_A_GOOD_MACHINE: "{you} left {best} for {pulled}, which looked worse.",
    Kind.STAYED_ON_A_POOR_MACHINE: "{you} stayed on {pulled}, though {best} looked better.",
    Kind.NEEDLESS_EXPLORING: "{you} explored {pulled}, which had too little chance of being better than {best}.",
    Kind.WORSE_BET: "{you} chose {pulled}, though {best} was the better bet on what was known.",
}


def reason(move: Move, who: str | None = None) -> str:
    """Explain a move in one sentence, from what had been seen before it."""
    if isinstance(move, StakeMove):
        return stake_reason(move.weighing, move.pull, Notation.of(move.game.settings))
    return _SENTENCES[move.kind].format(
        you=who or Subject.of(move.game).name,
        pulled=_with_record(move, move.pull),
        best=_with_record(move, move.best_pull),
        favourite=_with_record(move, move.best_looking),
        best_number=move.best_pull + 1,
        left=counted(move.rounds_left, "round"),
    )


def _with_record(move: Move, machine: int) -> str:
    return with_record(move.seen, machine, Notation.of(move.game.settings))


def why_ucb_differs(move: Move) -> str:
    """Explain a flagged move that UCB would have made too. Return nothing for any other move."""
    if not move.is_insurance or isinstance(move, StakeMove):
        return ""
    ucb = move.game.settings.ucb_title
    if move.pull not in move.game.pulls["you"][: move.row]:
        return f"{ucb} would have done the same: it tries every machine once, as insurance for a longer game."
    if move.explores:
        return f"{ucb} would have done the same: it keeps checking doubtful machines, as insurance for a longer game."
    ignored = "its rival's pulls and the rounds left" if move.pools_both_players else "the rounds left"
    return f"{ucb} would have done the same: it plays for a longer game, and ignores {ignored}."


def price_heading(move: Move) -> Line:
    """Name a move's round, its price and its grade."""
    if isinstance(move, StakeMove):
        return stake_heading(move)
    which = bold(f"Round {move.row + 1}")
    if move.price < NEGLIGIBLE:
        return line(which, " was a best move")
    heading = line(which, " had a price of ", bold(fixed(move.price)))
    if move.is_insurance:
        return line(heading, ", as ", Span("insurance", INSURANCE_MARK.style))
    if move.grade == 0:
        return heading
    article = "an" if GRADES[move.grade][0] in "aeiou" else "a"
    return line(heading, ", ", Span(f"{article} {GRADES[move.grade]}", GRADE_MARKS[move.grade].style))


def run_heading(run: MoveRun) -> Line:
    if len(run.moves) == 1:
        return price_heading(run.costliest)
    first = run.moves[0].row + 1
    last = run.moves[-1].row + 1
    where = "worse-looking machines"
    if len(run.machines) == 1:
        where = f"machine {run.costliest.pull + 1}"
    how_many = f": {len(run.moves)} moves on {where}, priced at "
    return line(bold(f"Rounds {first}–{last}"), how_many, bold(fixed(run.price)), " in all")


def run_reason(run: MoveRun) -> str:
    """Explain a run of moves by its costliest."""
    move = run.costliest
    sentence = reason(move)
    if move.game.by[move.row] == FINISH and not isinstance(move, StakeMove):
        when = f"In round {move.row + 1}, which the Finish key played, "
    elif len(run.moves) > 1:
        when = f"In round {move.row + 1}, "
    else:
        return sentence
    return when + sentence[0].lower() + sentence[1:]


def move_remark(move: Move) -> Line:
    """Give a move's price and the reason for it."""
    return line(price_heading(move), ". ", why_ucb_differs(move) or reason(move))


def coach_remark(move: Move) -> list[Line]:
    return [line(bold("Coach: ", "gold"), move_remark(move)), *_whose_counts(move)]


def _whose_counts(move: Move) -> list[Line]:
    """Explain why the records in a move's remark are longer than the player's own, if they are."""
    if not move.pools_both_players or move.is_insurance:
        return []
    return [[dim(f"These counts include the pulls of {move.game.settings.rival_policy.title}.")]]


def hindsight(game: Game, row: int) -> str:
    """Say what one pull gave, and how good its machine really is."""
    notation = Notation.of(game.settings)
    machine = game.pulls["you"][row]
    outcome = f"The pull of machine {machine + 1} {notation.pull_outcome(game.losses[row, machine])}."
    if len(rows := game.settings.rounds_of_move(row)) > 1:
        loss = float(game.losses[rows.start : rows.stop, machine].sum())
        outcome = f"The {len(rows):,} pulls of machine {machine + 1} {notation.outcome(loss, len(rows))}."
    if game.gaps[machine] == 0:
        return f"{outcome} That machine is truly the best."
    return f"{outcome} Its true mean is {notation.gap(game.gaps[machine])} worse than the best."


def circumstances(game: Game, row: int) -> list[Span]:
    """List what was unusual about how a move was made."""
    found = []
    if by_autopilot(game.by[row]):
        found.append(f"autopilot {game.by[row]}")
    if game.by[row] == FINISH:
        found.append("finish key")
    if game.show[row] == "all":
        found.append("means revealed")
    return [Span(text, "warn") for text in found]


def mark_of(move: Move) -> Span:
    if move.is_insurance:
        return INSURANCE_MARK
    if move.grade == 0 and move.price >= NEGLIGIBLE and not isinstance(move, StakeMove):
        return CLOSE_MARK
    return GRADE_MARKS[move.grade]


def legend_of_marks(marks: Sequence[Span]) -> list[Line]:
    """Count the moves under each mark, and say what the mark means."""
    counts = Counter(marks)
    return [line(mark, dim(f" {counted(counts[mark], *names)}")) for mark, names in _MARK_NAMES.items() if counts[mark]]


def replay_notes(review: Review) -> list[Text]:
    """Return what stands above the machines in a replay: the verdict on the move on show, if it has one."""
    notes: list[Text] = [Span(review.session.notice, "gold")] if review.session.notice else []
    if review.t == 0:
        notes.append(dim("This is the board before the first pull. Press → to step through the game."))
    elif review.verdict.moves:
        move = review.verdict.move_at(review.row)
        remark = move_remark(move)
        in_full = joined([remark, *_whose_counts(move)], " ")
        notes.append(in_full if len(plain(in_full)) <= _ROOM_IN_A_REPLAY else remark)
    return notes


def why_not_judged(review: Review) -> Text:
    if not review.last:
        return "This game has no moves to judge."
    if review.session.refuses_help:
        return "This rated game is not finished, so its moves are not judged yet."
    return line("This game is not finished, and judging it would give its machines away.  ", button("v", "Reveal"))
