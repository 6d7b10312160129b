"""A sweep: one setting that takes several values, each of which gets a simulation of its own."""

from collections.abc import Callable

import msgspec
from msgspec.structs import replace

from bandit_tui.core import limits
from bandit_tui.core.errors import BanditError
from bandit_tui.core.options import Options
from bandit_tui.core.parsing import as_typed, parse_numbers
from bandit_tui.core.settings import Settings
from bandit_tui.core.text import canonical_name

GAP = "gap"
_NAMES = {"alpha": ("α",), "sigma": ("σ",), "noise": (), "rounds": (), "arms": (), GAP: ("Δ",)}
_WHOLE = ("rounds", "arms")
MOST_VALUES = 100


class Sweep(msgspec.Struct, frozen=True):
    name: str
    values: tuple[float, ...]

    @classmethod
    def parse(cls, text: str) -> "Sweep":
        typed_name, equals, typed_values = text.partition("=")
        if not equals:
            raise BanditError("--sweep takes a name and its values, as in: --sweep alpha=0.5,1,2")
        name = canonical_name("setting to sweep", typed_name, _NAMES)
        values = parse_numbers(f"the values of {name}", typed_values)
        limits.check_whole("the number of values in --sweep", len(values), 1, MOST_VALUES)
        for value in values:
            limits.check_not_negative(name, value)
        if name not in _WHOLE:
            return cls(name, values)
        for value in values:
            limits.check_count(name, value)
        return cls(name, tuple(map(int, values)))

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
            try:
                if self.name == GAP:
                    found.append(_with_gap(resolve(given), value))
                else:
                    found.append(resolve(replace(given, **{self.name: value})))
            except BanditError as error:
                raise BanditError(f"with {self.name} = {as_typed(value)}: {error}") from None
        return found


def _with_noise_to_vary(settings: Settings) -> Settings:
    if settings.noise is None:
        raise BanditError(
            "these machines have no noise to vary; give --family gaussian, "
            "or --sweep sigma for the noise that the policies believe in"
        )
    return settings


def _with_gap(settings: Settings, gap: float) -> Settings:
    if settings.family is None:
        raise BanditError("machines that a scenario lists have no gap to vary; give --family")
    best = 0.0
    if settings.kind == "bernoulli":
        limits.check_probability("the gap of Bernoulli machines", gap)
        best = 0.5 - gap / 2
    changed = replace(settings, means=(best, *[best + gap] * (settings.arms - 1)))
    changed.check(limits.SIMULATION)
    return changed
