"""What all commands share: options, output, and opening the app."""
