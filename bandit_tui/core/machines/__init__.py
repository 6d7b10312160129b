"""Slot machines. Each turns random bits into a loss."""
