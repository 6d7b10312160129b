"""The lecturer's screens."""
