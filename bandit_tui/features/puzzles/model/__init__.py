"""The state and the findings of puzzles, with no terminal."""
