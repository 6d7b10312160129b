"""What is on disk: sessions, their folder, and scenarios."""
