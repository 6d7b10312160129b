"""The live panels that play and replay share, drawn from a view."""
