"""A file for each built-in policy. The catalog finds whatever is defined here."""
