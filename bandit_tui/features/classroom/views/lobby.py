"""Draws the lobby: how to join, with a QR code, and how far everyone is."""

import re
from collections.abc import Sequence
from functools import lru_cache

import segno

from bandit_tui.core.text import counted
from bandit_tui.features.classroom.model.room import Invitation, Joined, Lobby
from bandit_tui.features.classroom.words import deadline_sentence
from bandit_tui.kit.layout import at_most, beside, fit, paragraphs, width_of
from bandit_tui.kit.pixels import banner, half_blocks
from bandit_tui.kit.text import Line, Span, Text, bold, dim, joined, line

_BARS_AND_NAMES = ((8, 20), (8, 14), (0, 14))  # their widths; the first that fit are taken
_ROWS_FOR_A_LARGE_CODE = 30
_LEAST_BESIDE_THE_QR_CODE = 20  # cells
_GAP = 2
_QUIET_ZONE = 4  # modules of white around a QR code, as its standard asks


def count_line(lobby: Lobby) -> Line:
    students = lobby.students
    finished = bold(f"{sum(student.moves == lobby.moves for student in students)} finished", "good")
    game = dim(f"Game {lobby.record.game_number}: " if lobby.record.game_number > 1 else "")
    if lobby.record.has_roster:
        begun = sum(student.moves > 0 for student in students)
        return line(game, bold(f"{begun} of {len(students)} have begun"), dim(", "), finished)
    is_full = len(students) >= lobby.most_seats
    return line(game, bold(f"{len(students)} joined"), dim(", and the room is full, " if is_full else ", "), finished)


def lobby_page(invitation: Invitation, lobby: Lobby, width: int, height: int) -> list[Line]:
    """Draw the QR code at the left, and beside it the code and the students. Those who do not fit go under it."""
    top = [[], *paragraphs(_alarm(lobby), width)]
    room = height - len(top)
    qr_code = [] if invitation.links_file else _largest_qr_code(invitation.link, width, room)
    used = width_of(qr_code[0]) + _GAP if qr_code else 0
    right = [*_how_to_join(invitation, lobby, width - used, room), []]
    if not lobby.students:
        right.append([dim("No one has joined yet.")])
    rows_beside = max(len(qr_code) - len(right), 0)
    for bar, name_width in _BARS_AND_NAMES:
        cells = [_student(student, lobby.moves, bar, name_width) for student in lobby.students]
        count_beside = rows_beside * _cells_in_a_row(cells, width - used)
        all_beside = [*right, *_in_rows(cells[:count_beside], width - used)]
        lines = [*beside(qr_code, used, all_beside), *_in_rows(cells[count_beside:], width)]
        if len(lines) <= room:
            break
    return [*top, *lines]


def _alarm(lobby: Lobby) -> list[Text]:
    if not lobby.troubles:
        return []
    more = f" {counted(len(lobby.troubles) - 1, 'more student')} cannot play." if len(lobby.troubles) > 1 else ""
    return [bold(f"{lobby.troubles[-1]}.{more}", "bad")]


def _how_to_join(invitation: Invitation, lobby: Lobby, width: int, height: int) -> list[Line]:
    first, *others = invitation.urls
    deadline = lobby.record.deadline
    small_print = [*invitation.notes, invitation.reach, deadline_sentence(deadline) if deadline else ""]
    if invitation.links_file:
        ask = line("Send each student their private link, from ", bold(str(invitation.links_file), "you"))
        return paragraphs([ask, *(dim(text) for text in small_print if text)], width)
    if others:
        small_print.append(f"From another network, open: {', '.join(others)}")
    ask = line("Open ", bold(first.removesuffix("/"), "you"), " and type the code ", bold(invitation.code, "gold"))
    link = [line(dim("or open "), invitation.link)] if len(invitation.link) <= width else []  # or it would be cut
    below = paragraphs([*link, *(dim(text) for text in small_print if text)], width)
    return [*paragraphs([ask], width), *_large(invitation.code, width, height), *below]


def _largest_qr_code(link: str, width: int, height: int) -> list[Line]:
    """Draw the QR code as large as fits beside the words, or not at all."""
    for scale in (3, 2, 1):
        rows = _qr_rows(link, scale)
        if len(rows) <= height and len(rows[0]) + _GAP + scale * _LEAST_BESIDE_THE_QR_CODE <= width:
            return [[Span(row, "paper")] for row in rows]
    return []


@lru_cache(maxsize=3)
def _qr_rows(link: str, scale: int) -> list[str]:
    modules = segno.make_qr(link, error="L").matrix_iter(scale=scale, border=_QUIET_ZONE)
    pixels = ["".join("#" if is_dark else "." for is_dark in row) for row in modules]
    if len(pixels) % 2:  # a cell holds two rows
        pixels.append(pixels[-1])
    return half_blocks(pixels)


def _large(code: str, width: int, height: int) -> list[Line]:
    if not (code.isascii() and code.isdigit()):
        return []
    for scale in (2, 1) if height >= _ROWS_FOR_A_LARGE_CODE else (1,):
        rows = banner(code, scale)
        if len(rows[0]) <= width:
            return [[Span(row, "gold")] for row in rows]
    return []


def _student(student: Joined, moves: int, bar: int, name_width: int) -> Line:
    style = "good" if student.moves == moves else "you"
    done = bar * student.moves // moves
    progress = line(Span("━" * done, style), Span("─" * (bar - done), "frame"))
    count = Span(f"{student.moves:>{len(str(moves)) + 1}} ", style)
    return line(progress, count, _name(student.name, name_width))


def _name(name: str, width: int) -> Line:
    """Fit a name to a width, and keep the number or id at its end that tells it from a namesake's."""
    found = re.search(r" \(\S{1,10}\)$", name)
    number = found[0] if found else ""
    return fit(line(at_most(name.removesuffix(number), width - len(number)), number), width)


def _cells_in_a_row(cells: Sequence[Line], width: int) -> int:
    return max((width + 1) // (width_of(cells[0]) + 1), 1) if cells else 1


def _in_rows(cells: Sequence[Line], width: int) -> list[Line]:
    count = _cells_in_a_row(cells, width)
    return [joined(cells[start : start + count], " ") for start in range(0, len(cells), count)]
