"""A class's results, for print and for a spreadsheet."""

from bandit_tui.render.standings.report import standings_text
from bandit_tui.render.standings.spreadsheet import standings_rows

__all__ = ["standings_rows", "standings_text"]
