"""The review: its summary, its timeline and its comments on each move."""
