"""One game: its session, its board, the engine that prices it, its result and its review."""
