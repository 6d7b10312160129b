"""Marks students' policies in a tournament."""
