"""The lab's words and symbols, in losses or in rewards."""

from bandit_tui.features.lab.model.experiment import Lab
from bandit_tui.kit.notation import LOSSES, REWARDS, Words


def words_of(lab: Lab) -> Words:
    return REWARDS if lab.rewards else LOSSES
