"""What each of the lab's dials reads."""

from collections.abc import Sequence

from bandit_tui.core.machines.machine import Machine
from bandit_tui.features.lab.model.dials import LabControls
from bandit_tui.features.lab.model.spoken import lab_in_rewards
from bandit_tui.kit.numbers import short

_AROUND_A_READING = 3  # two arrows and a gap
_PLAIN_WORDS = {"n": "pulls", "epsilon": "error", "delta": "risk", "sigma": "noise", "lambda": "steepness"}


def dial_readings(controls: LabControls, dials: Sequence[str], width: int) -> dict[str, str]:
    """In full if they all fit in one line."""
    readings = {dial: dial_reading(controls, dial) for dial in dials}
    if sum(len(reading) + _AROUND_A_READING for reading in readings.values()) <= width:
        return readings
    return {dial: dial_reading(controls, dial, brief=True) for dial in dials}


def dial_reading(controls: LabControls, dial: str, brief: bool = False) -> str:
    """The plain word, and then the symbol. A brief reading leaves the word out."""
    word = _PLAIN_WORDS.get(dial)
    reading = _reading(controls, dial)
    if dial == "delta" and controls.t is not None:
        word = "round"
        reading = f"t {controls.t:,}"
    if brief or word is None:
        return reading
    return f"{word} {reading}"


def _reading(controls: LabControls, dial: str) -> str:
    lab = lab_in_rewards(controls.lab)
    readings = {
        "machine": lab.family,
        "mean": f"mean {short(lab.machine.mean)}",
        "n": f"n {lab.n:,}",
        "epsilon": f"ε {short(lab.epsilon)}",
        "delta": f"δ {short(lab.delta)}",
        "sigma": f"σ {short(lab.sigma)}",
        "lambda": f"λ {short(controls.lam)}",
        "second": _added(controls.second),
        "third": _added(controls.third),
    }
    return readings[dial]


def _added(machine: Machine | None) -> str:
    if machine is None:
        return "+ nothing"
    return f"+ {machine.family_name()} σ {short(machine.sigma)}"
