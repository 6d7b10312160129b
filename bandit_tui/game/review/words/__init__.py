"""The sentences of a review."""
