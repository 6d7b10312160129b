"""A class's results, for print."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from bandit_tui.core.regret import Score, result_of
from bandit_tui.core.text import counted
from bandit_tui.features.classroom.model.standings import Placing, Standings, Table
from bandit_tui.features.classroom.model.submission import Submission
from bandit_tui.features.classroom.views.standings_data import command_of
from bandit_tui.kit.captions import class_game_sentence
from bandit_tui.kit.charts.histogram import axis_around, histogram, pointer
from bandit_tui.kit.layout import at_most, table, wrap
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed
from bandit_tui.kit.tables import short_paths
from bandit_tui.kit.text import Line, Span, Text, bold, dim, line
from bandit_tui.storage.history import Rejected

_WIDEST_NAME = 30
_WIDEST_HISTOGRAM = 72
_HISTOGRAM_HEIGHT = 6
_FEWEST_BINS = 12
_MOST_BINS = 36


def standings_text(standings: Standings, width: int) -> list[Line]:
    files = short_paths([placing.submission.file for each in standings.tables for placing in each.placings])
    lines: list[Line] = []
    for each in standings.tables:
        lines += [*_heading(each, width), *_ranking(each, files), []]
        if each.students:
            lines += [*_class_histogram(each, min(width, _WIDEST_HISTOGRAM)), []]
    if len(standings.tables) > len({each.placings[0].submission.pool for each in standings.tables}):
        lines += [[dim("Some of these games differ only in their seed. --pool ranks them together.")], []]
    if standings.rejected:
        lines.append([bold(f"{counted(len(standings.rejected), 'file')} rejected")])
        lines += rejected_lines(standings.rejected)
    return lines


def _heading(game: Table, width: int) -> list[Line]:
    order = dim(f"Ranked by {'accuracy' if game.by_accuracy else 'the total'}.")
    if command := command_of(game):
        return [[bold(command)], [order]]
    if game.is_pooled and (game.settings.listed is None or game.shows_settings):
        return [*wrap(bold(class_game_sentence(game.settings)), width), [order]]
    size = f"{counted(game.settings.arms, 'machine')} and {counted(game.settings.rounds, 'round')}"
    return [[bold(f"A game of {size} that no one has finished")], [order]]


def _ranking(game: Table, files: dict[str, str]) -> list[Line]:
    notation = Notation.of(game.settings)
    headings = ("#", "player", f"total {notation.words.noun}", "cost in hindsight", "accuracy", "file", "marks")
    header: list[Text] = [dim(heading) for heading in headings]
    rows = [_player_row(placing, files, notation) for placing in game.placings]
    if not game.is_pooled and game.example.rival_score:
        ahead = [each for each in game.placings if each.rank and _is_ahead(each.submission, game.by_accuracy)]
        rows.insert(len(ahead), _rival_row(game.example, game.example.rival_score, notation))
    return table([header, *rows], "><>>><<")


def _is_ahead(submission: Submission, by_accuracy: bool) -> bool:
    if by_accuracy and submission.accuracy is not None and submission.rival_accuracy is not None:
        return submission.accuracy > submission.rival_accuracy
    rival = submission.rival_score
    return rival is not None and result_of(submission.total_loss, rival.total_loss) == "won"


def _player_row(placing: Placing, files: dict[str, str], notation: Notation) -> list[Text]:
    submission = placing.submission
    marks = ", ".join(placing.marks).replace("unfinished", f"unfinished ({counted(submission.played, 'round')})")
    return [
        str(placing.rank or "–"),
        at_most(submission.player, _WIDEST_NAME),
        notation.total(submission.total_loss, submission.played),
        "hidden" if submission.pseudo_regret is None else notation.regret(submission.pseudo_regret),
        _accuracy(submission.accuracy),
        dim(files[submission.file]),
        Span(marks, "warn"),
    ]


def _accuracy(accuracy: float | None) -> str:
    return "–" if accuracy is None else fixed(accuracy, 0)


def _rival_row(against: Submission, score: Score, notation: Notation) -> list[Text]:
    cells = (
        "",
        f"{against.settings.rival_policy.title} (rival)",
        notation.total(score.total_loss, against.settings.rounds),
        notation.regret(score.pseudo_regret),
        _accuracy(against.rival_accuracy),
    )
    return [bold(cell, "rival") for cell in cells]


def _class_histogram(game: Table, width: int) -> list[Line]:
    rival_title = game.settings.rival_policy.title
    regrets = np.array([student.pseudo_regret for student in game.students])
    rival_regret = fmean(student.rival_score.pseudo_regret for student in game.students if student.rival_score)
    axis = axis_around(regrets, rival_regret)
    bins = min(max(2 * len(regrets) ** 0.5, _FEWEST_BINS), _MOST_BINS)
    bin_width = (axis.high - axis.low) / bins
    ahead = sum(_is_ahead(student, by_accuracy=False) for student in game.students)
    note = f"  {ahead} of {len(regrets)} finished ahead of {rival_title}"
    label = f"{rival_title}, on average" if game.is_pooled else rival_title
    return [
        line(bold("Cost in hindsight (pseudo-regret)"), dim(note)),
        *histogram(regrets, axis, (width, _HISTOGRAM_HEIGHT), lambda _: "you", bin_width),
        pointer(axis, width, rival_regret, Span(label, "rival")),
    ]


def rejected_lines(rejected: Sequence[Rejected]) -> list[Line]:
    return [line(Span(entry.file, "bad"), f": {entry.reason}") for entry in rejected]
