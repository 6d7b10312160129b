"""The course, with its lessons, proofs and exercises, and the race of greedy against UCB."""
