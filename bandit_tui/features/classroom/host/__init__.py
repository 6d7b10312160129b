"""Serves a class's games to browsers."""
