"""Each module has one function, `steps(text, seed)`. Every figure in a sentence is computed here."""
