"""The entry point, home, routing and the Python API: the only part that knows every feature."""
