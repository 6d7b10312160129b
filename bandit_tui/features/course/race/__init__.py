"""Greedy against UCB, in many long games at once."""
