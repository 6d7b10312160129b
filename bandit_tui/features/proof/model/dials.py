"""The proof's dials, and what a turn of each does."""

import msgspec
from msgspec.structs import replace

from bandit_tui.core import limits
from bandit_tui.core.deal import deal_machines, dealt_once, with_machines
from bandit_tui.core.errors import BanditError
from bandit_tui.core.settings import Settings
from bandit_tui.features.proof.model.events import Truth
from bandit_tui.kit.dials import next_stop

DIALS = ("alpha", "sigma", "gap", "rounds")

# Where the dials stop, in rising order.
_ALPHAS = (0.05, 0.1, 0.25, 0.5, 1, 1.5, 2, 2.1, 2.5, 3, 4, 6, 10)
_SCALES = [float(f"{factor}e{power}") for power in range(-6, 7) for factor in (1, 2, 3, 5, 7)]
_ROUNDS = [*(factor * 10**power for power in range(1, 5) for factor in (1, 2, 5)), limits.GAME.rounds]


class ProofControls(msgspec.Struct, frozen=True):
    settings: Settings  # with its machines dealt once
    machine: int  # the one that is followed, and whose gap the dial turns

    @classmethod
    def of(cls, settings: Settings) -> "ProofControls":
        """It starts on the machine with the smallest gap, which is the hardest to tell from the best."""
        settings = dealt_once(settings)
        truth = Truth.of(settings)
        closest = min(truth.bad_machines, key=lambda machine: truth.gaps[machine], default=settings.arms - 1)
        return cls(settings, closest)

    @property
    def gap(self) -> float:
        return float(Truth.of(self.settings).gaps[self.machine])

    def with_seed(self, seed: int) -> "ProofControls":
        return replace(self, settings=replace(self.settings, seed=seed))

    def with_next_machine(self) -> "ProofControls":
        bad = Truth.of(self.settings).bad_machines
        later = [machine for machine in bad if machine > self.machine]
        return replace(self, machine=[*later, *bad, self.machine][0])

    def turned(self, dial: str, step: int) -> "ProofControls":
        """`step` is 1 for up, and −1 for down. σ is what UCB believes, so it leaves the machines alone."""
        settings = self.settings
        match dial:
            case "alpha":
                settings = replace(settings, alpha=next_stop(_ALPHAS, settings.alpha, step))
            case "sigma":
                settings = replace(settings, sigma=next_stop(_SCALES, settings.sigma, step))
            case "gap":
                settings = self._with_gap(next_stop(_SCALES, self.gap or _first_gap(settings, step), step))
            case "rounds":
                settings = replace(settings, rounds=int(next_stop(_ROUNDS, settings.rounds, step)))
        return replace(self, settings=settings)

    def _with_gap(self, gap: float) -> Settings:
        settings = self.settings
        shift = gap - self.gap
        if shift == 0:
            return settings
        machines = list(deal_machines(settings))
        try:
            machines[self.machine] = machines[self.machine].flipped(lambda loss: round(loss + shift, 12))
        except BanditError:  # such as a Bernoulli mean above 1: the dial is at its end
            return settings
        return with_machines(settings, machines)


def _first_gap(settings: Settings, step: int) -> float:
    """Where the dial starts from, for machines that are all alike."""
    return settings.sigma / 10 if step > 0 else 0.0
