"""What each ink looks like. Every colour comes from the theme."""

from textual.content import Content

from bandit_tui.core.text import printable
from bandit_tui.render.lines import Text, line

_STYLES = {
    "you": "$text-primary",
    "rival": "$text-accent",
    "good": "$text-success",
    "bad": "$text-error",
    "warn": "$text-warning",
    "gold": "$text-warning",
    "dim": "$foreground 70%",
    "frame": "$foreground 45%",
    "key": "bold $text-warning",
    "brand": "bold reverse $text-warning",
    "bar": "on $panel",
    "bold": "bold",
    "reverse": "reverse",
}


def style_of(ink: str) -> str:
    """As Textual's markup writes it."""
    return " ".join(_STYLES[role] for role in ink.split())


def content_of(text: Text) -> Content:
    """For Textual's own widgets. People's text in it is never read as markup."""
    return Content.assemble(*((printable(span.text), style_of(span.ink)) for span in line(text)))
