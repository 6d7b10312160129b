"""The replay's timeline, and a bar for work in progress."""

from bandit_tui.render.lines import Line, Span, dim, line


def scrubber(t: int, last: int, width: int, running: bool, speed: int) -> Line:
    """A click on any cell goes to its round."""
    state = Span(" ▌▌ " if running else " ►  ", "key", "toggle_run")
    pace = dim(f" {speed:,}/s".ljust(9))
    cells = width - 4 - len(pace.text)
    knob = round(t / max(last, 1) * (cells - 1))
    track = [
        Span(
            "●" if k == knob else "━" if k < knob else "─",
            "you" if k <= knob else "frame",
            f"go({round(k / (cells - 1) * last)})",
        )
        for k in range(cells)
    ]
    return line(state, track, pace)


def progress_bar(share: float, width: int = 12) -> Line:
    done = round(share * width)
    return line(Span("━" * done, "key"), Span("─" * (width - done), "frame"), dim(f" {share:4.0%}"))
