"""The views of the concentration lab."""
