"""A class and its session files."""
