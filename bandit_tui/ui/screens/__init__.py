"""One module for each screen. Only the app routes between them."""
