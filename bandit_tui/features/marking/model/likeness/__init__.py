"""Tells whether someone's play is that of a built-in policy, and if it is not, where and why it differs."""
