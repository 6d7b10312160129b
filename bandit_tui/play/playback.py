"""The speed of the autopilot and of a replay."""

import time

SPEEDS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000, 2_000, 5_000)  # rounds a second
TICK = 1 / 30


class Pace:
    def __init__(self, rounds: int) -> None:
        """Starts at a speed that plays the game in about twenty seconds."""
        self.speed = next((speed for speed in SPEEDS[2:] if speed >= rounds / 20), SPEEDS[-1])
        self.running = False
        self._owed, self._last = 0.0, 0.0

    @property
    def leisurely(self) -> bool:
        """Whether there is time for the reels to spin."""
        return not self.running or self.speed <= 5

    def start(self) -> None:
        self.running, self._owed, self._last = True, 1.0, time.monotonic()

    def change(self, steps: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + steps, 0), len(SPEEDS) - 1)]

    def due(self) -> int:
        """The rounds that have come due since the last call. A stall is not made up for."""
        now = time.monotonic()
        rounds, self._owed = divmod(self._owed + min(now - self._last, 0.25) * self.speed, 1)
        self._last = now
        return int(rounds)
