"""A class's standings: for print, as JSON and for a spreadsheet."""

from collections.abc import Iterator, Sequence
from statistics import fmean

import numpy as np

from bandit_tui.core.regret import Score
from bandit_tui.core.text import counted, printable
from bandit_tui.features.classroom.model.hand_ins import HandIn
from bandit_tui.features.classroom.model.standings import Absentee, Placing, Ranking, Standings
from bandit_tui.features.classroom.words import SCORE_GLOSS
from bandit_tui.game.review.words.verdict import PSEUDO_REGRET_GLOSS
from bandit_tui.kit.captions import class_game_sentence
from bandit_tui.kit.charts.axes import axis_around, histogram, pointer
from bandit_tui.kit.layout import at_most, paragraphs, table, wrap
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed
from bandit_tui.kit.tables import csv_text, short_paths
from bandit_tui.kit.text import Line, Span, Text, bold, dim, line
from bandit_tui.storage.disclosure import shown_if

_WIDEST_NAME = 30
_WIDEST_HISTOGRAM = 72
_HISTOGRAM_HEIGHT = 6
_FEWEST_BINS = 12
_MOST_BINS = 36
_ABSENT = "absent"
_PLAYER_COLUMNS = ("rank", "player", "file", "played", "total_loss", "regret", "pseudo_regret", "marks")
_HEADINGS = ("game", "seed", "show", *_PLAYER_COLUMNS, "rival", "rival_total_loss", "rival_pseudo_regret", "accuracy")


def standings_text(standings: Standings, width: int) -> list[Line]:
    files = short_paths([placing.hand_in.file for each in standings.tables for placing in each.placings])
    lines: list[Line] = []
    for each in standings.tables:
        lines += [*_heading(each, width), *_ranking(each, files, standings.absent_from(each)), []]
        if each.students:
            lines += [*_class_histogram(each, min(width, _WIDEST_HISTOGRAM)), []]
    if unplayed := standings.absent_from(None):
        rows = [[each.id, each.player] for each in unplayed]
        lines += [[bold("No one has played this game")], *table(rows, "<<"), []]
    if len(standings.tables) > len({each.placings[0].hand_in.pool for each in standings.tables}):
        lines += [[dim("Some of these games differ only in their seed. --pool ranks them together.")], []]
    if standings.tables:
        lines += [*paragraphs([dim(gloss) for gloss in (PSEUDO_REGRET_GLOSS, SCORE_GLOSS)], width), []]
    if standings.rejected:
        lines.append([bold(f"{counted(len(standings.rejected), 'file')} rejected")])
        lines += [line(Span(entry.file, "bad"), f": {entry.reason}") for entry in standings.rejected]
    return lines


def _heading(game: Ranking, width: int) -> list[Line]:
    total = f"total {Notation.of(game.settings).words.noun}"
    order = dim(f"Ranked by {'score' if game.by_accuracy else total}.")
    if (number := game.example.conditions.class_game) > 1:
        order = dim(f"The class's game {number}. {order.text}")
    if game.example.set_title:
        return [[bold(f"{printable(game.example.set_title)}, over all its tables")], [order]]
    if game.command:
        return [[bold(game.command)], [order]]
    if game.is_pooled and (game.settings.listed is None or game.shows_settings):
        return [*wrap(bold(class_game_sentence(game.settings)), width), [order]]
    size = f"{counted(game.settings.arms, 'machine')} and {counted(game.settings.rounds, 'round')}"
    return [[bold(f"A game of {size} that no one has finished")], [order]]


def _ranking(game: Ranking, files: dict[str, str], absent: Sequence[Absentee]) -> list[Line]:
    notation = Notation.of(game.settings)
    headings = ("#", "player", f"total {notation.words.noun}", "pseudo-regret", "score", "file", "marks")
    header: list[Text] = [dim(heading) for heading in headings]
    rows = [_player_row(placing, files, notation) for placing in game.placings]
    if not game.is_pooled and game.example.rival_score:
        ahead = [each for each in game.placings if each.rank and each.hand_in.beats_the_rival(game.by_accuracy)]
        rows.insert(len(ahead), _rival_row(game.example, game.example.rival_score, notation))
    rows += [["–", _labelled(each.id, each.player), "–", "–", "–", "", Span(_ABSENT, "warn")] for each in absent]
    return table([header, *rows], "><>>><<")


def _labelled(student_id: str | None, player: str) -> Line:
    return line(dim(f"{student_id} ") if student_id else "", at_most(player, _WIDEST_NAME))


