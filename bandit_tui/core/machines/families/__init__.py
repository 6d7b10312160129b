"""A file for each family of machines. The catalog finds whatever is defined here."""
