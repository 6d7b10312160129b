"""Puzzles: one position, one choice."""
