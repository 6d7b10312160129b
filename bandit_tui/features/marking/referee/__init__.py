"""Plays a submission in a process of its own, while this one keeps the machines and the score."""
