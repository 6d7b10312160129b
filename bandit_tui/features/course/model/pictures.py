"""What a step of a lesson shows, as plain data. A chart is a `Figure`; every other picture is one of these structs."""

import math
from collections.abc import Sequence
from typing import TypeAlias

import msgspec

from bandit_tui.core.arrays import Floats
from bandit_tui.core.game import Game, Side
from bandit_tui.features.course.model.summary import all_results, without_marks
from bandit_tui.features.proof.model.runs import ProofRun
from bandit_tui.game.long_run.model import ManyGames
from bandit_tui.game.session.view import View
from bandit_tui.kit.figure import Figure, Mark
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed, percent
from bandit_tui.kit.text import Line, Span, Text, bold, dim

_LATEST_SHOWN = 30


class WordTable(msgspec.Struct, frozen=True):
    rows: list[list[Text]]
    aligns: str  # a < or > for each column
    gap: int = 2
    caption: str = ""


class Histogram(msgspec.Struct, frozen=True, eq=False):
    title: str
    values: Floats
    ends: tuple[float, float]
    mark: Mark
    lattice: float = 0.0  # the step between possible values, if there is one
    far: float = math.inf  # values at least this far from the mark are shown as bad
    above: float = math.inf  # and so are values above this


class Bar(msgspec.Struct, frozen=True):
    label: str
    share: float  # of the full width
    reading: str
    style: str


class BarChart(msgspec.Struct, frozen=True):
    title: str
    bars: list[Bar]
    note: str = ""


class GuessGrids(msgspec.Struct, frozen=True, eq=False):
    leads: dict[int, Floats]  # for two numbers of pulls: the better machine's lead in each of many tries


class IndexTries(msgspec.Struct, frozen=True, eq=False):
    averages: Floats  # of many tries of one machine
    bonus: float
    true_mean: float


class LuckiestIndex(msgspec.Struct, frozen=True):
    """A worse machine whose average is one bonus too low, and whose index is one bonus below that."""

    gap: float
    bonus: float


class FormulaCard(msgspec.Struct, frozen=True):
    formula: list[str]
    symbols: list[tuple[str, str]]


class PracticeBoard(msgspec.Struct, frozen=True):
    view: View
    selected: int | None
    is_whole: bool  # or else only the machines, with no notation
    in_play: bool


class PlayersPins(msgspec.Struct, frozen=True):
    view: View
    side: Side


class ProofPicture(msgspec.Struct, frozen=True):
    run: ProofRun
    t: int
    is_whole: bool = True  # or else only the two machines' intervals


class Notes(msgspec.Struct, frozen=True):
    """Paragraphs, such as a hint or a worked solution."""

    paragraphs: list[Text]


class Blackboard(msgspec.Struct, frozen=True):
    """A proof that is being built: its lines so far, the options for what comes next, and the reply to a choice."""

    lines: list[str]
    is_last_line_new: bool
    options: list[Line] = []
    reply: list[Text] = []


Picture: TypeAlias = (
    Figure | WordTable | Histogram | BarChart | GuessGrids | IndexTries | LuckiestIndex | FormulaCard
    | PracticeBoard | PlayersPins | ManyGames | ProofPicture | Notes | Blackboard
)  # fmt: skip


def amount_bars(title: str, rows: Sequence[tuple[str, float, str]], digits: int) -> BarChart:
    """Return a bar for each label, value and style, on a scale that the largest value fills."""
    largest = max(value for _, value, _ in rows)
    return BarChart(title, [Bar(label, value / largest, fixed(value, digits), style) for label, value, style in rows])


def proof_of(key: str) -> Blackboard:
    """Return the whole proof of one of the summary's results."""
    return Blackboard([without_marks(text) for text in all_results()[key].proof], is_last_line_new=False)


def result_sign(loss: float) -> Span:
    return Span("$", "good") if loss == 0 else dim("·")


def records_table(game: Game, revealed: bool = False) -> WordTable:
    """Return each machine's latest results and its record, and its true mean if that is `revealed`."""
    tally = game.tally("you")
    rows: list[list[Text]] = []
    for machine in range(game.settings.arms):
        losses = game.paid("you")[game.pulls["you"] == machine][-_LATEST_SHOWN:]
        record = Notation().record(tally.counts[machine], tally.sums[machine])
        truth = Span(f"truly {percent(1 - game.means[machine])} free", "gold") if revealed else ""
        rows += [[bold(f"Machine {machine + 1}"), [result_sign(loss) for loss in losses], record, truth], []]
    return WordTable(rows, "<<<<")
