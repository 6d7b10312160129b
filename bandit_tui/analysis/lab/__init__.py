"""How far an average strays: real draws beside the inequalities."""
