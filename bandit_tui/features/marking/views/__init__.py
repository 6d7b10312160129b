"""A tournament and a gradebook, for print and for files."""
