"""The mathematics of the game, and the runner of many games. Nothing here draws a screen."""
