"""The course of ten lessons, and the race of greedy against UCB."""
