"""The daily game, other rated games, and the rating."""
