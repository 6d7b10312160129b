"""What each of the lab's dials reads."""

from bandit_tui.analysis.lab.dials import LabControls
from bandit_tui.render.numbers import short


def dial_reading(controls: LabControls, dial: str) -> str:
    lab = controls.lab
    return {
        "machine": lab.family,
        "mean": f"mean {short(lab.machine.mean)}",
        "n": f"n {lab.n:,}",
        "epsilon": f"ε {short(lab.epsilon)}",
        "delta": f"δ {short(lab.delta)}" if controls.t is None else f"t {controls.t:,}",
        "sigma": f"σ {short(lab.sigma)}",
    }[dial]
