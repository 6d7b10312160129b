"""Lines of styled text, which models write and screens draw, and what a click on a piece of one means.

A style is a role such as `you` or `dim`, never a colour: the theme or the console decides that.
"""

from collections.abc import Iterable
from typing import TypeAlias

import msgspec

from bandit_tui.core.text import printable


class Target(msgspec.Struct, frozen=True):
    """What a click on a piece of text means."""


class PressKey(Target, frozen=True):
    key: str  # as Textual names it


class PullMachine(Target, frozen=True):
    machine: int


class SelectMachine(Target, frozen=True):
    machine: int


class GoToRound(Target, frozen=True):
    t: int


class OpenLesson(Target, frozen=True):
    number: int


class TurnDial(Target, frozen=True):
    dial: int
    steps: int  # 0 only chooses the dial


class Span(msgspec.Struct, frozen=True, gc=False):
    text: str
    style: str = ""  # several may be joined by spaces
    target: Target | None = None  # of a click here

    def with_text(self, text: str) -> "Span":
        return Span(text, self.style, self.target)


Line: TypeAlias = list[Span]


Text: TypeAlias = str | Span | Line


def line(*parts: Text) -> Line:
    spans: Line = []
    for part in parts:
        if isinstance(part, Span):
            spans.append(part)
        elif isinstance(part, list):
            spans += part
        elif part:
            spans.append(Span(part))
    return spans


def joined(parts: Iterable[Text], between: Text) -> Line:
    """Join the parts that are not empty into one line, with `between` between them."""
    spans: Line = []
    for part in parts:
        if spans and part:
            spans += line(between)
        spans += line(part)
    return spans


def dim(text: str) -> Span:
    return Span(text, "dim")


def bold(text: str, style: str = "") -> Span:
    return Span(text, f"{style} bold")


def button(shown_key: str, label: str, key: str | None = None) -> Line:
    """Return a key with its label, which a click presses. Give `key` if Textual's name for it is not `shown_key`."""
    target = PressKey(key or shown_key)
    return [Span(shown_key, "key", target), Span(f" {label}", "", target)]


def clickable(text: Text, target: Target | None) -> Line:
    return [Span(span.text, span.style, target) for span in line(text)]


def styled(text: Text, style: str) -> Line:
    return [Span(span.text, f"{span.style} {style}", span.target) for span in line(text)]


def plain(text: Text) -> str:
    return printable("".join(span.text for span in line(text)))
