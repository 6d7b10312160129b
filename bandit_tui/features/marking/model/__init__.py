"""What marking finds out: who handed in what, how it played, and the points for that."""
