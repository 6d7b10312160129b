"""The sentences of a mark and of a student's feedback, with how their play differs from a reference policy's."""

import math
import os
import textwrap
from collections.abc import Mapping, Sequence
from statistics import median

from bandit_tui.core.errors import BanditError
from bandit_tui.core.policies.policy import BuiltinPolicy
from bandit_tui.core.text import counted
from bandit_tui.features.marking.model.gradebook import Gradebook, StudentMarks, TaskMark
from bandit_tui.features.marking.model.likeness.check import Difference
from bandit_tui.features.marking.model.likeness.frequencies import FALSE_FAILURE_ODDS, FEW_PULLS, Discrepancy, PullKind
from bandit_tui.features.marking.model.likeness.slips import Slip
from bandit_tui.features.marking.model.regret_bar import LEAST_LEAD, RegretComparison
from bandit_tui.kit.numbers import fixed
from bandit_tui.storage.assignments import Task

WIDTH = 100
UNDECIDED_GLOSS = "An undecided task is neither passed nor failed: a person has to look at it."
_MOST_ROWS = 20
_MOST_NAMED = 6
_SMALL_ERROR = 0.02  # of an index

_KINDS = {
    PullKind.NOT_BEST: "a machine whose average was not the best",
    PullKind.WORST: "a machine with the worst average",
    PullKind.UNTRIED: "an untried machine",
    PullKind.LITTLE_TRIED: f"a machine with at most {FEW_PULLS} pulls",
    PullKind.LEAST_PULLED: "a machine with the fewest pulls",
    PullKind.NOT_MOST_PULLED: "a machine that had fewer pulls than another",
    PullKind.REPEAT: "the same machine as in the round before",
    PullKind.NEVER_WON: "a machine that had only lost",
    PullKind.NEVER_LOST: "a machine that had only won",
    PullKind.ONE_MACHINE: "machine {machine}",
}

# Each slip in a few words, and then what to do about it.
_SLIPS = {
    Slip.SAME_MACHINE: (
        "it pulls machine {number:.0f} in every round",
        "An untouched template does that, and so does code whose records never change.",
    ),
    Slip.STUCK_AFTER_FIRST_PULLS: (
        "it tries each machine once, and then always pulls machine {number:.0f}",
        "Print your indices. They may never change, or be NaN, as after the logarithm of a clock that stays at 0.",
    ),
    Slip.MACHINE_NEVER_TRIED: (
        "it never tries machine {number:.0f}",
        "Check that your lists, loops and random choices cover every machine, from 0 to {last}.",
    ),
    Slip.NO_FIRST_PULLS: (
        "it does not try every machine first",
        "While some machine has no pulls, pull such a machine, and only then compare the indices.",
    ),
    Slip.LOSSES_FOR_REWARDS: (
        "it takes losses for rewards, or rewards for losses",
        "Your play seeks the machines with the worst results. A {result} is better when it is {better}.",
    ),
    Slip.WORST_INDEX: ("it pulls the machine with the worst index", "Pull the machine with the {best} index."),
    Slip.SUMS_NOT_DIVIDED: (
        "it uses each machine's total in place of its average",
        "Divide a machine's total {result} by its number of pulls.",
    ),
    Slip.AVERAGE_OVER_ROUNDS: (
        "its running average divides by the round, and not by the machine's own pulls",
        "After a machine's n-th pull, its average is (the old average × (n − 1) + the {result}) / n.",
    ),
    Slip.COUNTS_FROM_ONE: (
        "its counts of pulls start at 1",
        "Every machine then seems to have had one pull more than it has. Start the counts at 0, and avoid dividing "
        "by 0 by pulling each machine once before you compare the indices.",
    ),
    Slip.NO_UPDATE: (
        "it does not learn from its results",
        "Check that each {result} is stored in the record of the machine that was pulled.",
    ),
    Slip.NO_COMMITMENT: (
        "it goes on comparing the averages after it has explored",
        "Choose the best machine once, when the exploration ends, and keep to it whatever it pays.",
    ),
    Slip.NO_BONUS: (
        "it goes by the averages alone, as if it had no bonus",
        "Print your bonus for a machine with few pulls and for one with many: the first must be larger. A clock that "
        "stays at t = 1 makes every bonus 0. {Use_bonus}",
    ),
    Slip.STOPPED_CLOCK: (
        "its clock never ticks",
        "Your bonus does not grow with time, as if t were a fixed number, such as the length of the game. "
        "Check that t is the current round, and grows by 1 with every pull.",
    ),
    Slip.CLOCK_AHEAD: (
        "its clock is one round ahead",
        "Your bonus uses ln(t + 1) in round t. Both ln t and ln(t − 1) are right, where the first round is t = 1.",
    ),
    Slip.WRONG_SIGN: (
        "its bonus has the wrong sign",
        "Your index is a machine's worst case, so it avoids the machines that it knows least. {Use_bonus}",
    ),
    Slip.LOG_10: ("its logarithm has base 10", "Use the natural logarithm, which is math.log or np.log."),
    Slip.LOG_2: ("its logarithm has base 2", "Use the natural logarithm, which is math.log or np.log."),
    Slip.OTHER_CONSTANT: (
        "its bonus is about {number:.4g} times the right size",
        "Check the constants in your bonus, and whether each belongs inside the square root or outside it.",
    ),
    Slip.NO_ROOT: ("its bonus lacks the square root", "Your bonus shrinks like 1/n, and should shrink like 1/√n."),
    Slip.NO_DRAW: (
        "it plays greedily, and draws nothing",
        "In every round, draw one random value from each machine's posterior (your belief about its mean), and pull "
        "the machine with the {best} draw.",
    ),
    Slip.SWAPPED_BETA: (
        "the Beta's two parameters are swapped",
        "Draw from {beta}, and pull the machine with the {best} draw. Taking losses for rewards has the same effect.",
    ),
    Slip.NO_PRIOR: (
        "the Beta lacks its prior counts",
        "The prior (your belief before any pull) adds 1 to each parameter. Draw from {beta}.",
    ),
    Slip.OTHER_PRIOR: (
        "its prior is not Beta(1, 1)",
        "The prior is your belief before any pull, and it adds just 1 to each parameter. Draw from {beta}.",
    ),
    Slip.ONLY_WINS_COUNTED: ("it updates the Beta after a win, but not after a loss", "Draw from {beta}."),
    Slip.ONLY_LOSSES_COUNTED: ("it updates the Beta after a loss, but not after a win", "Draw from {beta}."),
    Slip.PULLS_FOR_LOSSES: ("the Beta counts all the pulls in place of the losses", "Draw from {beta}."),
    Slip.NO_EXPLORATION: (
        "it never pulls at random",
        "In every round, with probability ε = {epsilon:g}, pull a machine picked at random from all of them.",
    ),
    Slip.OTHER_EPSILON: (
        "it explores as often as if ε were about {number:.2g}, and not {epsilon:g}",
        "Explore with the same probability ε in every round, and then pick at random from all the machines, "
        "the best one included.",
    ),
    Slip.OTHER_START: (
        "it treats untried machines differently",
        "Check the estimate that each machine starts with, and do not force a first pull of each.",
    ),
}


