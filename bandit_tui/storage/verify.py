"""Checks a session against what its seed deals."""

import numpy as np

from bandit_tui.core.deal import deal_losses, deal_machines
from bandit_tui.core.errors import FileError
from bandit_tui.core.game import Game
from bandit_tui.core.rollout import rollout
from bandit_tui.storage.disclosure import Disclosure, disclosure_of
from bandit_tui.storage.session import Session


def first_difference(session: Session) -> str | None:
    """Say where the machines, a loss or a rival's pull first differ from what the seed deals, if anywhere."""
    for table in session.tables:
        allowed = disclosure_of(table)
        if difference := _first_wrong_machine(table.game, allowed) or _first_wrong_round(table.game, allowed):
            return f"table {table.header.table}: {difference}" if table.header.table else difference
    return None


def require_genuine(session: Session) -> None:
    """Refuse a session that differs from its seed, since playing on would make a game that no seed deals."""
    if difference := first_difference(session):
        raise FileError(session.path or session.id, difference)


def which_seed(game: Game, allowed: Disclosure) -> str:
    return f"seed {game.settings.seed}" if allowed.seed else "its seed"


def _first_wrong_machine(game: Game, allowed: Disclosure) -> str | None:
    for machine, dealt in enumerate(deal_machines(game.settings)):
        if game.machines[machine] != dealt:
            return f"machine {machine + 1} is not the one that {which_seed(game, allowed)} deals"
    return None


def _first_wrong_round(game: Game, allowed: Disclosure) -> str | None:
    settings = game.settings
    true_losses = deal_losses(settings.seed, game.machines, game.played)
    true_pulls = rollout(settings.rival_policy, settings, true_losses)
    stored_pulls = game.pulls["rival"]
    wrong_losses = game.losses != true_losses
    wrong_pulls = stored_pulls != true_pulls
    wrong_rows = np.flatnonzero(wrong_losses.any(axis=1) | wrong_pulls)
    if not wrong_rows.size:
        return None

    row = wrong_rows[0]
    if not (allowed.means and allowed.seed):
        return f"round {row + 1} differs from what {which_seed(game, allowed)} deals"
    wrong_machines = np.flatnonzero(wrong_losses[row])
    if wrong_machines.size:
        machine = wrong_machines[0]
        stored_loss = game.losses[row, machine]
        how = f"machine {machine + 1}'s loss is {stored_loss}, but the seed gives {true_losses[row, machine]}"
    else:
        how = f"the rival pulls {stored_pulls[row] + 1}, but {settings.rival} pulls {true_pulls[row] + 1}"
    return f"round {row + 1} differs: {how}"
