"""The command line: options in, a screen or a report out."""
