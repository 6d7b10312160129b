"""The state and the findings of the proof, with no terminal."""
