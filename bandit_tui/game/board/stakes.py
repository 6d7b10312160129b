"""Draws the stakes of a game in one line."""

from collections.abc import Sequence

from bandit_tui.core.text import counted
from bandit_tui.kit.layout import apart
from bandit_tui.kit.text import Line, bold, dim, joined, line


def stakes_line(stakes: Sequence[int], move: int, width: int) -> Line:
    """Draw the stakes, with that of this move highlighted."""
    shown = [bold(f"[ {stake} ]", "gold") if place == move else str(stake) for place, stake in enumerate(stakes)]
    return apart(
        line(dim("Stakes  "), joined(shown, "  ")), dim(f"this move pulls {counted(stakes[move], 'time')}"), width
    )
