"""The proof's dials in a 120×40 pseudo-terminal, beside a key in an empty Textual app. Medians."""

from statistics import median

from benchmarks.common import report, scratch_home
from benchmarks.screen import repaint, started
from benchmarks.terminal import Terminal

TURNS = 10
LARGEST = ("--rounds", "100000", "--arms", "50")
# name: (the options, the view, what it says at α = 2.5, and at α = 3)
CASES = {
    "threshold": ((), "2", "553", "664"),
    "union bound": ((), "3", "1.03", "0.317"),
    "regret bound": ((), "4", "279", "333"),
    "threshold, 100,000 rounds, runs under way": (("--rounds", "100000"), "2", "922", "1,106"),
    "union bound, 50 machines, 100,000 rounds, runs under way": (LARGEST, "3", "0.273", "0.0196"),
}


def turn(terminal: Terminal, key: str, answer: str) -> float:
    """Return the seconds from the key until the formula's new value is written."""
    seconds = terminal.time_until(answer, key)
    terminal.settle(0.4)
    return seconds


def dials() -> None:
    with started() as terminal:
        empty = median(repaint(terminal, "1") for _ in range(2 * TURNS))
    for name, (options, view, before, after) in CASES.items():
        with started("proof", *options) as terminal:
            terminal.send(view)
            terminal.settle(0.4)
            times = [turn(terminal, *press) for _ in range(TURNS) for press in (("k", after), ("j", before))]
        report(f"{name} / empty app", median(times), empty)
    with started("proof") as terminal:
        terminal.send("4")
        terminal.settle(0.4)
        times = [turn(terminal, key, "Measured") for key in "kj" * TURNS]
    report("200 runs of 1,000 rounds follow / empty app", median(times), empty)


if __name__ == "__main__":
    with scratch_home():
        dials()
