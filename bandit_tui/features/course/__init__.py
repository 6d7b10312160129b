"""The course, with its lessons, proofs and exercises."""
