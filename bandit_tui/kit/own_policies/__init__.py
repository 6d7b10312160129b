"""Loads a policy from someone's own file. Nothing else in the package runs a file."""
