"""The state and the findings of a simulation, with no terminal."""
