"""The Textual app: keys and clicks in, painted lines out."""
