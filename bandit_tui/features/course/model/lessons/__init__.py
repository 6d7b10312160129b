"""The lessons. Each is a function that yields its steps, with its sentences in `words/`."""
