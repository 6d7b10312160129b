"""Draws a review as lines and figures."""
