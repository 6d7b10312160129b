"""Draws a class as lines and figures."""
