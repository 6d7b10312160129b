"""UCB's guarantee, and its proof on real runs."""
