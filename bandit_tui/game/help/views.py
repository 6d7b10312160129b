"""Lays out the help page, and any list of terms."""

from bandit_tui.game.help.words import Glossary, glossary, rules
from bandit_tui.kit.layout import beside, wrap
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.text import Line, Span, bold

_TERM_WIDTH = 21
_WIDEST = 110


def help_page(notation: Notation, keys: Glossary, hints: bool, width: int) -> list[Line]:
    """Draw the rules, the keys of the screen that asked, and the glossary."""
    width = min(width, _WIDEST)
    lines = [[bold("The game", "gold")]]
    for paragraph in rules(notation, hints):
        lines += [*wrap(paragraph, width), []]
    lines += [[bold("Keys on this screen", "gold")], *glossary_lines(keys, width, "key")]
    for heading, terms in glossary(notation, hints).items():
        lines += [[], [bold(f"Glossary: {heading.lower()}", "gold")], *glossary_lines(terms, width)]
    return lines


def glossary_lines(terms: Glossary, width: int, style: str = "bold") -> list[Line]:
    lines = []
    for term, meaning in terms:
        lines += beside([[Span(term, style)]], _TERM_WIDTH, wrap(meaning, width - _TERM_WIDTH))
    return lines
