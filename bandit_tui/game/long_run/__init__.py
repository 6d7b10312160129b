"""What settling on one machine risks, if the game goes on for far longer."""
