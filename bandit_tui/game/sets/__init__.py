"""Sets of tables with stakes, which are played in order and have one result."""
