"""Prices every move, from what its player had seen."""
