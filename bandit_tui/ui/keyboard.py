"""Keys as keyboards really send them."""

# The kitty keyboard protocol gives the keypad's keys names of their own.
_KEYPAD = {"add": "plus", "subtract": "minus", "equal": "equals_sign"}


def usual_name(key: str) -> str:
    """The name under which a key is bound. No binding tells a capital letter from a small one."""
    letter = key.removeprefix("shift+")
    if len(letter) == 1:
        return letter.lower()
    return _KEYPAD.get(key, key)
