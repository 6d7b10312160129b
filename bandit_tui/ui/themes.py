"""The game's own two themes. Textual's work too."""

import os

from textual.theme import BUILTIN_THEMES, Theme


def _theme(name: str, dark: bool, ground: tuple[str, str, str, str], inks: tuple[str, str, str, str, str]) -> Theme:
    background, surface, panel, foreground = ground
    roles = dict(zip(("primary", "accent", "warning", "success", "error"), inks, strict=True))
    return Theme(
        name=name,
        dark=dark,
        background=background,
        surface=surface,
        panel=panel,
        foreground=foreground,
        primary=roles["primary"],
        accent=roles["accent"],
        warning=roles["warning"],
        success=roles["success"],
        error=roles["error"],
        variables={f"text-{role}": colour for role, colour in roles.items()},
    )


NIGHT = _theme(
    "bandit-night", True, ("#14111f", "#1e1a2e", "#2a2440", "#ece7f5"),
    ("#4fd2ff", "#ff8ad8", "#ffcf4a", "#6fe38b", "#ff6b6b"),
)  # fmt: skip
DAY = _theme(
    "bandit-day", False, ("#fcf9f2", "#f4efe3", "#e9e2d0", "#201b2c"),
    ("#0060a8", "#a81a7c", "#835600", "#14702f", "#bf1f1f"),
)  # fmt: skip
THEMES = {NIGHT.name: NIGHT, DAY.name: DAY, **BUILTIN_THEMES}


def first_theme() -> str:
    wanted = os.environ.get("TEXTUAL_THEME", "")
    return wanted if wanted in THEMES else NIGHT.name
