"""The bottom line: a screen's keys, each of which can be clicked."""

from collections.abc import Sequence

from textual.binding import Binding

from bandit_tui.render.lines import Line, apart, button, inked, joined, line, width_of


def key_name(binding: Binding) -> str:
    return binding.key_display or _first_key(binding)


def _first_key(binding: Binding) -> str:
    return binding.key.split(",")[0]


def buttons(bindings: Sequence[Binding], between: str = "  ") -> Line:
    return joined((button(key_name(key), key.description, _first_key(key)) for key in bindings), between)


def key_bar(wanted: Sequence[Binding], always: Sequence[Binding], width: int) -> Line:
    """As many of the `wanted` keys as fit beside those that are `always` there."""
    right = line(buttons(always), " ")
    shown = list(wanted)
    while shown and width_of(buttons(shown)) + width_of(right) + 3 > width:
        shown.pop()
    return inked(apart(line(" ", buttons(shown)), right, width), "bar")
