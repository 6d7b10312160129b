"""Draws figures into image files, with matplotlib."""
