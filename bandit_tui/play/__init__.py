"""A game in progress: its rounds, its file, its autopilot, and what the player has been shown."""
