"""The mathematics of the game. No files and no screen."""
