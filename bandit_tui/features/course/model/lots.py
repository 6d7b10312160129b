"""Random choices that a seed repeats on every computer, for the exercises and the order of options."""

import zlib
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from bandit_tui.core import draws

_Item = TypeVar("_Item")


class Lots:
    """Draws one lot after another. Other `names` give other lots from the same seed."""

    def __init__(self, seed: int, *names: str | int) -> None:
        self._keys = (seed, draws.Purpose.COURSE, *(zlib.crc32(str(name).encode()) for name in names))
        self._drawn = 0

    def shuffled(self, items: Sequence[_Item]) -> list[_Item]:
        self._drawn += 1
        lots = draws.bits(*self._keys, self._drawn, np.arange(len(items)))
        return [items[place] for place in lots.argsort(kind="stable").tolist()]

    def one_of(self, *items: _Item) -> _Item:
        return self.shuffled(items)[0]
