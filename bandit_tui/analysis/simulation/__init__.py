"""Policies on many games at once."""
