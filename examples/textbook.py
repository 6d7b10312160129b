"""Two policies from chapter 2 of Sutton and Barto's Reinforcement Learning. Both are written in rewards."""

import math
import random


class Step:
    """Plays ε-greedy on estimates that start at `q0`, and move a constant `step` of the way to each reward."""

    def __init__(self, arms: int, epsilon: float = 0.0, q0: float = 0.0, step: float = 0.1) -> None:
        self.estimates = [q0] * arms
        self.epsilon = epsilon
        self.step = step

    def select(self) -> int:
        if random.random() < self.epsilon:
            return random.randrange(len(self.estimates))
        best = max(self.estimates)
        return random.choice([arm for arm, estimate in enumerate(self.estimates) if estimate == best])

    def update(self, arm: int, reward: float) -> None:
        self.estimates[arm] += self.step * (reward - self.estimates[arm])


class Gradient:
    """Pulls by the softmax of its preferences, and raises that of a machine whose reward beats the baseline.

    The baseline is the average reward so far, or 0 without one. `shift` is added to every reward, which is the same
    as raising every machine's mean by it.
    """

    def __init__(self, arms: int, step: float = 0.1, baseline: bool = True, shift: float = 0.0) -> None:
        self.preferences = [0.0] * arms
        self.step = step
        self.has_baseline = baseline
        self.shift = shift
        self.pulls = 0
        self.average = 0.0

    def chances(self) -> list[float]:
        highest = max(self.preferences)  # taken off, so that exp cannot overflow
        weights = [math.exp(preference - highest) for preference in self.preferences]
        total = sum(weights)
        return [weight / total for weight in weights]

    def select(self) -> int:
        return random.choices(range(len(self.preferences)), self.chances())[0]

    def update(self, arm: int, reward: float) -> None:
        reward += self.shift
        self.pulls += 1
        if self.has_baseline:
            self.average += (reward - self.average) / self.pulls
        push = self.step * (reward - self.average)
        for other, chance in enumerate(self.chances()):
            self.preferences[other] -= push * chance
        self.preferences[arm] += push