def _player_row(placing: Placing, files: dict[str, str], notation: Notation) -> list[Text]:
    hand_in = placing.hand_in
    marks = ", ".join(placing.marks).replace("unfinished", f"unfinished ({counted(hand_in.played, 'round')})")
    return [
        str(placing.rank or "–"),
        _labelled(hand_in.student_id, hand_in.player),
        notation.total(hand_in.total_loss, hand_in.played),
        "hidden" if hand_in.pseudo_regret is None else notation.regret(hand_in.pseudo_regret),
        _score(hand_in.score),
        dim(files[hand_in.file]),
        Span(marks, "warn"),
    ]


def _score(score: float | None) -> str:
    return "–" if score is None else fixed(score, 0)


def _rival_row(against: HandIn, score: Score, notation: Notation) -> list[Text]:
    cells = (
        "",
        f"{against.settings.rival_policy.title} (rival)",
        notation.total(score.total_loss, against.played if against.set_title else against.settings.rounds),
        notation.regret(score.pseudo_regret),
        _score(against.rivals_grade),
    )
    return [bold(cell, "rival") for cell in cells]


def _class_histogram(game: Ranking, width: int) -> list[Line]:
    rival_title = game.settings.rival_policy.title
    regrets = np.array([student.pseudo_regret for student in game.students])
    rival_regret = fmean(student.rival_score.pseudo_regret for student in game.students if student.rival_score)
    axis = axis_around(regrets, rival_regret)
    bins = min(max(2 * len(regrets) ** 0.5, _FEWEST_BINS), _MOST_BINS)
    bin_width = (axis.high - axis.low) / bins
    ahead = sum(student.beats_the_rival() for student in game.students)
    note = f"  (By total loss, {ahead} of {len(regrets)} finished ahead of {rival_title}.)"
    label = f"{rival_title}, on average" if game.is_pooled else rival_title
    return [
        line(bold("Pseudo-regret"), dim(note)),
        *histogram(regrets, axis, (width, _HISTOGRAM_HEIGHT), lambda _: "you", bin_width),
        pointer(axis, width, rival_regret, Span(label, "rival")),
    ]


def standings_report(standings: Standings) -> dict[str, object]:
    games = [_table_report(game) for game in standings.tables]
    return {"games": games, "absent": standings.absent, "rejected": standings.rejected}


def _table_report(game: Ranking) -> dict[str, object]:
    return {
        "command": game.command,
        "show": game.example.conditions.show,
        "set": game.example.set_title,
        "settings": shown_if(game.command is not None, game.settings),
        "rival": shown_if(not game.is_pooled, game.example.rival_score),
        "players": [_player_report(placing) for placing in game.placings],
    }


def _player_report(placing: Placing) -> dict[str, object]:
    hand_in = placing.hand_in
    return {
        "rank": placing.rank,
        "player": hand_in.player,
        "id": hand_in.student_id,
        "file": hand_in.file,
        "played": hand_in.played,
        "total_loss": hand_in.total_loss,
        "regret": hand_in.regret,
        "pseudo_regret": hand_in.pseudo_regret,
        "marks": placing.marks,
        "accuracy": hand_in.accuracy,
        "seed": shown_if(hand_in.allowed.seed and not hand_in.set_title, hand_in.settings.seed),
    }


def standings_rows(standings: Standings) -> Iterator[Sequence[object]]:
    """Yield the headings, and then a row for each player of each game."""
    has_ids = standings.absent or any(game.example.student_id for game in standings.tables)
    headings = (*_HEADINGS, "id") if has_ids else _HEADINGS
    yield headings
    for number, game in enumerate(standings.tables, 1):
        for placing in game.placings:
            hand_in = placing.hand_in
            rival = hand_in.rival_score
            cells = _player_report(placing) | {
                "game": number,
                "show": hand_in.conditions.show,
                "player": csv_text(hand_in.player),
                "id": csv_text(hand_in.student_id or ""),
                "file": csv_text(hand_in.file),
                "marks": " ".join(placing.marks),
                "rival": hand_in.settings.rival,
                "rival_total_loss": rival.total_loss if rival else None,
                "rival_pseudo_regret": rival.pseudo_regret if rival else None,
            }
            yield [cells[heading] for heading in headings]
        yield from _rows_of_the_absent(standings.absent_from(game), number, headings)
    yield from _rows_of_the_absent(standings.absent_from(None), None, headings)


def _rows_of_the_absent(
    absent: Sequence[Absentee], game: int | None, headings: Sequence[str]
) -> Iterator[list[object]]:
    for each in absent:
        cells = {"game": game, "player": csv_text(each.player), "id": csv_text(each.id), "played": 0, "marks": _ABSENT}
        yield [cells.get(heading) for heading in headings]
