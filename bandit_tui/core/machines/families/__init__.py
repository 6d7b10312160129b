"""The families of machines. The catalog finds every one that a file in this folder defines."""
