"""The course. A lesson is a generator of steps, with its words in a file of its own. It knows no Textual."""
