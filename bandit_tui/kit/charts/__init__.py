"""Draws figures and other charts in the terminal."""
