"""Policies: pure functions from what was observed to an index per machine."""
