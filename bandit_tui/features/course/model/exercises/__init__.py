"""Exercises with typed answers, generated from a seed. Their sentences are in `words/exercises.toml`."""
