"""Pure functions from data to lines of styled text, for screens and reports alike."""
