"""A policy's index in its own terms: what it is called, and why it picks its next machine."""

import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.policies.reason import IndexKind
from bandit_tui.core.view import PlayerView, View
from bandit_tui.render.notation import Notation
from bandit_tui.render.numbers import fixed

_INDEX_NAMES = {IndexKind.LOTTERY: "lot", IndexKind.DRAW: "draw"}


def short_title(view: View) -> str:
    """The rival's name in five cells."""
    if len(view.rival_title) > 5:
        return "Rival"
    return view.rival_title


def shown_index(player: PlayerView, notation: Notation) -> Floats:
    """In rewards the highest index is pulled, so every kind of index is turned round."""
    kind = player.reason.kind
    if kind.is_a_loss or not notation.rewards:
        return notation.value(player.index)
    if kind is IndexKind.LOTTERY:
        return 1 - player.index
    return -player.index


def index_name(player: PlayerView, notation: Notation) -> str:
    if player.reason.kind is IndexKind.BEST_CASE:
        return notation.words.index
    return _INDEX_NAMES.get(player.reason.kind, "index")


def reasons(player: PlayerView, notation: Notation) -> list[str]:
    """What follows the policy's name in a sentence about its next pull, the longest wording first."""
    words = notation.words
    machine = f"machine {player.next_pull + 1}"
    index = float(player.index[player.next_pull])
    if np.isneginf(index):
        infinite = f"an untried machine has {index_name(player, notation)} = {notation.shown(index)}"
        return [f"takes {machine} next: {infinite}", f"takes {machine}, untried so far"]
    value = notation.shown(index, 1)
    terms = {"best": words.best, "noun": words.noun, "mean": words.mean, "count": words.count, "value": value}
    if player.reason.bonus is None:
        return [f"takes {machine}: {wording.format_map(terms)}" for wording in player.reason.wordings]
    mean = float(player.seen.means[0, player.next_pull])
    formula = f"{words.index} = {words.mean} {words.sign} {player.reason.bonus.format_map(terms)}"
    arithmetic = f"{notation.shown(mean, 1)} {words.sign} {fixed(mean - index, notation.digits + 1)} = {value}"
    return [
        f"takes the {words.best} {formula}: {machine}, {arithmetic}",
        f"takes {machine}: {formula} = {arithmetic}",
        f"takes {machine}: {words.index} = {arithmetic}",
    ]
