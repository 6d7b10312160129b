"""Home: everything that there is to do, and where you stand in it."""
