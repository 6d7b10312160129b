"""The state and the findings of a class, with no terminal."""
