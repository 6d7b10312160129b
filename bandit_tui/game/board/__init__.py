"""Draws the board from a view of the game."""
