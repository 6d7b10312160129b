"""Draws a simulation as lines and figures."""
