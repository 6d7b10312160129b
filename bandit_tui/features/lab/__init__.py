"""The lab: how far an average strays, against the bounds that promise it."""
