"""Draws the proof as lines and figures."""
