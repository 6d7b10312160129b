"""Writes a sheet of exercises, its solutions or the summary as Markdown or as LaTeX."""

import re
from collections.abc import Sequence

import msgspec

from bandit_tui.features.course.latex import formula_in_latex
from bandit_tui.features.course.model.sheet import CONVENTIONS, Sheet
from bandit_tui.features.course.model.summary import read_summary, without_marks

_LATEX_START = r"""\documentclass[11pt]{article}
\usepackage[margin=2.5cm]{geometry}
\usepackage{amssymb}
\everymath{\displaystyle}
\relpenalty=10000 \binoppenalty=10000 \lineskip=4pt
\begin{document}
\raggedright"""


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
