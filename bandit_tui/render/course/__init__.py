"""The pictures of the course's lessons."""
