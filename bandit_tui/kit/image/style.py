"""What styles and strokes look like on white. A stroke and a marker tell curves apart when the colours are lost."""

from typing import Any

from bandit_tui.kit.figure import Look, Stroke

GREY = "#555555"
MARKERS = "os^DvPX<>p*h"

# After Okabe and Ito's colours for the colour-blind. The palest are darker here, to show in grey.
_COLOURS = {
    "you": "#0072b2",
    "rival": "#b8559a",
    "good": "#009e73",
    "bad": "#d55e00",
    "gold": "#a67500",
    "warn": "#a67500",
    "dim": GREY,
    "frame": GREY,
}
_PLAIN_COLOUR = "#111111"
_DASHES: dict[Stroke, tuple[float, ...]] = {"solid": (), "dotted": (1, 1.4), "dashed": (4, 2), "sparse": (6, 2, 1, 2)}

SETTINGS: dict[str, Any] = {
    "font.size": 12,
    "text.parse_math": False,  # a $ in a name is a $
    "axes.titlesize": 14,
    "axes.titlelocation": "left",
    "axes.titlepad": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "legend.handlelength": 3.2,
    "legend.columnspacing": 1.6,
    "savefig.dpi": 200,
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "svg.fonttype": "none",  # text can be searched and edited
    "svg.hashsalt": "bandit-tui",  # the same command writes the same file
}


def colour_of(style: str) -> str:
    for role in style.split():
        if role in _COLOURS:
            return _COLOURS[role]
    return _PLAIN_COLOUR


def line_style(look: Look) -> dict[str, Any]:
    return {"color": colour_of(look.style), "linestyle": (0, _DASHES[look.stroke])}
