"""The proof of UCB's guarantee, as things to count in real runs."""
