"""The state and the findings of the lab, with no terminal."""
