"""The replay's timeline, and a bar for work in progress."""

from bandit_tui.kit.layout import width_of
from bandit_tui.kit.playback import Playback
from bandit_tui.kit.text import GoToRound, Line, PressKey, Span, dim, line


def scrubber(t: int, last: int, width: int, playback: Playback) -> Line:
    """Draw a replay's timeline at round t. A click on any cell goes to that cell's round."""
    state = Span(" ▌▌ " if playback.running else " ►  ", "key", PressKey("p"))
    speed = dim(f" {playback.speed:,}/s".ljust(9))
    cells = width - width_of(state) - width_of(speed)
    knob = round(t / max(last, 1) * (cells - 1))
    looks = [("━", "you")] * knob + [("●", "you")] + [("─", "frame")] * (cells - knob - 1)
    track = [Span(text, style, GoToRound(round(k / (cells - 1) * last))) for k, (text, style) in enumerate(looks)]
    return line(state, track, speed)


def progress_bar(share: float, width: int = 12) -> Line:
    done = round(share * width)
    return line(Span("━" * done, "key"), Span("─" * (width - done), "frame"), dim(f" {share:4.0%}"))
