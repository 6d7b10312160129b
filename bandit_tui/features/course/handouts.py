"""Writes a sheet of exercises, its solutions or the summary as Markdown or LaTeX, with their formulas set."""

import re
from collections.abc import Iterator, Sequence

import msgspec

from bandit_tui.features.course.model.sheet import CONVENTIONS, Sheet
from bandit_tui.features.course.model.summary import read_summary, without_marks

_LATEX_START = r"""\documentclass[11pt]{article}
\usepackage[margin=2.5cm]{geometry}
\usepackage{amssymb}
\everymath{\displaystyle}
\relpenalty=10000 \binoppenalty=10000 \lineskip=4pt
\begin{document}
\raggedright"""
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


class HandoutSection(msgspec.Struct, frozen=True):
    """A heading and a list. Mathematics in its sentences stands between two $."""

    heading: str
    items: list[tuple[str, str]]  # each with a name or, in a numbered list, without
    introduction: str = ""


def questions_section(sheet: Sheet) -> HandoutSection:
    return HandoutSection("Exercises on bandits", [("", each.question) for each in sheet.items], CONVENTIONS)


def solutions_section(sheet: Sheet) -> HandoutSection:
    solutions = [("", " ".join(each.solution)) for each in sheet.items]
    return HandoutSection("Solutions", solutions, f"This sheet has the seed {sheet.seed}.")


def summary_sections() -> list[HandoutSection]:
    sections = []
    for heading, results in read_summary().items():
        items = [(f"{result.name} (lesson {result.lessons[0]})", result.statement) for result in results.values()]
        sections.append(HandoutSection(heading, items))
    return sections


def as_text(sections: Sequence[HandoutSection]) -> str:
    """Write Markdown whose mathematics is as on the screen, so that it can be read in a terminal."""
    return re.sub(r"(?<!\*)[_*](?!\*)", r"\\\g<0>", without_marks(_outline(sections)))


def as_markdown(sections: Sequence[HandoutSection]) -> str:
    return _with_formulas_set(_outline(sections))


def _outline(sections: Sequence[HandoutSection]) -> str:
    blocks = []
    for section in sections:
        blocks += [f"# {section.heading}", section.introduction]
        for number, (name, text) in enumerate(section.items, 1):
            blocks.append(f"- **{name}.** {text}" if name else f"{number}. {text}")
    return "\n\n".join(block for block in blocks if block) + "\n"


def as_latex(sections: Sequence[HandoutSection]) -> str:
    lines = [_LATEX_START]
    for section in sections:
        is_numbered = not section.items[0][0]
        environment = "enumerate" if is_numbered else "description"
        if is_numbered:  # so that solutions never share a page with their questions
            lines.append(r"\clearpage")
        lines += [rf"\section*{{{section.heading}}}", section.introduction, rf"\begin{{{environment}}}"]
        lines += [rf"\item {text}" if is_numbered else rf"\item[{name}.] {text}" for name, text in section.items]
        lines.append(rf"\end{{{environment}}}")
    return _with_formulas_set("\n".join([*lines, r"\end{document}", ""]))


def _with_formulas_set(text: str) -> str:
    return re.sub(r"\$(.*?)\$", lambda found: f"${formula_in_latex(found[1])}$", text)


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
