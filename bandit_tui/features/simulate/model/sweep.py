"""A sweep: a setting or a parameter that takes several values, each of which gets a simulation of its own."""

import math
from collections.abc import Callable, Sequence

import msgspec
from msgspec.structs import replace

from bandit_tui.core import limits
from bandit_tui.core.errors import BanditError
from bandit_tui.core.options import Options
from bandit_tui.core.parsing import as_typed, parse_number, parse_numbers
from bandit_tui.core.settings import Settings
from bandit_tui.core.text import Names, canonical_name

GAP = "gap"
GAME_SETTINGS = {"alpha": ("α",), "sigma": ("σ",), "noise": (), "rounds": (), "arms": (), GAP: ("Δ",)}
_WHOLE = ("rounds", "arms")
MOST_VALUES = 100


class Sweep(msgspec.Struct, frozen=True):
    """A setting of the game or a parameter of policies, and the values that it takes."""

    name: str
    values: tuple[float, ...]
    doubles: bool = False  # it was given as LOW..HIGH

    @classmethod
    def parse(cls, text: str) -> "Sweep":
        """Read `NAME=V,V,…`, or `NAME=LOW..HIGH` for values that double."""
        name, equals, typed_values = (part.strip() for part in text.partition("="))
        if not equals:
            raise BanditError("--sweep takes a name and its values, as in: --sweep alpha=0.5,1,2")
        low, dots, high = typed_values.partition("..")
        if dots:
            ends = [parse_number(f"each end of the values of {name}", end) for end in (low, high)]
            return cls.of(name, _doubling(*ends), doubles=True)
        return cls.of(name, parse_numbers(f"the values of {name}", typed_values))

    @classmethod
    def of(cls, name: str, values: Sequence[float], doubles: bool = False) -> "Sweep":
        limits.check_whole("the number of values in --sweep", len(values), 1, MOST_VALUES)
        for value in values:
            limits.check_number(name, value)
        return cls(name, tuple(values), doubles)

    def named(self, names: Names) -> "Sweep":
        """Return the sweep under the one of `names` that was meant."""
        name = canonical_name("setting to sweep", self.name, names)
        if name not in _WHOLE:
            return replace(self, name=name)
        for value in self.values:
            limits.check_count(name, value)
        return replace(self, name=name, values=tuple(map(int, self.values)))

    @property
    def is_whole(self) -> bool:
        return self.name in _WHOLE

    def check_is_free(self, options: Options) -> None:
        """Refuse to sweep a setting that the stakes or the opening of these options fix."""
        if self.name == "rounds" and options.stakes:
            raise BanditError("--sweep cannot vary rounds in a game with stakes, since the stakes add up to its rounds")
        if self.name == "arms" and (options.opening or options.records):
            raise BanditError(
                "--sweep cannot vary arms in a game with an opening, since the opening has an entry for each machine"
            )

    def settings(self, given: Options, resolve: Callable[[Options], Settings]) -> list[Settings]:
        """Return the settings for each value, which differ in nothing else. All are checked before any is played."""
        option = "means" if self.name == GAP else self.name
        if getattr(given, option) is not None:
            raise BanditError(f"--{option} and --sweep {self.name} contradict each other; give one of them")
        # As options, noise and sigma are each other's default, so the one that is not swept must be held.
        if self.name == "sigma":
            given = replace(given, noise=resolve(given).noise)
        elif self.name == "noise":
            given = replace(given, sigma=_with_noise_to_vary(resolve(given)).sigma)
        found = []
        for value in self.values:
            limits.check_not_negative(self.name, value)
            try:
                if self.name == GAP:
                    found.append(_with_gap(resolve(given), value))
                else:
                    found.append(resolve(replace(given, **{self.name: value})))
            except BanditError as error:
                raise BanditError(f"with {self.name} = {as_typed(value)}: {error}") from None
        return found


def _doubling(low: float, high: float) -> list[float]:
    if not 0 < low <= high < math.inf:
        raise BanditError("LOW..HIGH doubles from LOW up to HIGH, so LOW must be above 0 and no more than HIGH")
    steps = round(math.log2(high) - math.log2(low))
    if not math.isclose(math.ldexp(low, steps), high):
        raise BanditError(
            f"LOW..HIGH doubles at each step, and doubling {as_typed(low)} never gives {as_typed(high)}. "
            "List other values with commas between them"
        )
    return [math.ldexp(low, step) for step in range(steps + 1)]


def _with_noise_to_vary(settings: Settings) -> Settings:
    if settings.noise is None:
        raise BanditError(
            "these machines have no noise to vary; give --family gaussian, "
            "or --sweep sigma for the noise that the policies believe in"
        )
    return settings


def _with_gap(settings: Settings, gap: float) -> Settings:
    if settings.family is None:
        raise BanditError("machines that are listed one by one have no gap to vary; give a family in their place")
    best = 0.0
    if settings.kind == "bernoulli":
        limits.check_probability("the gap of Bernoulli machines", gap)
        best = 0.5 - gap / 2
    changed = replace(settings, means=(best, *[best + gap] * (settings.arms - 1)))
    changed.check(limits.SIMULATION)
    return changed
