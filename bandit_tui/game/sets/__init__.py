<<<<<<< HEAD
"""Sets of several games, and the dealer of the high-stakes ones."""
=======
"""Sets of tables with stakes, which are played in order and have one result."""
>>>>>>> dealer
