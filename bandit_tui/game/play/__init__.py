"""Choosing a game and playing it: the screens and the commands."""
