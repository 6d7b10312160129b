"""The rules, the keys and every symbol, for someone who has never heard of bandits."""

from collections.abc import Sequence

from bandit_tui.render.lines import Line, Span, beside, bold, wrap
from bandit_tui.render.notation import Notation

_TERM_WIDTH = 15


def help_page(notation: Notation, keys: Sequence[tuple[str, str]], width: int) -> list[Line]:
    """`keys` are those of the screen that asked."""
    words, width = notation.words, min(width, 110)
    better = "higher" if notation.rewards else "lower"
    story = (
        f"Each slot machine has a hidden average {words.noun}. Every round you pull one machine and get its "
        f"{words.noun}, which is random. Your rival, a program, pulls one too, and where you both pull the same "
        f"machine you both get the same. After the last round the {better} total wins.",
        "You learn about a machine only by pulling it. So you must both explore (try machines that you know "
        "little about) and exploit (stay with the one that looks best). UCB does this by optimism: it judges "
        "each machine by the best average that it could still plausibly have.",
    )
    lines = [[bold("The game", "gold")], *wrap(story[0], width), [], *wrap(story[1], width)]
    for title, ink, entries in (
        ("Keys on this screen", "key", keys),
        ("Symbols", "bold", _symbols(notation)),
    ):
        lines += [[], [bold(title, "gold")]]
        for term, meaning in entries:
            lines += beside([[Span(term, ink)]], _TERM_WIDTH, wrap(meaning, width - _TERM_WIDTH))
    return lines


def _symbols(notation: Notation) -> list[tuple[str, str]]:
    w = notation.words
    win, miss = ("a reward of 1", "0") if notation.rewards else ("a loss of 0", "1")
    return [
        ("t, T, N", "The round, the number of rounds, and the number of machines."),
        ("$ ·", f"Your latest pulls of a machine: $ is {win}, and · is {miss}."),
        ("▁▄▇", f"The same, on machines whose {w.noun} can be any number: the taller, the larger."),
        ("7 7 7", "The last round's pull there was a win or, on such machines, beat your average."),
        (f"{w.count}(t)", "How often a player has pulled the machine in t rounds."),
        (f"{w.mean}(t)  ●", f"The empirical mean: the average {w.noun} that the player got from it."),
        (
            f"{w.index}  ├ ┤",
            f"UCB's index for the coming round: {w.mean} {w.sign} σ√(2α ln t/{w.count}), the best that the machine "
            f"could plausibly be. UCB pulls the {w.best}. An untried machine has {notation.shown(-float('inf'))}.",
        ),
        ("├───●", "The bonus: the benefit of the doubt. It shrinks with pulls, and grows slowly with time."),
        (
            "◂ ▸ ◇",
            "At a bar's end: the index is beyond the scale. ◇ is a random draw, or a guess before any pull.",
        ),
        ("▸ 3", "In the rival's table, its next pull. In yours, what UCB would pull in your place."),
        ("σ, α", "How noisy UCB believes the machines are, and how keenly it explores."),
        (
            "δ, ε",
            "A chance of being wrong that one accepts; ε-greedy's chance of exploring, or a distance in the lab.",
        ),
        (f"{w.true_mean}  ◆", f"A machine's true mean {w.noun}, once revealed. ◉ is ◆ and ● in one place."),
        ("Δ", "The gap: how much worse than the best machine this one is, per pull."),
        (
            "regret",
            "How much worse a player's total is than the best machine's average. Luck can make it negative.",
        ),
        (
            "pseudo-regret",
            f"Σ Δ·{w.count}: what a player's choices cost, with luck removed. It measures skill.",
        ),
        ("luck", "Pseudo-regret − regret. Positive is lucky."),
        (
            "seed",
            "The number that decides the machines and all their luck. The same seed deals the same game.",
        ),
        ("show", "blind: only your own pulls. open: the rival's too. all: also the true means."),
        ("?! ? ??", "In a review: an inaccuracy, a mistake and a blunder."),
    ]
