"""A simulation, for print and for a spreadsheet."""

from bandit_tui.render.simulation.report import simulation_text
from bandit_tui.render.simulation.spreadsheet import simulation_rows

__all__ = ["simulation_rows", "simulation_text"]
