"""Draws the course as lines and figures."""
