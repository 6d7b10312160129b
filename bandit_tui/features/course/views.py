"""Draws a lesson's step, with its prose, its picture and its controls, and the summary."""

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np

from bandit_tui.core.machines.concentration import threshold
from bandit_tui.features.course.model import pictures
from bandit_tui.features.course.model.steps import Step
from bandit_tui.features.course.model.summary import read_summary, without_marks
from bandit_tui.features.course.model.tasks import TypedAnswer
from bandit_tui.features.lab.views.bonus import bonus_bar
from bandit_tui.features.proof.model.runs import ProofRun
from bandit_tui.features.proof.views.run import interval_bars, run_picture
from bandit_tui.game.board.cabinet import HUGE, REGULAR, TALL
from bandit_tui.game.board.layout import board, pins_of_one_player
from bandit_tui.game.board.machines import cabinets_alone
from bandit_tui.game.board.model import SPIN_FRAMES, BoardState
from bandit_tui.game.long_run.model import ManyGames
from bandit_tui.game.long_run.views import many_games_picture
from bandit_tui.game.session.view import View
from bandit_tui.kit.charts import braille
from bandit_tui.kit.charts.axes import HorizontalAxis, histogram, pointer
from bandit_tui.kit.figure import Figure
from bandit_tui.kit.layout import at_most, beside, boxed, centred, fit, indent, padded, table, width_of, wrap
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed
from bandit_tui.kit.text import Line, Span, bold, dim, joined, line

_PROSE_ROWS = 3
_ROWS_OF_A_REPLY = 2
_WIDEST_PROSE = 100
_WIDEST_PAGE = 180
_CABINETS = ((HUGE, 24), (TALL, 14), (REGULAR, 0))  # each size, and the height that it needs
_IN_A_BAND = {**dict.fromkeys("├─┤", "░"), "┼": "│", "●": "┃"}
_GRID_COLUMNS = 20
_MOST_BARS = 5  # room is kept for so many, so that a chart keeps its shape when it gains one
_USUAL_PICTURE = (78, 16)  # the columns and rows that a picture has at 80×24
_STRESSED = r"(?<!\w)\*(.+?)\*"  # the star of m* follows a letter


def step_page(step: Step, controls: Line, width: int, height: int, frame: int) -> list[Line]:
    margin, top = place_of_the_picture(step, width)
    width -= 2 * margin
    prose = padded(prose_lines(step.prose, width), top)
    if isinstance(step, TypedAnswer) and step.takes_typing:
        prose += [[], at_most([step.reading], width), []]  # the field lies over the first of these
    bottom = centred(wrap(controls, width), width)
    room = height - len(prose) - len(bottom) - 1
    return indent([*prose, *padded(draw_picture(step.picture, width, room, frame), room), [], *bottom], margin)


def place_of_the_picture(step: Step, width: int) -> tuple[int, int]:
    """Return the column and the row at which a step's picture begins, or else the field for a typed answer."""
    margin = 1 + max(width - _WIDEST_PAGE, 0) // 2
    return margin, max(len(prose_lines(step.prose, width - 2 * margin)), _PROSE_ROWS) + 1


def prose_lines(prose: str, width: int) -> list[Line]:
    """Wrap a step's prose, and stress what stands between *stars*."""
    parts = re.split(_STRESSED, prose)
    spans = [bold(part, "gold") if position % 2 == 1 else Span(part) for position, part in enumerate(parts)]
    return wrap(spans, min(width, _WIDEST_PROSE))


