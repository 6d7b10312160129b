"""Draws the result of a game, on screen and for a script."""

import numpy as np

from bandit_tui.core.arrays import Ints
from bandit_tui.core.game import Game
from bandit_tui.game.board.curves import regret_panel
from bandit_tui.game.review.model.verdict import Verdict
from bandit_tui.game.review.words.moves import (
    legend_of_marks,
    mark_of,
)
from bandit_tui.game.review.words.subject import Subject
from bandit_tui.game.review.words.verdict import (
    BANNERS,
    lesson_paragraphs,
    retry_comparison,
    table_paragraphs,
)
from bandit_tui.game.session.view import view_of
from bandit_tui.kit.layout import centred, indent, paragraphs, sideways_table, width_of
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import percent
from bandit_tui.kit.pixels import banner
from bandit_tui.kit.text import GoToRound, Line, Span, Text, bold, dim, joined, line
from bandit_tui.storage.session import Session

_MOST_IN_NEED_OF_A_GAP = ("machines", "context", "strip", "chart", "verdict", "last")
_WIDEST = 124
_LEAST_CHART = 9
_TALLEST_CHART = 22
_GROUP = 10


def result_page(
    verdict: Verdict, first_attempt: Verdict | None, notes: list[Span], last: list[Text], width: int, height: int
) -> list[Line]:
    margin = max(width - _WIDEST, 0) // 2
    width = min(width, _WIDEST)
    game = verdict.game
    context = [*notes, *retry_comparison(verdict, first_attempt), *lesson_paragraphs(verdict)]
    parts = {
        "banner": _banner(game, width),
        "verdict": centred(paragraphs(table_paragraphs(verdict), width), width),
        "context": paragraphs(context, width),
        "strip": move_strip(verdict, width),
        "machines": machines_table(game, width),
        "chart": [],
        "last": paragraphs(last, width),
    }
    # The pictures give way to the words, and the gaps between them to both.
    for picture, least_gaps in (("banner", 3), ("strip", 2)):
        if _spare_rows(parts, height) < least_gaps:
            parts[picture] = []
    gaps = sum(1 for part in parts.values() if part)
    room = _spare_rows(parts, height) - gaps
    if room >= _LEAST_CHART and verdict.is_complete:
        parts["chart"] = regret_panel(view_of(game, "all"), width, min(room, _TALLEST_CHART), framed=False)
    return indent(_with_gaps(parts, _spare_rows(parts, height)), margin)


def _spare_rows(parts: dict[str, list[Line]], height: int) -> int:
    return height - sum(len(part) for part in parts.values())


def _with_gaps(parts: dict[str, list[Line]], spare_rows: int) -> list[Line]:
    gap_before = [name for name in _MOST_IN_NEED_OF_A_GAP if parts[name]][: max(spare_rows, 0)]
    lines: list[Line] = []
    for name, part in parts.items():
        if name in gap_before:
            lines.append([])
        lines += part
    return lines


def _banner(game: Game, width: int) -> list[Line]:
    if game.watched:
        return []
    text, style = BANNERS[game.result]
    return centred([Span(row, style) for row in banner(text.upper())], width)


def machines_table(game: Game, width: int, engine_pulls: Ints | None = None) -> list[Line]:
    """Draw a table of the best machine, and of as many of the most pulled ones as fit."""
    notation = Notation.of(game.settings)
    quality = f"True {notation.words.chance.lower()}" if notation.is_bernoulli else f"True mean {notation.words.noun}"
    if engine_pulls is not None:  # the curves need the room beside it
        quality = "Really pays" if notation.rewards else "Really free"
    names = ("Machine", quality, f"{Subject.of(game).label} pulled", f"{game.settings.rival_policy.title} pulled")
    labels = [dim(name) for name in names]
    if engine_pulls is not None:
        labels.append(dim("Best play pulled"))
    pulls = game.tally("you").counts + game.tally("rival").counts
    by_interest = np.lexsort((-pulls, game.gaps > 0)).tolist()
    for count in range(len(by_interest), 0, -1):
        columns = [_machine_column(game, machine, notation, engine_pulls) for machine in sorted(by_interest[:count])]
        if count < len(by_interest):
            columns.append([dim(f"+{len(by_interest) - count}"), dim("more"), *[""] * (len(labels) - 2)])
        lines = sideways_table(labels, columns, width)
        if len(lines) == len(labels):
            break
    return lines


def _machine_column(game: Game, machine: int, notation: Notation, engine_pulls: Ints | None) -> list[Text]:
    mean = game.means[machine]
    name: Text = str(machine + 1)
    if game.gaps[machine] == 0:
        name = bold(f"best {machine + 1}", "gold")
    return [
        name,
        percent(1 - mean) if notation.is_bernoulli else notation.shown(mean),
        Span(f"{np.count_nonzero(game.pulls['you'] == machine):,}", "you"),
        Span(f"{np.count_nonzero(game.pulls['rival'] == machine):,}", "rival"),
        *([] if engine_pulls is None else [Span(f"{np.count_nonzero(engine_pulls == machine):,}", "good")]),
    ]


def same_game(session: Session) -> Text:
    if session.command_line is None:
        return ""
    return line(dim(f"To deal this {'set' if session.header.set else 'game'} again: "), session.command_line)


def move_strip(verdict: Verdict, width: int) -> list[Line]:
    """Draw a mark for each move, in tens, and then what the marks mean."""
    if not verdict.moves:
        return []
    label = "Each move  "
    marks = [mark_of(move) for move in verdict.moves]
    cells = [Span(mark.text, mark.style, GoToRound(t)) for t, mark in enumerate(marks, 1)]
    groups = [cells[start : start + _GROUP] for start in range(0, len(cells), _GROUP)]
    groups_that_fit = (width - len(label) + 1) // (_GROUP + 1)
    per_row = max(count for count in (1, 2, 4, 5, 10) if count <= groups_that_fit)
    rows = [joined(groups[start : start + per_row], " ") for start in range(0, len(groups), per_row)]
    margin = " " * len(label)
    entries = legend_of_marks(marks)
    legend = [joined(entries, "  ")]
    if width_of(legend[0]) + len(margin) > width:
        legend = [joined(entries[:3], "  "), joined(entries[3:], "  ")]
    return [line(dim(label), rows[0]), *(line(margin, row) for row in [*rows[1:], *legend])]
