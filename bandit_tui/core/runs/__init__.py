"""Plays many games of a policy, side by side and in several processes."""
