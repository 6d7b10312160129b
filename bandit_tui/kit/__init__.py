"""What the features share: text, figures, widgets and options."""
