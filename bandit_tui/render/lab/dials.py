"""What each of the lab's dials reads."""

from bandit_tui.analysis.lab.dials import LabControls
from bandit_tui.render.numbers import short


def dial_reading(controls: LabControls, dial: str) -> str:
    if dial == "delta" and controls.t is not None:
        return f"t {controls.t:,}"
    lab = controls.lab
    readings = {
        "machine": lab.family,
        "mean": f"mean {short(lab.machine.mean)}",
        "n": f"n {lab.n:,}",
        "epsilon": f"ε {short(lab.epsilon)}",
        "delta": f"δ {short(lab.delta)}",
        "sigma": f"σ {short(lab.sigma)}",
    }
    return readings[dial]
