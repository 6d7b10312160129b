"""What a simulation is asked to do: its sweeps, and the simulations that they lead to."""
