"""The state and the findings of a review, with no terminal."""
