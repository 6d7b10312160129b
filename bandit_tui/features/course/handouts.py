"""Writes a sheet of exercises, or the summary, as Markdown or as LaTeX."""

import re
from collections.abc import Sequence
from itertools import accumulate

import msgspec

from bandit_tui.features.course.model.exercises.exercise import Exercise
from bandit_tui.features.course.model.summary import read_summary
from bandit_tui.features.course.model.tasks import without_marks

_LATEX_SYMBOLS = {
    "m̂": r"\hat{m}",
    **{"σ": r"\sigma ", "α": r"\alpha ", "λ": r"\lambda ", "ε": r"\varepsilon ", "δ": r"\delta ", "ψ": r"\psi "},
    **{"Δ": r"\Delta ", "Σ": r"\sum", "ℓ": r"\ell ", "≤": r"\le ", "≥": r"\ge ", "−": "-", "·": r"\cdot "},
    **{"²": "^2", "⌈": r"\lceil ", "⌉": r"\rceil ", "…": r"\dots ", "Var": r"\mathrm{Var}"},
}
_LATEX_START = r"""\documentclass[11pt]{article}
\usepackage[margin=2.5cm]{geometry}
\setlength{\emergencystretch}{3em}
\begin{document}"""
_CONVENTIONS = (
    "Lower losses are better, unless a question counts rewards, and $ln$ is the natural logarithm. In round $t$, "
    "UCB gives a machine with $n$ pulls the bonus $σ·√(2α·ln(t)/n)$."
)


class HandoutSection(msgspec.Struct, frozen=True):
    """A heading and a list. Mathematics in its sentences stands between two $."""

    heading: str
    items: list[tuple[str, str]]  # each with a name or, in a numbered list, without
    introduction: str = ""
    is_on_a_new_page: bool = False


def sheet_sections(exercises: Sequence[Exercise], seed: int) -> list[HandoutSection]:
    return [
        HandoutSection("Exercises on bandits", [("", each.question) for each in exercises], _CONVENTIONS),
        HandoutSection(
            "Solutions",
            [("", " ".join(each.solution)) for each in exercises],
            f"This sheet has the seed {seed}.",
            is_on_a_new_page=True,
        ),
    ]


def summary_sections() -> list[HandoutSection]:
    return [
        HandoutSection(heading, [(f"{entry.name} (lesson {entry.lesson})", entry.statement) for entry in entries])
        for heading, entries in read_summary().items()
    ]


def as_markdown(sections: Sequence[HandoutSection]) -> str:
    """Write mathematics as plain text, which every viewer shows."""
    blocks = []
    for section in sections:
        blocks += [f"# {section.heading}", section.introduction]
        for number, (name, text) in enumerate(section.items, 1):
            blocks.append(f"- **{name}.** {text}" if name else f"{number}. {text}")
    return "\n\n".join(without_marks(block).replace("_", r"\_") for block in blocks if block) + "\n"


def as_latex(sections: Sequence[HandoutSection]) -> str:
    lines = [_LATEX_START]
    for section in sections:
        environment = "description" if section.items[0][0] else "enumerate"
        lines += [r"\newpage"] if section.is_on_a_new_page else []
        lines += [rf"\section*{{{section.heading}}}", _in_latex(section.introduction), rf"\begin{{{environment}}}"]
        lines += [
            rf"\item[{name}.] {_in_latex(text)}" if name else rf"\item {_in_latex(text)}"
            for name, text in section.items
        ]
        lines.append(rf"\end{{{environment}}}")
    return "\n".join([*lines, r"\end{document}", ""])


def _in_latex(sentence: str) -> str:
    return re.sub(r"\$(.*?)\$", lambda found: f"${_formula_in_latex(found[1])}$", sentence)


def _formula_in_latex(formula: str) -> str:
    for opening, command in (("√(", r"\sqrt{"), ("^(", "^{")):
        while opening in formula:
            before, _, rest = formula.partition(opening)
            end = _closing_bracket(rest)
            formula = f"{before}{command}{rest[:end]}}}{rest[end + 1 :]}"
    formula = re.sub(r"(\d)e−(\d+)", r"\1·10^{−\2}", formula)
    formula = re.sub(r"\b(ln|exp)\b", r"\\\1", formula)
    for symbol, command in _LATEX_SYMBOLS.items():
        formula = formula.replace(symbol, command)
    return formula


def _closing_bracket(text: str) -> int:
    """Return the place of the bracket that closes one that was opened before this text."""
    depths = accumulate({"(": 1, ")": -1}.get(character, 0) for character in text)
    return list(depths).index(-1)
