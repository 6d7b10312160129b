"""The rules of the game in words, for every screen and page that states them."""

from bandit_tui.kit.notation import Notation

A_STAKE = "A stake is a number of pulls, all on one machine."


def the_aim(notation: Notation) -> str:
    return f"{'Earn as much' if notation.rewards else 'Pay as little'} as you can."


def a_pull(notation: Notation, with_marks: bool = True) -> str:
    """Say what a pull gives. The marks are those that a machine shows in the terminal."""
    if not notation.is_bernoulli:
        return f"Each pull gives a random {notation.words.noun}, around that machine's own hidden average."
    good, bad = ("either pays 1", "pays nothing") if notation.rewards else ("is either free", "costs 1")
    either = f"{good} ($) or {bad} (·)" if with_marks else f"{good} or {bad}"
    return f"A pull {either}. Each machine has hidden odds."
