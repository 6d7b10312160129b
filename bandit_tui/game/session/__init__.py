"""A game in progress, with no screen: its rounds, what may be shown, and its saving."""
