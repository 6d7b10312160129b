"""A lab is computed in losses. Under `--rewards` the views draw its mirror image, in which higher is better."""

import numpy as np
from msgspec.structs import replace

from bandit_tui.core.arrays import Floats
from bandit_tui.core.machines.concentration import Spread
from bandit_tui.core.rewards import flip_machines
from bandit_tui.features.lab.model.experiment import Lab, Tails, draw_deviations, measure, measured_spread
from bandit_tui.features.lab.model.machines import reward_offset


def lab_in_rewards(lab: Lab) -> Lab:
    """Its machine gives what the screen speaks of. Only for drawing."""
    if not lab.rewards:
        return lab
    (machine,) = flip_machines([lab.machine], reward_offset(lab.family))
    return replace(lab, machine=machine)


def spoken_deviations(lab: Lab, deviations: Floats) -> Floats:
    if lab.rewards:
        return -deviations
    return deviations


def spoken_spread(lab: Lab) -> Spread:
    deviations = np.concatenate(list(draw_deviations(lab)))
    return measured_spread(spoken_deviations(lab, deviations))


def spoken_tails(lab: Lab) -> Tails:
    return measure(lab_in_rewards(lab), spoken_spread(lab))
