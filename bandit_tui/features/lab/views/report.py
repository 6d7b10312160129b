"""The lab's three tables, for print."""

from bandit_tui.features.lab.model.experiment import Lab, Tails
from bandit_tui.features.lab.views.confidence import interval_formula, miss_table
from bandit_tui.features.lab.views.subgaussian import proxy_table
from bandit_tui.features.lab.views.tails_table import tails_table
from bandit_tui.features.lab.views.words import words_of
from bandit_tui.kit.numbers import short
from bandit_tui.kit.text import Line, bold, line


def lab_text(lab: Lab, tails: Tails, width: int) -> list[Line]:
    words = words_of(lab)
    mean = "mean reward" if lab.rewards else "mean"
    return [
        line(
            bold(f"The {lab.family} machine with {mean} {short(tails.mean)}"),
            f": {words.mean} of n = {lab.n:,}, seed {lab.seed}",
        ),
        line(f"Its measured variance is {short(tails.variance_of_mean)}; Var/n is {short(tails.variance / lab.n)}."),
        [],
        *tails_table(lab, tails, width),
        [],
        *proxy_table(lab, width),
        [],
        interval_formula(lab),
        *miss_table(lab, tails),
    ]
