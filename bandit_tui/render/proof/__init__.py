"""The proof of UCB's guarantee, as pictures and words."""
