"""The state and the findings of rated games, with no terminal."""
