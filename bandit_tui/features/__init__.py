"""One folder for each feature, with its model, words, views, screens and command."""
