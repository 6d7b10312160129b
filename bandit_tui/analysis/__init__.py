"""Many games at once, and judgements of one: simulations, reviews, standings and tails."""
