"""The screen that ends a game."""
