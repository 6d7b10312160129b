"""Keys as keyboards really send them."""

# The kitty keyboard protocol gives the keypad's keys names of their own.
_KEYPAD = {"add": "plus", "subtract": "minus", "equal": "equals_sign"}

FASTEST_TAP = 0.1  # seconds; keys repeat every 0.03 to 0.09
_PAUSE_THAT_RELEASES = 0.25  # longer, since a slow connection bunches repeats up


def usual_name(key: str) -> str:
    """The name under which a key is bound. No binding tells a capital letter from a small one."""
    letter = key.removeprefix("shift+")
    if len(letter) == 1:
        return letter.lower()
    return _KEYPAD.get(key, key)


class HeldKeys:
    """Tells a held key from presses. A terminal sends both alike, but a held key repeats faster than a finger taps."""

    def __init__(self) -> None:
        self._key = ""
        self._time = 0.0
        self._is_held = False

    def is_held(self, key: str, time: float) -> bool:
        """Take note of a key that arrived at `time`, in seconds, and tell whether it is being held."""
        longest_gap = _PAUSE_THAT_RELEASES if self._is_held else FASTEST_TAP
        self._is_held = key == self._key and time - self._time < longest_gap
        self._key = key
        self._time = time
        return self._is_held
