"""Looking back at a game: its verdict, its moves and their prices."""
