"""Draws the lobby: how to join and how far everyone is, but no score."""

from collections.abc import Sequence

import msgspec

from bandit_tui.features.classroom.model.room import Invitation
from bandit_tui.kit.layout import at_most, centred, in_columns, paragraphs
from bandit_tui.kit.pixels import banner
from bandit_tui.kit.text import Line, Span, bold, dim, line

_BARS_AND_NAMES = ((8, 20), (8, 14), (0, 14), (0, 9))  # their widths; the first that fit are taken
_ROWS_FOR_A_LARGE_CODE = 30


class Joined(msgspec.Struct, frozen=True):
    name: str
    played: int


def count_line(joined: Sequence[Joined], rounds: int, seats: int) -> Line:
    finished = sum(student.played == rounds for student in joined)
    return line(bold(f"{len(joined)} joined"), dim(f" of {seats} seats, "), bold(f"{finished} finished", "good"))


def lobby_page(invitation: Invitation, joined: Sequence[Joined], rounds: int, width: int, height: int) -> list[Line]:
    first, *others = invitation.urls
    ask = line("Open ", bold(first, "you"), " and type the code ", bold(invitation.code, "gold"))
    small_print = [dim(invitation.reach)]
    if others:
        small_print.insert(0, dim(f"From another network, open: {', '.join(others)}"))
    above = [*paragraphs([ask], width), *_large(invitation.code, width, height), [], *paragraphs(small_print, width)]
    if not joined:
        return centred([[], *above, [], "No one has joined yet."], width)
    for bar, name_width in _BARS_AND_NAMES:
        students = in_columns([_student(student, rounds, bar, name_width) for student in joined], width)
        if len(above) + len(students) + 2 <= height:
            break
    return [[], *centred(above, width), [], *students]


def _large(code: str, width: int, height: int) -> list[Line]:
    if not (code.isascii() and code.isdigit()):
        return []
    rows = banner(code, scale=2 if height >= _ROWS_FOR_A_LARGE_CODE else 1)
    if len(rows[0]) > width:
        return []
    return [[Span(row, "gold")] for row in rows]


def _student(student: Joined, rounds: int, bar: int, name_width: int) -> Line:
    style = "good" if student.played == rounds else "you"
    done = bar * student.played // rounds
    progress = line(Span("━" * done, style), Span("─" * (bar - done), "frame"))
    count = Span(f"{student.played:>{len(str(rounds)) + 1}} ", style)
    return line(progress, count, at_most(student.name, name_width))
