"""Every stated limit, and the checks that enforce them."""

from numbers import Integral

import msgspec

from bandit_tui.core.errors import BanditError, quoted

MB = 2**20
MAX_SEED = 2**53 - 1
MAX_NUMBER = 1e9
SMALLEST_SCALE = 1e-9  # of the lab, which squares and divides by its numbers
MAX_RUNS = 1_000_000
MAX_JOBS = 1_024
MAX_OPENING = 10_000  # pulls of one machine
MAX_TABLES = 500
MAX_NAME = 100
MAX_VALUES = 1_000
MAX_GITTINS_ROUNDS = 200
MAX_PRICED_ROUNDS = 200
MAX_SAMPLE_SIZE = 10_000
MAX_SESSION_MB = 256
MAX_LINE_MB = 4
MAX_LINES = 1_000_000
MAX_SCENARIO_MB = 1


class SizeLimit(msgspec.Struct, frozen=True):
    """How many machines and rounds are allowed."""

    arms: int
    rounds: int

    def check(self, arms: int, rounds: int) -> None:
        check_whole("the number of machines (arms)", arms, 2, self.arms)
        check_whole("rounds", rounds, 1, self.rounds)

    def fits(self, arms: int, rounds: int) -> bool:
        return arms <= self.arms and rounds <= self.rounds


GAME = SizeLimit(arms=50, rounds=100_000)
SIMULATION = SizeLimit(arms=1_000, rounds=10_000_000)


def check_whole(name: str, value: int, low: int, high: int) -> None:
    if not isinstance(value, Integral) or not low <= value <= high:
        raise BanditError(f"{name} must be a whole number from {low:,} to {high:,}, not {quoted(value)}")


def check_number(name: str, value: float) -> None:
    if not abs(value) <= MAX_NUMBER:  # written so that NaN fails too
        raise BanditError(f"{name} must be a finite number from -1e9 to 1e9, not {quoted(value)}")


def check_positive(name: str, value: float) -> None:
    check_number(name, value)
    if value <= 0:
        raise BanditError(f"{name} must be greater than 0, not {value:g}")


def check_not_negative(name: str, value: float) -> None:
    check_number(name, value)
    if value < 0:
        raise BanditError(f"{name} must be 0 or more, not {value:g}")


def check_count(name: str, value: float) -> None:
    check_positive(name, value)
    if not value.is_integer():
        raise BanditError(f"{name} must be a whole number, not {value:g}")


def check_probability(name: str, value: float) -> None:
    if not 0 <= value <= 1:
        raise BanditError(f"{name} must be from 0 to 1, not {quoted(value)}")


def check_risk(name: str, value: float) -> None:
    if not 0 < value < 1:
        raise BanditError(f"{name} must lie strictly between 0 and 1, not {quoted(value)}")
