"""A policy's index in its own terms: what it is called, and why it picks its next machine."""

import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.policies.policy import IndexKind
from bandit_tui.game.session.view import PlayerView, View
from bandit_tui.kit.layout import first_fit
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed
from bandit_tui.kit.text import Line, bold, dim, line

INDEX_NAMES = {
    IndexKind.BEST_CASE: "best case",
    IndexKind.ESTIMATE: "its rating",
    IndexKind.DRAW: "random guess",
    IndexKind.LOTTERY: "its lot",
    IndexKind.COUNT: "its order",
}
_TIMES = {1: "once", 2: "twice"}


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


def reasoning(view: View, width: int, room: int) -> list[Line]:
    """Why the rival takes its next machine; and, given room or no rival, what UCB would do for you."""
    if not view.hints:
        return []
    if view.finished:
        return [line(dim("The game is over. ▸ marks what one more round would bring.")), []][:room]
    notation = Notation.of(view)
    lines = []
    if view.rival:
        speaker = line(bold(f"{view.rival_title}: ", "rival"))
        lines.append(_reason_line(speaker, view.rival, "I", notation, width))
    if len(lines) < room:
        speaker = line(bold(f"{view.ucb_title} to you: ", "you"))
        lines.append(_reason_line(speaker, view.you, "you", notation, width))
    return lines


def _reason_line(speaker: Line, player: PlayerView, who: str, notation: Notation, width: int) -> Line:
    """A sentence first, and the arithmetic beside it where there is room."""
    sentences = [line(speaker, sentence) for sentence in _sentences(player, who, notation)]
    with_arithmetic = [line(sentences[0], dim(f"  {sum_}")) for sum_ in _arithmetic(player, notation)]
    return first_fit(width, *with_arithmetic, *sentences, line(speaker, f"Machine {player.next_pull + 1} is next."))


def _sentences(player: PlayerView, who: str, notation: Notation) -> list[str]:
    """The longest first."""
    machine = player.next_pull + 1
    index = float(player.index[player.next_pull])
    if np.isneginf(index):
        return [f"Machine {machine} could be the best, since {who} have not tried it yet."]
    if player.reason.kind is IndexKind.BEST_CASE:
        return [_optimism(player, who)]
    terms = {"machine": machine, "best": notation.words.best, "value": notation.shown(index)}
    return [wording.format_map(terms) for wording in player.reason.wordings]


def _optimism(player: PlayerView, who: str) -> str:
    """A machine with a worse average can have the best index only through fewer pulls."""
    machine = player.next_pull
    means = player.means
    counts = player.counts
    if means[machine] == means.min():
        if counts[means == means.min()].max() > counts[machine]:
            return f"Machine {machine + 1} ties for the best average, with fewer pulls."
        return f"Machine {machine + 1} looks best, even allowing for doubt."
    pulls = int(counts[machine])
    times = _TIMES.get(pulls, f"{pulls:,} times")
    return f"Machine {machine + 1} looks worse, but {who} tried it only {times}."


def _arithmetic(player: PlayerView, notation: Notation) -> list[str]:
    index = float(player.index[player.next_pull])
    if player.reason.bonus is None or np.isneginf(index):
        return []
    words = notation.words
    mean = float(player.means[player.next_pull])
    formula = f"{words.mean} {words.sign} {player.reason.bonus.format(count=words.count)}"
    numbers = f"{notation.shown(mean)} {words.sign} {fixed(mean - index, notation.digits)} = {notation.shown(index)}"
    return [f"{words.index} = {formula} = {numbers}", f"{words.index} = {numbers}", numbers]
