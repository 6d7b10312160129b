"""One game, judged."""
