"""What all screens share, built on Textual."""
