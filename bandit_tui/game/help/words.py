"""The rules, and the glossary of every term and symbol on screen."""

from collections.abc import Sequence
from typing import TypeAlias

from bandit_tui.kit.notation import Notation

Glossary: TypeAlias = Sequence[tuple[str, str]]

_JUDGING = (
    (
        "price",
        "How much worse a total you should expect for having made a move and not the best one, on what you knew.",
    ),
    ("prior", "What the judge believes before any pull: that a machine's odds are equally likely to be anything."),
    ("belief, doubt", "The chance of a free pull after a record, and how far the true odds typically lie from it."),
    ("flagged ! ? ×", "A move whose price was high: an inaccuracy, a mistake or a blunder. ■ is a good move."),
    ("pooled", "Both players' pulls together, on which an open game is judged. A pull that both made counts once."),
    ("saves later", "What a move's result is expected to save in the later ones, beyond the move that teaches least."),
    ("settler", "A player who explores for a while, and then stays for good on the machine with the best average."),
    ("stake", "The number of times that one move pulls its machine."),
    ("table, set", "One game with stakes, and several games that are played in a row for one result."),
    ("opening", "The pulls that are on record before the first round. Both players know them, and they cost nothing."),
    ("leader", "The machine that looks best. A short record counts for less: 2 free of 2 is taken for 75%, not 100%."),
    ("probably 41–76%", "The band that holds a machine's true odds with a chance of 90%, given its record."),
    ("score", "A game's one grade: 100 if every move was a best one, and less by their prices. A set has the mean."),
    ("rating", "The mean score of your last ten rated games."),
    ("standard error ±", "How far a mean of several games is likely to be from its true value."),
)
_THEORY = (
    ("greedy", "The policy that always pulls the machine with the best average."),
    ("deviation", "How far a loss, or an average, lies from its true mean."),
    (
        "σ-sub-Gaussian",
        "Said of a loss X with the mean m if the moment-generating function E[exp(λ(X − m))] is at most "
        "exp(λ²σ²/2) for every λ. The least such σ² is its variance proxy.",
    ),
    ("tail bound", "A limit on the chance that an average deviates by ε or more."),
    ("confidence level δ", "The chance of being wrong that a confidence interval allows, on each side."),
    ("union bound", "The chance that any of several events happens is at most the sum of their chances."),
    ("regret bound", "A proven limit on R_T, a policy's mean regret over many games of T rounds."),
    ("threshold u", "The number of pulls that shrinks a worse machine's bonus to half its gap."),
    (
        "late pull",
        "A pull of a worse machine past its threshold. It happens only if an average is too bad or too good.",
    ),
    ("too bad", "The best machine's average is worse than its true mean by its whole bonus or more."),
    ("too good", "A worse machine's average is better than its true mean by more than its whole bonus."),
)


def rules(notation: Notation, hints: bool) -> list[str]:
    """Explain the game in two paragraphs. Without `hints`, UCB's own rule is left out."""
    noun = notation.words.noun
    game = (
        f"Each slot machine has a hidden average {noun}. In every round you pull one machine and get its {noun}, which "
        "is random. Your rival, a program, pulls one too. If you both pull the same machine, you both get the same "
        f"{noun}. After the last round, the {'higher' if notation.rewards else 'lower'} total wins."
    )
    dilemma = (
        "You learn about a machine only by pulling it. So you must both explore (try machines that you know little "
        "about) and exploit (stay with the one that looks best)."
    )
    if hints:
        dilemma += (
            " UCB, short for Upper Confidence Bound, does this by optimism: it judges each machine by its index, "
            "the best mean that the machine could still plausibly have."
        )
    return [game, dilemma]


def glossary(notation: Notation, hints: bool = True) -> dict[str, Glossary]:
    """Return the terms under their headings. Without `hints`, those that explain UCB's rule are left out."""
    sections = {"The board": board_glossary(notation, hints), "Judging a game": _JUDGING}
    if hints:
        sections["The theory"] = _THEORY
    return sections


def board_glossary(notation: Notation, hints: bool) -> Glossary:
    """Return the terms of the board, the most needed first."""
    words = notation.words
    good, bad = ("paid 1", "paid nothing") if notation.rewards else ("was free", "cost 1")
    return [
        (
            "pin",
            "What a player knows of a machine. Yours stands on the left of its column, and the rival's on the right.",
        ),
        (f"average {words.mean}", f"The average {words.noun} that a player's pulls of a machine gave: a pin's head."),
        *(_terms_of_ucb(notation) if hints else ()),
        ("regret", "How far a total falls short of what the best machine gives on average. It includes luck."),
        (f"pulls {words.count}", "How often a player has pulled a machine."),
        ("$ ·", f"Your latest pulls of a machine: $ {good}, and · {bad}."),
        ("▁▄▇", f"Your latest pulls of a machine whose {words.noun} can be any number: the taller, the larger."),
        ("7 7 7", "On such a machine, the last pull was better than your average."),
        (
            f"true mean {words.true_mean}",
            f"A machine's hidden average {words.noun}. Revealed, it is a line across its column.",
        ),
        ("gap Δ", "How much worse a machine's true mean is than the best machine's."),
        ("pseudo-regret", "The gaps of all the machines that a player pulled, added up: regret without the luck."),
        ("explore", "To pull an untried machine, or one that is less known than another that looks better."),
        ("exploit", "To pull the machine that looks best."),
        ("policy", "A rule for choosing pulls. Your rival is one, and an autopilot is one that plays for you."),
        ("seed", "The number that decides the machines and every pull's result. The same seed deals the same game."),
        ("blind", "A game in which you see only your own pulls. In an open game you also see the rival's."),
    ]


def _terms_of_ucb(notation: Notation) -> Glossary:
    words = notation.words
    arrow, plus = ("▲", "plus") if notation.rewards else ("▼", "minus")
    return [
        (
            f"index {words.index}",
            f"A machine's best case: its average {plus} its bonus, and a pin's tip. It is only a hope, so it "
            f"can be better than any real {words.noun}. {arrow} means that it lies beyond the scale.",
        ),
        (
            "bonus",
            f"The allowance for doubt, σ·√(2α·ln t/{words.count}) in round t, and a pin's length. σ is how noisy UCB "
            "believes the machines are, and α its exploration parameter: more makes it explore more. An untried "
            "machine's bonus is infinite.",
        ),
        ("next", f"The machine that the rival pulls next. For UCB it has the {words.best} index, on the dotted line."),
        ("UCB to you", "UCB's advice: what it would pull in your place. It is shown with the coach."),
    ]