def could_not_play(error: BanditError) -> str:
    return f"It could not be played: {str(error).rstrip('.')}."


def plays_alike(games: int, reference: str) -> str:
    return f"In {games:,} games, nothing set its play apart from that of {reference}."


def marks_differ(marks: Mapping[str, TaskMark]) -> str:
    """Say what each file would get, where it cannot be told which of them is meant."""
    shared = os.path.commonprefix(list(marks))  # noqa: RUF071 (it is cut back to a whole folder)
    start = shared.rfind(os.sep) + 1
    each = [f"{file[start:]}: {_points(mark.points, mark.out_of)}" for file, mark in marks.items()]
    return f"It cannot be told which file is meant, and their marks differ ({'; '.join(each)})."


def regret_reason(task: Task, found: RegretComparison) -> str:
    mean = f"Its mean pseudo-regret in {found.games:,} games was {fixed(found.mean)}"
    if isinstance(task.regret_below, BuiltinPolicy):
        mean += f", and that of {task.regret_below.spec} was {fixed(found.bar)}"
        rule = f"The points need a lead of {LEAST_LEAD:.0%}, which is a mean below {fixed(found.needed)}"
    else:
        rule = f"The points need a mean below {found.bar:g}"
    if found.is_below is None:
        return f"{mean}. {rule}, and it is too close to that to call."
    return f"{mean}. {rule}, and it is clearly {'below' if found.is_below else 'above'} that."


def regret_feedback(regrets: Sequence[float]) -> tuple[str, ...]:
    """Say how the regret was spread over the games, which tells too much exploring from too little."""
    text = (
        "Pseudo-regret adds up how far the mean of each pulled machine was from the best mean. "
        f"It was {fixed(median(regrets))} in the middle game, and {fixed(max(regrets))} in the worst. "
        "If a few games are far worse than the rest, a policy settles on a wrong machine and should explore more. "
        "If all are alike, it keeps pulling machines that it could have ruled out."
    )
    return tuple(textwrap.wrap(text, WIDTH))


def task_feedback(task: TaskMark) -> list[str]:
    return [*textwrap.wrap(task.reason, WIDTH), *([""] if task.feedback else []), *task.feedback]


