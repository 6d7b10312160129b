"""Sets of tables, and the dealer of the daily ones."""
