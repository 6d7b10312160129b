"""Each policy's index in its own terms: what it is called, and why it picks its next machine."""

import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.policies.indices import explores
from bandit_tui.core.view import PlayerView, View
from bandit_tui.render.notation import Notation
from bandit_tui.render.numbers import counted, fixed, short

# The policies whose index is a mean less a bonus. {n} is the count's symbol.
_BONUSES = {
    "ucb": "σ√(2α ln t/{n})",
    "ucb-delta": "σ√(2 ln(1/δ)/{n})",
    "moss": "σ√(4 ln⁺(T/N{n})/{n})",
}


def short_title(view: View) -> str:
    """The rival's name in five cells."""
    return view.rival_title if len(view.rival_title) <= 5 else "Rival"


def _draws_lots(player: PlayerView) -> bool:
    policy = player.policy
    if policy.name == "epsilon-greedy":
        return bool(explores(player.seen, policy.parameters["epsilon"]).item())
    return policy.name == "uniform"


def _decision_round(player: PlayerView) -> float:
    return player.policy.parameters["m"] * len(player.index) + 1


def on_loss_scale(player: PlayerView) -> bool:
    """Whether the index is comparable with a mean, and not a count or a lottery number."""
    if player.policy.name == "etc":
        return bool(player.seen.t == _decision_round(player))
    return not _draws_lots(player)


def shown_index(player: PlayerView, notation: Notation) -> Floats:
    if on_loss_scale(player) or not notation.rewards:
        return notation.value(player.index)
    return 1 - player.index if _draws_lots(player) else -player.index


def index_name(player: PlayerView, notation: Notation) -> str:
    if player.policy.name in (*_BONUSES, "kl-ucb"):
        return notation.words.index
    return "lot" if _draws_lots(player) else "draw" if player.policy.name == "thompson" else "index"


def reasons(player: PlayerView, notation: Notation) -> list[str]:
    """What follows the policy's name in a sentence about its next pull, the longest wording first."""
    i, words, name = player.next_pull, notation.words, player.policy.name
    machine, index = f"machine {i + 1}", float(player.index[i])
    if np.isneginf(index):
        infinite = f"an untried machine has {index_name(player, notation)} = {notation.shown(index)}"
        return [f"takes {machine} next: {infinite}", f"takes {machine}, untried so far"]
    value, mean = notation.shown(index, 1), float(player.seen.means[0, i])
    if name in _BONUSES:
        formula = f"{words.index} = {words.mean} {words.sign} {_BONUSES[name].format(n=words.count)}"
        sum_ = f"{notation.shown(mean, 1)} {words.sign} {fixed(mean - index, notation.digits + 1)} = {value}"
        return [
            f"takes the {words.best} {formula}: {machine}, {sum_}",
            f"takes {machine}: {formula} = {sum_}",
            f"takes {machine}: {words.index} = {sum_}",
        ]
    why = _why(player, notation, value)
    return [f"takes {machine}: {why[0]}", f"takes {machine}: {why[-1]}"]


def _why(player: PlayerView, notation: Notation, value: str) -> tuple[str, ...]:
    words, policy, seen = notation.words, player.policy, player.seen
    best_mean = f"{words.best} {words.mean}, {value}"
    match policy.name:
        case "kl-ucb":
            rule = f"{words.count}·kl({words.mean}, q) ≤ ln t"
            return f"it has the {words.best} q with {rule}, {value}", f"{words.best} plausible mean, {value}"
        case "thompson":
            return (
                f"its random guess at each mean is {words.best} there, {value}",
                f"{words.best} draw, {value}",
            )
        case "gittins":
            left = counted(seen.horizon - int(seen.t) + 1, "round")
            rate = f"{words.best} {words.noun} per pull"
            return f"{rate} if free to quit it, {value}; {left} left", f"{rate}, {value}"
        case "uniform":
            return ("it draws lots, whatever it has seen",)
        case "epsilon-greedy":
            coin = f"its coin (ε = {short(policy.parameters['epsilon'])}) says"
            if _draws_lots(player):
                return f"{coin} explore, so it draws lots", "exploring by lot"
            return f"{coin} exploit; {best_mean}", best_mean
        case "etc" if seen.t < _decision_round(player):
            return (f"it first tries each {counted(policy.parameters['m'], 'time')}",)
        case "etc":
            return (f"it now commits to the {best_mean}" if on_loss_scale(player) else "it has committed to it",)
    return (f"it has the {best_mean}",)