def student_feedback(book: Gradebook, marks: StudentMarks) -> list[str]:
    """Return the lines of a student's feedback. They hold no seed."""
    lines = [f"{book.title}: {marks.student}", *textwrap.wrap(total(marks, book.out_of), WIDTH)]
    for note in marks.notes:
        lines += ["", *textwrap.wrap(f"Note: {note}", WIDTH)]
    for task in marks.tasks:
        heading = f"{task.name}: {_points(task.points, task.out_of)}"
        lines += ["", heading, "-" * len(heading), *task_feedback(task)]
    return lines


def total(marks: StudentMarks, out_of: float) -> str:
    if marks.points is not None:
        return f"{marks.points:g} of {out_of:g} points"
    won = sum(task.points or 0 for task in marks.tasks)
    still_open = sum(task.out_of for task in marks.tasks if task.points is None)
    return f"{won:g} of {out_of:g} points so far, with {still_open:g} undecided. {UNDECIDED_GLOSS}"


def _points(points: float | None, out_of: float) -> str:
    return "undecided" if points is None else f"{points:g} of {out_of:g}"


def difference_reason(difference: Difference) -> str:
    """Say in a sentence or two how the play differs, for the gradebook."""
    move, spec = difference.move, difference.reference.spec
    if difference.discrepancy:
        finding = f"It {_discrepancy(difference.discrepancy, spec)}"
    else:
        finding = (
            f"In round {move.round:,} of game {move.game:,} it pulled machine {move.pull}, "
            f"where {spec} pulls {_machines(move.expected)}"
        )
    if difference.diagnosis:
        finding += f"; the likely cause is that {_cause(difference, difference.rules.speaks_of_rewards)[0]}"
    return f"{finding}. {_extent(difference)}".rstrip()


def difference_feedback(difference: Difference, *, in_rewards: bool = False) -> list[str]:
    """Return the lines for the student's feedback file. `in_rewards` says that the student's code hears rewards."""
    in_rewards = in_rewards or difference.rules.speaks_of_rewards
    return [
        *_wrapped(_finding(difference)),
        "",
        *_table(difference, in_rewards),
        "",
        *_wrapped(_reading(difference, in_rewards)),
        "",
        *_wrapped(_advice(difference, in_rewards)),
    ]


def _extent(difference: Difference) -> str:
    """Say how little is wrong, if the wrong moves keep to a part of the game or are all near ties."""
    wrong = difference.wrong_rounds
    if not wrong:
        return ""
    if len(wrong) <= _MOST_NAMED and 2 * len(wrong) <= difference.rounds and wrong[-1] - wrong[0] < _MOST_NAMED:
        *others, last = (f"{number:,}" for number in wrong)
        rounds = f"rounds {', '.join(others)} and {last}" if others else f"round {last}"
        return f"In all the games, it differs only in {rounds}."
    if difference.off_by <= _SMALL_ERROR:
        step = 10 ** (math.floor(math.log10(difference.off_by)) - 1)
        rounded_up = math.ceil(difference.off_by / step) * step
        return f"Every move would be right if each index might be off by {rounded_up:.2g}."
    if 2 * wrong[-1] <= difference.rounds:
        return f"In all the games, it is right from round {wrong[-1] + 1:,} on."
    if 4 * wrong[0] > difference.rounds:
        return f"In all the games, it is right up to round {wrong[0] - 1:,}."
    return ""


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, WIDTH, break_on_hyphens=False)


def _machines(machines: tuple[int, ...]) -> str:
    *others, last = map(str, machines)
    if len(machines) > _MOST_NAMED:
        return f"one of {len(machines):,} machines, such as machine {machines[0]}"
    return f"machine {', '.join(others)} or {last}" if others else f"machine {last}"


def _discrepancy(found: Discrepancy, spec: str) -> str:
    kind = _KINDS[found.kind].format(machine=found.machine)
    if found.only_random_pulls and found.kind is not PullKind.NOT_BEST:
        kind += " while exploring"
    games = "the first game" if found.games == 1 else f"the first {found.games:,} games"
    if found.early_rounds:
        games = f"rounds 1 to {found.early_rounds:,} of {games}"
    how_often = "often" if found.made > found.expected else "seldom"
    return f"pulled {kind} too {how_often} for {spec}: {counted(found.made, 'time')} in {games}"


def _finding(difference: Difference) -> str:
    move, spec = difference.move, difference.reference.spec
    where = f"round {move.round:,} of game {move.game:,}"
    numbering = "Machines are numbered from 0, as in your code; games and rounds are numbered from 1."
    if found := difference.discrepancy:
        return (
            f"Your policy {_discrepancy(found, spec)}. In the same positions, {spec} would do so about "
            f"{counted(round(found.expected), 'time')}. A correct policy fails this test at most once in "
            f"{FALSE_FAILURE_ODDS:,} checks. No single move is wrong: only their frequency is. The table shows "
            f"one of the moves that were counted, {where}. {numbering}"
        )
    return f"Your first move that {spec} could not have made is in {where}. {numbering}"


