"""Keeps students' code from the rest of the computer, by the system's own means."""
