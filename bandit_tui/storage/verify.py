"""Checks a session against what its seed deals."""

import numpy as np

from bandit_tui.core.deal import deal_losses, deal_machines
from bandit_tui.core.game import Game
from bandit_tui.core.rollout import rollout
from bandit_tui.storage.files import FileError
from bandit_tui.storage.session import Session


def first_difference(game: Game) -> str | None:
    """Where the machines, a loss or a rival's pull first differ from the seed's, if anywhere."""
    settings = game.settings
    for i, (stored, dealt) in enumerate(zip(game.machines, deal_machines(settings), strict=True)):
        if stored != dealt:
            return f"machine {i + 1} is not the one that seed {settings.seed} deals"
    losses = deal_losses(settings.seed, game.machines, game.played)
    rival = rollout(game.policy("rival"), settings, losses)
    wrong_loss = losses != game.losses
    wrong = np.flatnonzero(wrong_loss.any(axis=1) | (rival != game.pulls["rival"]))
    if not wrong.size:
        return None
    row = wrong[0]
    if wrong_loss[row].any():
        i = int(wrong_loss[row].argmax())
        found = f"machine {i + 1}'s loss is {game.losses[row, i]}, but the seed gives {losses[row, i]}"
    else:
        found = f"the rival pulls {game.pulls['rival'][row] + 1}, but {settings.rival} pulls {rival[row] + 1}"
    return f"round {row + 1} differs: {found}"


def require_genuine(session: Session) -> None:
    """Playing on from altered rounds would make a game that no seed deals."""
    if difference := first_difference(session.game):
        raise FileError(session.path or session.id, difference)