def _table(difference: Difference, in_rewards: bool) -> list[str]:
    """Return the records before the move. Of many machines, only the first few and those that matter get a row."""
    move = difference.move
    arms = len(move.counts)
    shown = sorted({*range(min(arms, _MOST_ROWS)), move.pull, *move.expected[:_MOST_NAMED]})
    rows = [_cells(difference, machine, in_rewards) for machine in shown]
    widths = {heading: max(len(heading), *(len(row[heading]) for row in rows)) for heading in rows[0]}
    lines = ["".join(f"  {heading:>{width}}" for heading, width in widths.items())]
    for machine, row in zip(shown, rows, strict=True):
        mark = "  <- your pull" if machine == move.pull else "  <- expected" if machine in move.expected else ""
        lines.append("".join(f"  {row[heading]:>{width}}" for heading, width in widths.items()) + mark)
    if len(shown) < arms:
        lines.append(f"  The table leaves out {counted(arms - len(shown), 'machine')}.")
    return lines


def _cells(difference: Difference, machine: int, in_rewards: bool) -> dict[str, str]:
    move = difference.move
    count, total = move.counts[machine], move.sums[machine]
    offset, sign, result = (difference.rules.reward_offset, -1, "reward") if in_rewards else (0.0, 1, "loss")
    cells = {
        "machine": str(machine),
        "pulls": f"{count:.0f}",
        f"total {result}": f"{offset * count + sign * total:.7g}",
        "average": _number(offset + sign * total / count) if count else "-",
    }
    if move.index:
        index = move.index[machine]
        if difference.reference.has_a_bonus:
            cells["bonus"] = _number(total / count - index) if count else "-"
        cells["index"] = _number(offset + sign * index) if math.isfinite(index) else "untried"
    if move.chances:
        cells["chance"] = f"{move.chances[machine]:.0%}" if move.chances[machine] >= 0.01 else "under 1%"
    return cells


def _number(value: float) -> str:
    return f"{value:z.5f}" if abs(value) < 1e6 else f"{value:.7g}"


def _reading(difference: Difference, in_rewards: bool) -> str:
    move, reference = difference.move, difference.reference
    records = "The table shows what your code had heard before that move."
    if move.chances:
        return (
            f"{records} You pulled machine {move.pull}. A machine's chance is about how often {reference.spec} "
            "pulls it in this position."
        )
    if min(move.counts) < reference.scheduled_pulls:
        rule = f"Every machine is first pulled {counted(reference.scheduled_pulls, 'time')}, in any order."
    elif move.index is None and reference.follows_a_schedule:
        rule = "The machine that was chosen when the exploration ended is kept for the rest of the game."
    elif move.index is None or -math.inf in move.index:
        rule = "Every machine is tried once, in any order, before any is pulled again."
    else:
        bonus = f"its average {'plus' if in_rewards else 'minus'} its bonus"
        index = bonus if reference.has_a_bonus else "the number that the policy ranks it by"
        rule = f"A machine's index is {index}, and the {'highest' if in_rewards else 'lowest'} index is pulled."
        if reference.takes_log_of_time:
            rule += f" Here t is {move.round + difference.rules.opening_pulls:,}, and t − 1 is accepted in its place."
    return f"{records} {rule} You pulled machine {move.pull}, and the pull expected was {_machines(move.expected)}."


def _advice(difference: Difference, in_rewards: bool) -> str:
    if difference.diagnosis:
        cause, remedy = _cause(difference, in_rewards)
        return f"The likely cause, which reproduces your play in all the games, is that {cause}. {remedy}"
    return "No known slip reproduces your play. Give your code these records, and print what it works out."


def _cause(difference: Difference, in_rewards: bool) -> tuple[str, str]:
    """Return the diagnosis in a few words, and what to do about it."""
    diagnosis, reference = difference.diagnosis, difference.reference
    assert diagnosis is not None
    fields = {
        "number": diagnosis.number,
        "last": len(difference.move.counts) - 1,
        "epsilon": reference.random_share,
        "result": "reward" if in_rewards else "loss",
        "better": "higher" if in_rewards else "lower",
        "best": "highest" if in_rewards else "lowest",
        "beta": "Beta(1 + wins, 1 + losses)" if in_rewards else "Beta(1 + losses, 1 + wins)",
        "Use_bonus": "Add the bonus to the average." if in_rewards else "Subtract the bonus from the average.",
    }
    cause, remedy = _SLIPS[diagnosis.slip]
    return cause.format_map(fields), remedy.format_map(fields)
