"""The help screen: the rules, the keys and the glossary."""