def draw_picture(picture: pictures.Picture, width: int, height: int, frame: int = SPIN_FRAMES) -> list[Line]:
    """Draw any picture of a lesson. `frame` says how far a board's reels have spun."""
    match picture:
        # These fill the room.
        case Figure():
            return _chart(picture, width, height)
        case pictures.Histogram():
            return _histogram(picture, width, height)
        case pictures.BarChart():
            return _bar_chart(picture, width, height)
        case pictures.IndexTries():
            return _index_tries(picture, width, height)
        case ManyGames():
            return many_games_picture(picture, picture.rounds, Notation(), width, height)
        case pictures.ProofPicture(run, t, is_whole=True):
            return run_picture(run, t, width, height)
        case pictures.PracticeBoard(view, selected, True, in_play):
            return board(view, (width, height), BoardState(selected, awaits_a_choice=in_play, frame=frame))
        case pictures.PlayersPins(view, side):
            return pins_of_one_player(view, side, width, height)
        case pictures.Notes(texts):
            return _spaced([wrap(text, min(width, _WIDEST_PROSE)) for text in texts], height)
        case pictures.Blackboard():
            return _blackboard(picture, min(width, _WIDEST_PROSE), height)
        # These stand in its middle.
        case pictures.PracticeBoard(view, selected):
            block = _machines(view, BoardState(selected, frame=frame), width, height)
        case pictures.ProofPicture(run, t):
            block = _intervals(run, t, width, height)
        case pictures.WordTable(rows, aligns, gap, caption):
            block = [[dim(caption)], []] if caption else []
            block += table(rows, aligns, gap)
        case pictures.GuessGrids(leads):
            zoom = max(min(width // _USUAL_PICTURE[0], height // _USUAL_PICTURE[1]), 1)
            left, right = (_guess_grid(n, np.sign(lead).astype(int).tolist(), zoom) for n, lead in leads.items())
            block = beside(left, zoom * _GRID_COLUMNS + 10, right)
        case pictures.LuckiestIndex(gap_size, bonus):
            block = _luckiest_index(gap_size, bonus, width, height)
        case pictures.FormulaCard(formula, symbols):
            block = _formula_card(formula, symbols, width)
    return _in_the_middle(block, width, height)


def _in_the_middle(block: Sequence[Line], width: int, height: int) -> list[Line]:
    left = max((width - max(map(width_of, block), default=0)) // 2, 0)
    return padded([], (height - len(block)) // 2) + indent(block, left)


def _spaced(blocks: Sequence[list[Line]], height: int) -> list[Line]:
    """Put the blocks under one another, with a blank line between two if there is room for that."""
    blocks = [block for block in blocks if block]
    has_room = sum(map(len, blocks)) + len(blocks) - 1 <= height
    gap: list[Line] = [[]] if has_room else []
    return [row for block in blocks for row in (*gap, *block)][len(gap) :]


def _blackboard(picture: pictures.Blackboard, width: int, height: int) -> list[Line]:
    """Draw the options and the reply, and above them as many of the proof's latest lines as fit."""
    options = [row for option in picture.options for row in _hanging(option[0], option[1:], width)]
    below = [options, *(wrap(text, width) for text in picture.reply)]
    blocks = []
    for place, text in enumerate(picture.lines):
        is_new = picture.is_last_line_new and place == len(picture.lines) - 1
        blocks.append(wrap(Span(text, "gold bold" if is_new else ""), width - 2))
    is_alone = not options and not picture.reply
    written = [line(Span("│ ", "frame"), row) for row in (_spaced(blocks, height) if is_alone else chain(*blocks))]
    # Room is kept for a reply, so that the options stand still when one comes.
    needed = len(options) + _ROWS_OF_A_REPLY + 2 if options else sum(len(block) + 1 for block in below if block)
    return _spaced([written[-max(height - needed, 1) :], *below], height)


def _hanging(mark: Span, text: Line, width: int) -> list[Line]:
    """Wrap a text that begins with a space beside its mark."""
    margin = width_of(mark) + 1
    first, *rest = wrap([span.with_text(span.text.removeprefix(" ")) for span in text], width - margin)
    return [line(mark, " ", first), *indent(rest, margin)]


def summary_page(width: int) -> list[Line]:
    width = min(width, _WIDEST_PROSE)
    lines: list[Line] = []
    for heading, results in read_summary().items():
        lines += [[], [bold(heading, "gold")]]
        for result in results.values():
            lessons = dim(f" ({', '.join(map(str, result.lessons))})")
            first, *rest = wrap(line(bold(f"{result.name}. "), without_marks(result.statement), lessons), width - 2)
            lines += [first, *indent(rest, 2)]
    return lines


def _chart(figure: Figure, width: int, height: int) -> list[Line]:
    heading = wrap(joined([bold(figure.title), joined(braille.legend(figure), "  ")], "   "), width)
    x_label = fit(dim(figure.x_axis.label), width, ">")
    return [*heading, *braille.draw(figure, width, height - len(heading) - 1), x_label]


def _histogram(picture: pictures.Histogram, width: int, height: int) -> list[Line]:
    def style(value: float) -> str:
        return "bad" if abs(value - picture.mark.x) >= threshold(picture.far) or value > picture.above else "you"

    axis = HorizontalAxis(*picture.ends)
    bars = histogram(picture.values, axis, (width, height - 2), style, picture.lattice)
    return [[bold(picture.title)], *bars, pointer(axis, width, picture.mark.x, Span(picture.mark.label, "gold"))]


def _bar_chart(chart: pictures.BarChart, width: int, height: int) -> list[Line]:
    label_width = max(len(bar.label) for bar in chart.bars) + 2
    room = width - label_width - 20
    thickness = max((height - 4) // max(len(chart.bars), _MOST_BARS) - 1, 1)
    lines = [[], *wrap(bold(chart.title), width)]
    for bar in chart.bars:
        blocks = Span("█" * max(round(bar.share * room), 1), bar.style)
        rows = indent([blocks] * thickness, label_width)
        rows[(thickness - 1) // 2] = line(fit(bar.label, label_width), blocks, f" {bar.reading}")
        lines += [[], *rows]
    return [*lines, [], *wrap(dim(chart.note), width)]


def _index_tries(picture: pictures.IndexTries, width: int, height: int) -> list[Line]:
    """Draw a line from the average to the index for each of the first tries. An index above the true mean is bad."""
    axis = HorizontalAxis(-0.25, 1)
    rows = []
    for average in picture.averages[: height - 3].tolist():
        index = average - picture.bonus
        head, tip, truth = (axis.column(value, width) for value in (average, index, picture.true_mean))
        rows.append(bonus_bar(head, tip, truth, width, is_short=index >= picture.true_mean))
    title = line(bold(f"{len(rows)} of the tries"), dim("   ├ index   ● average   ── bonus = σ·√(2·ln(1/δ) / n)"))
    return [title, *rows, axis.draw(width), pointer(axis, width, picture.true_mean, Span("true mean", "gold"))]


def _machines(view: View, state: BoardState, width: int, height: int) -> list[Line]:
    cost = bold(f"{view.you.total_loss:.0f}", "you")
    score = line(f"{view.played:,} of {view.rounds:,} pulls", dim("   cost so far "), cost)
    records = [
        dim(f"machine {number}: {Notation().record(count, round(count * mean))}")
        for number, (count, mean) in enumerate(zip(view.you.counts, view.you.means, strict=True), 1)
        if count
    ]
    machines = cabinets_alone(view, state, width, [size for size, least in _CABINETS if height >= least])
    return [*centred([score, ""], width), *machines, *centred([joined(records, "    ")], width)]


def _intervals(run: ProofRun, t: int, width: int, height: int) -> list[Line]:
    best, worse, axis = interval_bars(run, t, [0, 1], width)
    bars = [row for bar in (best, worse) for row in (*_made_tall(bar, (height - 6) // 3), [])]
    key = dim("┼ true mean   ● average loss   ├─┤ one bonus to each side of the true mean")
    pulls = ", ".join(f"machine {number} has {count:,.0f}" for number, count in enumerate(run.counts[t - 1], 1))
    return [line(bold(f"Round {t:,}"), f"   Pulls: {pulls}"), [key], [], *bars, axis]


def _made_tall(bar: Line, height: int) -> list[Line]:
    """Widen a bar into a shaded band of at most `height` rows, through which its ┼ and its ● go on as lines."""
    band = [span.with_text("".join(_IN_A_BAND.get(mark, " ") for mark in span.text)) for span in bar]
    each_side = [band] * ((height - 1) // 2)
    return [*each_side, bar, *each_side]


def _guess_grid(pulls: int, signs: list[int], zoom: int) -> list[Line]:
    looks = {1: Span("■", "good"), 0: Span("=", "warn"), -1: Span("×", "bad bold")}
    names = {1: "right", 0: "level", -1: "wrong"}
    cells = [looks[sign].with_text(looks[sign].text.ljust(zoom)) for sign in signs]
    rows = [cells[start : start + _GRID_COLUMNS] for start in range(0, len(cells), _GRID_COLUMNS)]
    rows = [spaced for row in rows for spaced in padded([row], zoom)]
    key = [line(looks[sign], f" {signs.count(sign)} {name}") for sign, name in names.items()]
    return [[bold(f"After {pulls} pulls of each")], *rows, *key]


def _luckiest_index(gap: float, bonus: float, width: int, height: int) -> list[Line]:
    axis = HorizontalAxis(-2.5 * gap, 1.5 * gap)
    index = gap - 2 * bonus
    start, average, truth = (axis.column(value, width) for value in (index, gap - bonus, gap))
    solid = Span(f"├{'─' * (average - start - 1)}●", "bad" if index <= 0 else "good")
    return [
        [bold(f"Machine 2 at its luckiest. Its bonus is {fixed(bonus)}, and its gap is {fixed(gap)}.")],
        [dim("├ index   ── bonus   ● average loss   ··· luck of one bonus   ┼ true mean")],
        [],
        *_made_tall(line(" " * start, solid, dim("·" * (truth - average - 1)), bold("┼", "you")), height // 2),
        axis.draw(width),
        pointer(axis, width, 0, Span("machine 1's true mean", "gold")),
    ]


def _formula_card(formula: list[str], symbols: list[tuple[str, str]], width: int) -> list[Line]:
    inside = min(max(map(width_of, formula)) + 10, width)
    card = boxed([[], *centred([bold(row, "gold") for row in formula], inside - 4), []], inside, "To remember")
    words = table([[dim(word), bold(symbol)] for word, symbol in symbols], "><")
    return [*centred(card, width), [], *_in_the_middle(words, width, 0)]
