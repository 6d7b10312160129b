"""The rules, the keys and every symbol, for someone who has never heard of bandits."""

from collections.abc import Sequence
from typing import TypeAlias

from bandit_tui.kit.layout import beside, wrap
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.text import Line, Span, bold

Glossary: TypeAlias = Sequence[tuple[str, str]]

_TERM_WIDTH = 19
_WIDEST = 110
_THE_PROOF = (
    ("threshold u", "The pulls that shrink a bad machine's bar to half its gap. It is passed after round t*."),
    ("late pull", "A pull of a bad machine past its threshold. It needs one of the next two."),
    ("too bad", "The best machine's average is worse than its true mean, by a whole bar or more."),
    ("too good", "A bad machine's average is better than its true mean, by a whole bar or more."),
)


def help_page(notation: Notation, keys: Glossary, hints: bool, width: int) -> list[Line]:
    """`keys` are those of the screen that asked. Without `hints`, it does not give UCB's rule away."""
    width = min(width, _WIDEST)
    lines = [[bold("The game", "gold")]]
    for paragraph in _story(notation, hints):
        lines += [*wrap(paragraph, width), []]
    lines += [[bold("Keys on this screen", "gold")], *glossary_lines(keys, width, "key"), []]
    lines += [[bold("The board", "gold")], *glossary_lines(board_glossary(notation, hints), width), []]
    lines += [[bold("After the game", "gold")], *glossary_lines(_after_the_game(notation), width)]
    if hints:
        lines += [[], [bold("The proof", "gold")], *glossary_lines(_THE_PROOF, width)]
    return lines


def glossary_lines(glossary: Glossary, width: int, style: str = "bold") -> list[Line]:
    lines = []
    for term, meaning in glossary:
        lines += beside([[Span(term, style)]], _TERM_WIDTH, wrap(meaning, width - _TERM_WIDTH))
    return lines


def _story(notation: Notation, hints: bool) -> list[str]:
    noun = notation.words.noun
    rules = (
        f"Each slot machine has a hidden average {noun}. Every round you pull one machine and get its {noun}, which is "
        "random. Your rival, a program, pulls one too, and where you both pull the same machine you both get the "
        f"same. After the last round the {'higher' if notation.rewards else 'lower'} total wins."
    )
    dilemma = (
        "You learn about a machine only by pulling it. So you must both explore (try machines that you know little "
        "about) and exploit (stay with the one that looks best)."
    )
    if hints:
        dilemma += (
            " UCB, short for Upper Confidence Bound, does this by optimism: it judges each machine by the best "
            "average that it could still plausibly have."
        )
    return [rules, dilemma]


def board_glossary(notation: Notation, hints: bool) -> Glossary:
    """What matters most comes first."""
    words = notation.words
    entries = [(f"average {words.mean} ●", f"The average {words.noun} that a player's pulls of a machine gave.")]
    if hints:
        beyond = "above any" if notation.rewards else "below 0, or any"
        entries += [
            (
                f"best case {words.index} {'┤' if notation.rewards else '├'}",
                f"The average with the benefit of the doubt. It can lie {beyond} possible {words.noun}, since it is a "
                "hope and not a forecast.",
            ),
            ("the bar ───", "The benefit of the doubt. It shrinks with pulls, and grows slowly with time."),
            ("▸", f"UCB pulls the {words.best} best case. In your table, this is what it would pull for you."),
        ]
    entries.append(("regret", "How far a total falls short of what the best machine gives on average."))
    return [*entries, *_more_of_the_board(notation, hints)]


def _more_of_the_board(notation: Notation, hints: bool) -> Glossary:
    words = notation.words
    good, bad = ("paid 1", "paid nothing") if notation.rewards else ("was free", "cost 1")
    entries = [
        (f"pulls {words.count}", "How often a player has pulled a machine."),
        ("$ ·", f"Your latest pulls of a machine: $ {good}, and · {bad}."),
        ("▁▄▇", f"The same, on machines whose {words.noun} can be any number: the taller, the larger."),
        ("7 7 7", f"The last round's pull there {good} or, on such machines, beat your average."),
        (f"true mean {words.true_mean} ◆", "Shown once it is revealed. ◉ is ◆ and ● in one place."),
        ("gap Δ", "How much worse than the best machine this one is, per pull."),
        ("seed", "The number that decides the machines and every pull's result. The same seed deals the same game."),
        ("blind", "You see only your own pulls. In an open game you also see the rival's."),
    ]
    if hints:
        entries += [
            (
                "UCB's formula",
                f"{words.index} = {words.mean} {words.sign} σ√(2α ln t/{words.count}) in round t, where σ is how noisy "
                f"UCB believes the machines are, and α how cautious it is. An untried machine could be "
                f"anything, which counts as {notation.shown(-float('inf'))}.",
            ),
            ("◂ ▸ ◇", "At a bar's end, the best case lies beyond the scale. ◇ is a guess of another kind."),
        ]
    return entries


def _after_the_game(notation: Notation) -> Glossary:
    return [
        ("price", "What a move gave away over the rest of the game, on what you knew when you made it."),
        ("accuracy", "100 if no move gave anything away, and near 0 for random play. It judges one game's moves."),
        ("rating", "The mean accuracy of your last ten rated games."),
        ("choices", "The part of the margin that prices explain: the rival's total price minus yours."),
        ("luck", "The rest of the margin."),
        ("cost in hindsight", f"Pseudo-regret, Σ Δ × {notation.words.count}: the gaps of all the machines pulled."),
        ("! ? ×", "A flagged move: an inaccuracy, a mistake or a blunder."),
    ]
