"""The price of a move: how much more one should expect to lose for having made it, given only what one had seen."""
