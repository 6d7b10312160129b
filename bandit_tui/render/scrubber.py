"""The replay's timeline, and a bar for work in progress."""

from bandit_tui.play.playback import Playback
from bandit_tui.render.lines import Line, Span, dim, line, width_of
from bandit_tui.render.targets import GoToRound, PressKey


def scrubber(t: int, last: int, width: int, playback: Playback) -> Line:
    """A click on any cell goes to its round."""
    state = Span(" ▌▌ " if playback.running else " ►  ", "key", PressKey("p"))
    speed = dim(f" {playback.speed:,}/s".ljust(9))
    cells = width - width_of(state) - width_of(speed)
    knob = round(t / max(last, 1) * (cells - 1))
    looks = [("━", "you")] * knob + [("●", "you")] + [("─", "frame")] * (cells - knob - 1)
    track = [Span(text, ink, GoToRound(round(k / (cells - 1) * last))) for k, (text, ink) in enumerate(looks)]
    return line(state, track, speed)


def progress_bar(share: float, width: int = 12) -> Line:
    done = round(share * width)
    return line(Span("━" * done, "key"), Span("─" * (width - done), "frame"), dim(f" {share:4.0%}"))
