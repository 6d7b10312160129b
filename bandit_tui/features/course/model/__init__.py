"""The state and the findings of the course, with no terminal."""
