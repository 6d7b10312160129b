"""The built-in policies. The catalog finds every one that a file in this folder defines."""
