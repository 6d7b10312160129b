"""The state and the findings of a tournament, with no terminal."""
