"""Writes docs/glossary.md from the glossary that the help screen shows."""

from pathlib import Path

from bandit_tui.game.help.words import glossary
from bandit_tui.kit.notation import Notation

PAGE = Path(__file__).parent.parent / "docs" / "glossary.md"


def main() -> None:
    lines = ["# Glossary", "", "These are the terms on screen, as `?` lists them in a game of losses."]
    for heading, terms in glossary(Notation()).items():
        lines += ["", f"## {heading}", "", "| Term | Meaning |", "|---|---|"]
        lines += [f"| `{term}` | {meaning} |" for term, meaning in terms]
    PAGE.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
