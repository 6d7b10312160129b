"""Draws the lab as lines and figures."""
