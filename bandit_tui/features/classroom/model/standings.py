"""A class's session files, grouped by game and ranked."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np

from bandit_tui.core.command import game_command
from bandit_tui.core.errors import FileError
from bandit_tui.core.progress import Progress, silent
from bandit_tui.core.regret import compare
from bandit_tui.core.settings import Settings
from bandit_tui.core.text import folded, printable
from bandit_tui.features.classroom.model.hand_ins import (
    Conditions,
    HandIn,
    certain_student,
    each_student_once,
    judge_class,
    students_by_file,
)
from bandit_tui.features.classroom.model.record import game_folder, read_room
from bandit_tui.storage.history import Rejected


class Placing(msgspec.Struct, frozen=True):
    hand_in: HandIn
    rank: int | None  # an unfinished game has none
    marks: tuple[str, ...]


class Ranking(msgspec.Struct, frozen=True):
    """The ranking of everyone who played one game or, if pooled, games that differ only in their seed."""

    placings: list[Placing]
    students: list[HandIn]  # each once, and only those who finished
    is_pooled: bool
    by_accuracy: bool

    @property
    def example(self) -> HandIn:
        """The game that describes the table: one that may show everything, if there is one."""
        return max((placing.hand_in for placing in self.placings), key=lambda each: each.allowed.means)

    @property
    def settings(self) -> Settings:
        return self.example.settings

    @property
    def shows_settings(self) -> bool:
        """Whether the settings, which hold the seed and any listed means, may be shown."""
        allowed = self.example.allowed
        return allowed.means or (allowed.seed and self.settings.listed is None)

    @property
    def command(self) -> str | None:
        """The command that deals the table's game, unless the table is pooled or the settings may not be shown."""
        if self.is_pooled or self.example.set_title or not self.shows_settings:
            return None
        return game_command(self.settings, "--show", self.example.conditions.show)


class Absentee(msgspec.Struct, frozen=True):
    """A student of a host's roster who made no move in one of its games."""

    id: str
    player: str
    class_game: int


class Standings(msgspec.Struct, frozen=True):
    tables: list[Ranking]  # the most played first
    absent: list[Absentee]
    rejected: list[Rejected]

    def absent_from(self, table: Ranking | None) -> list[Absentee]:
        """Return those who are missing from a table or, for None, from a game that no one has played."""
        with_ids = [each for each in reversed(self.tables) if each.example.student_id]
        table_of_game = {each.example.conditions.class_game: each for each in with_ids}
        return [each for each in self.absent if table_of_game.get(each.class_game) is table]


def make_standings(
    paths: Sequence[Path],
    pooled: bool = False,
    by_accuracy: bool | None = None,
    reveal: bool = False,
    progress: Progress = silent,
) -> Standings:
    """Rank the games in these files. Unless `by_accuracy` decides, pooled games go by accuracy and others by loss."""
    rejected = []
    groups: dict[Conditions, list[HandIn]] = defaultdict(list)
    fingerprints: Counter[bytes] = Counter()
    for judged in judge_class(paths, progress):
        if isinstance(judged, Rejected):
            rejected.append(judged)
        else:
            hand_in = HandIn.of(judged, reveal)
            groups[hand_in.pool if pooled or hand_in.is_always_pooled else hand_in.conditions].append(hand_in)
            fingerprints[hand_in.fingerprint] += 1

    copied = {each for each, count in fingerprints.items() if count > 1}
    students = students_by_file([hand_in for group in groups.values() for hand_in in group])
    largest_first = sorted(groups.values(), key=len, reverse=True)
    tables = []
    for group in largest_first:
        is_pooled = pooled or group[0].is_always_pooled
        tables.append(_table(group, students, copied, is_pooled, is_pooled if by_accuracy is None else by_accuracy))
    absent = []
    for path in paths:
        try:
            absent += _absent_from(path)
        except FileError as error:
            rejected.append(Rejected.of(error.path, error.reason))
    return Standings(tables, absent, rejected)


def _absent_from(folder: Path) -> list[Absentee]:
    """Return those on the roster of a host's folder who have no file, for each of its games."""
    record = read_room(folder)
    if record is None or not record.has_roster:
        return []
    return [
        Absentee(printable(seat.student_id), printable(seat.name), number)
        for number in range(1, record.game_number + 1)
        for seat in record.seats
        if not (game_folder(folder, number) / seat.file).exists()
    ]


def _table(
    hand_ins: list[HandIn], students: dict[str, str], copied: set[bytes], pooled: bool, by_accuracy: bool
) -> Ranking:
    """Rank one group of games: by accuracy if that is asked for and every finished game has one, or else by loss."""
    finished = [hand_in for hand_in in hand_ins if hand_in.finished]
    by_accuracy = by_accuracy and all(hand_in.accuracy is not None for hand_in in finished)
    final_scores = np.array([_to_minimize(hand_in, by_accuracy) for hand_in in finished])
    games_of_student = Counter(students[hand_in.file] for hand_in in hand_ins)
    games_with_name = Counter(folded(hand_in.player) for hand_in in hand_ins)
    placings = []
    for hand_in in hand_ins:
        marks = hand_in.marks
        shares_a_name = not certain_student(hand_in) and games_with_name[folded(hand_in.player)] > 1
        if shares_a_name or games_of_student[students[hand_in.file]] > 1 or hand_in.fingerprint in copied:
            marks += ("duplicate",)
        ahead = int(np.count_nonzero(compare(final_scores, _to_minimize(hand_in, by_accuracy)) < 0))
        rank = ahead + 1 if hand_in.finished else None  # so players who tie share a rank
        placings.append(Placing(hand_in, rank, marks))
    return Ranking(sorted(placings, key=_table_order), each_student_once(hand_ins, students), pooled, by_accuracy)


def _to_minimize(hand_in: HandIn, by_accuracy: bool) -> float:
    if by_accuracy and hand_in.accuracy is not None:
        return -hand_in.accuracy
    return hand_in.total_loss


def _table_order(placing: Placing) -> tuple[int, int, float]:
    """Put the players with the most rounds first, then go by rank, and break ties by pseudo-regret."""
    return -placing.hand_in.played, placing.rank or 0, placing.hand_in.pseudo_regret or 0
