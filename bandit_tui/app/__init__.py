"""The entry point, home and routing: the only part that knows every feature."""
