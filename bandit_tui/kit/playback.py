"""The speed of the autopilot and of a replay."""

import time

SPEEDS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000, 2_000, 5_000)  # rounds a second
TICK = 1 / 30

_LEISURELY = 5
_SECONDS_FOR_A_GAME = 20
_LONGEST_STALL = 0.25


class Playback:
    def __init__(self, rounds: int) -> None:
        wanted = max(rounds / _SECONDS_FOR_A_GAME, _LEISURELY)
        self.speed = next((speed for speed in SPEEDS if speed >= wanted), SPEEDS[-1])
        self.running = False
        self._rounds_owed = 0.0
        self._last_asked = 0.0

    @property
    def leisurely(self) -> bool:
        """Whether there is time for the reels to spin."""
        return not self.running or self.speed <= _LEISURELY

    def start(self) -> None:
        self.running = True
        self._rounds_owed = 1.0
        self._last_asked = time.monotonic()

    def stop(self) -> None:
        self.running = False

    def change_speed(self, steps: int) -> None:
        position = SPEEDS.index(self.speed) + steps
        self.speed = SPEEDS[min(max(position, 0), len(SPEEDS) - 1)]

    def rounds_due(self) -> int:
        """Return how many rounds have fallen due since the last call. A long stall is not made up for."""
        now = time.monotonic()
        self._rounds_owed += min(now - self._last_asked, _LONGEST_STALL) * self.speed
        self._last_asked = now
        due = int(self._rounds_owed)
        self._rounds_owed -= due
        return due
