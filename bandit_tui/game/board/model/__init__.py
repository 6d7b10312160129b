"""What a board shows, whether a terminal or a web page draws it."""
