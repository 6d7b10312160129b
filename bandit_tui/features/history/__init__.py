"""Your stored games: listing, verifying and exporting them."""
