"""The reason for a verdict on a move with stakes."""

from bandit_tui.game.engine.stakes import Weighing
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed, percent


def stake_reason(weighing: Weighing, pull: int, notation: Notation) -> str:
    """Explain why the best machine beats `pull` or, if that is the best, the next best."""
    best = weighing.best_pull
    other = int(weighing.prices.argsort()[1]) if pull == best else pull
    return " ".join(
        f"On machine {machine + 1} this stake costs {fixed(weighing.costs_now[machine])} extra, "
        f"teaches what is worth {fixed(weighing.worths[machine])}, "
        f"and changes the lead {percent(weighing.chance_to_change_the_lead(machine))} of the time."
        for machine in (best, other)
    )
