"""The bottom line: a screen's keys, each of which can be clicked."""

from collections.abc import Sequence

from textual.binding import Binding

from bandit_tui.render.lines import Line, apart, button, inked, joined, line, width_of


def key_name(binding: Binding) -> str:
    return binding.key_display or binding.key.split(",")[0]


def key_bar(own: Sequence[Binding], always: Sequence[Binding], width: int) -> Line:
    """As many of the screen's `own` keys as fit beside those that are `always` there."""
    left, right = ([button(key_name(b), b.description, b.action) for b in some] for some in (own, always))
    fixed = line(joined(right, "  "), " ")
    while width_of(joined(left, "  ")) + width_of(fixed) + 3 > width and left:
        left.pop()
    return inked(apart(line(" ", joined(left, "  ")), fixed, width), "bar")
