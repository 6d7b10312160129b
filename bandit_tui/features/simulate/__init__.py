"""Many games of many policies: the `simulate` command and the Python API."""
