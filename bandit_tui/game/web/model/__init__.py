"""Turns a game and its verdict into scenes."""
