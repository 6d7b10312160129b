"""Stand-in."""

import msgspec


class StartingPosition(msgspec.Struct, frozen=True):
    records: tuple[tuple[int, int], ...]
    stakes: tuple[int, ...]


def deal_positions(seed: int) -> tuple[StartingPosition, ...]:
    r = ((8, 8), (0, 1), (1, 3))
    return (StartingPosition(r, (5, 50, 20)), *[StartingPosition(r, (5, 8, 100, 387))] * 3)
