"""Sets of several games, and the dealer of the high-stakes ones."""
