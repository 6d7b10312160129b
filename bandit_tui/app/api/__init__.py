"""The Python API, which does for a script or a notebook what the commands do."""
