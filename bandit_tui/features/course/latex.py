"""Turns a formula as the screen shows it, such as σ·√(2α·ln t / nᵢ), into LaTeX, which Markdown reads too."""

import re
from collections.abc import Iterator

_COMMANDS = {
    **{"m̂": r"\hat m", "μ̂": r"\hat\mu", "ℓ": r"\ell", "Var": r"\mathrm{Var}", "ln": r"\ln", "exp": r"\exp"},
    **{"σ": r"\sigma", "α": r"\alpha", "λ": r"\lambda", "ε": r"\varepsilon", "δ": r"\delta", "ψ": r"\psi"},
    **{"φ": r"\varphi", "π": r"\pi", "Δ": r"\Delta", "Σ": r"\sum", "∫": r"\int", "∞": r"\infty", "…": r"\dots"},
    **{"≤": r"\le", "≥": r"\ge", "≲": r"\lesssim", "−": "-", "·": r"\cdot", "E": r"\mathbb{E}", "P": r"\mathbb{P}"},
    **{"ᵢ": "_i", "ₜ": "_t", "₁": "_1", "₂": "_2", "²": "^2", "³": "^3", "⁴": "^4", "*": r"^\ast"},
    **{"⌈": r"\lceil", "⌉": r"\rceil", "dx": r"\mathop{}dx"},
}
_BETWEEN_TERMS = r" [-−+=≤≥≲<>] |, "
_FRACTION_BAR = " / "
_TOKEN = re.compile(rf"{_BETWEEN_TERMS}|{_FRACTION_BAR}|{'|'.join(map(re.escape, _COMMANDS))}|.")
_CLOSING = {"(": ")", "[": "]", "⌈": "⌉"}
_TAKES_AN_ARGUMENT = {"√": r"\sqrt", "^": "^"}


def formula_in_latex(formula: str) -> str:
    formula = re.sub(r"(\d)e−(\d+)", r"\1·10^(−\2)", formula)
    formula = re.sub(r"√([\d.]+|\w)", r"√(\1)", formula)
    formula = re.sub(r"·(?![\d−])", "", formula)  # print has a dot only before a number
    latex = _up_to_the_closing_bracket(iter(_TOKEN.findall(formula)))
    return re.sub(r" +(?=[ _^)\]}])|(?<=[({]) ", "", latex).strip()  # Markdown would take " _" for emphasis


def _up_to_the_closing_bracket(tokens: Iterator[str]) -> str:
    """Set the tokens until the bracket that is open is closed, or until they end."""
    latex = ""
    term: list[str] = []  # the pieces since the last +, − or relation. A whole bracket is one piece.
    for token in tokens:
        if token in _CLOSING.values():
            break
        if re.fullmatch(_BETWEEN_TERMS, token):
            latex += _term(term) + "".join(map(_command, token))
            term = []
        elif token not in _CLOSING:
            term.append(_command(token))
        elif term and term[-1] in _TAKES_AN_ARGUMENT:
            term[-1] = f"{_TAKES_AN_ARGUMENT[term[-1]]}{{{_up_to_the_closing_bracket(tokens)}}}"
        else:
            term.append(_in_brackets(token, _up_to_the_closing_bracket(tokens)))
    return latex + _term(term)


def _command(token: str) -> str:
    command = _COMMANDS.get(token, token)
    return f"{command} " if re.search(r"\\[a-z]+$", command, re.IGNORECASE) else command


def _in_brackets(opening: str, inside: str) -> str:
    left, right = (r"\left", r"\right") if r"\frac" in inside else ("", "")
    return f"{left}{_command(opening)}{inside}{right}{_command(_CLOSING[opening])}"


def _term(pieces: list[str]) -> str:
    """Set a product. If it has a / with a space on each side, it becomes a fraction."""
    if _FRACTION_BAR not in pieces:
        return "".join(pieces)
    if pieces[0] == "-":
        return f"-{_term(pieces[1:])}"
    bar = pieces.index(_FRACTION_BAR)
    return rf"\frac{{{_bare(pieces[:bar])}}}{{{_bare(pieces[bar + 1 :])}}}"


def _bare(pieces: list[str]) -> str:
    """Set one side of a fraction, which needs no brackets around it."""
    side = "".join(pieces)
    return side[1:-1] if len(pieces) == 1 and side.startswith("(") else side
