"""The three views of the concentration lab."""
