"""What the screen may show of a game. What a level hides is not in the view, so it cannot leak."""

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.bounds import obstacle
from bandit_tui.core.game import Game, Show, Side
from bandit_tui.core.machines import LossKind
from bandit_tui.core.observed import Observed
from bandit_tui.core.policies.policy import Policy, lowest

_RECENT = 24


class Curves(msgspec.Struct, frozen=True, eq=False):
    """Running totals after 0, 1, … rounds. Regret gives away m*, and pseudo-regret the best machine."""

    loss: Floats
    regret: Floats | None
    pseudo_regret: Floats | None


class PlayerView(msgspec.Struct, frozen=True, eq=False):
    policy: Policy
    seen: Observed
    index: Floats  # for the coming round
    next_pull: int
    last_pull: int | None
    last_loss: float
    curves: Curves

    @property
    def total_loss(self) -> float:
        return float(self.curves.loss[-1])


class Truth(msgspec.Struct, frozen=True, eq=False):
    means: Floats
    gaps: Floats
    last_losses: Floats | None


class View(msgspec.Struct, frozen=True, eq=False):
    seed: int
    arms: int
    rounds: int
    played: int
    kind: LossKind
    reward_offset: float | None
    valid_sigma: float
    show: Show
    rival_title: str
    caveat: str | None  # why UCB's guarantee does not hold
    recent: tuple[Floats, ...]  # your latest losses on each machine
    you: PlayerView
    rival: PlayerView | None
    truth: Truth | None
    ghost: Curves | None  # your first attempt, in a retry


def view_of(game: Game, show: Show, first_attempt: Game | None = None) -> View:
    settings, rival = game.settings, game.policy("rival")
    paid, pulls = game.paid("you"), game.pulls["you"]
    truth = Truth(game.means, game.gaps, game.losses[-1] if game.played else None)
    return View(
        seed=settings.seed,
        arms=settings.arms,
        rounds=settings.rounds,
        played=game.played,
        kind=settings.rules.kind,
        reward_offset=settings.reward_offset,
        valid_sigma=settings.valid_sigma,
        show=show,
        rival_title=rival.title,
        caveat=obstacle(game.guaranteed_policy, settings.valid_sigma, settings.rounds),
        recent=tuple(paid[np.flatnonzero(pulls == i)[-_RECENT:]] for i in range(settings.arms)),
        you=_player(game, "you", show),
        rival=None if show == "blind" else _player(game, "rival", show),
        truth=truth if show == "all" else None,
        ghost=None if first_attempt is None else _curves(first_attempt, "you", show),
    )


def _player(game: Game, side: Side, show: Show) -> PlayerView:
    policy, seen = game.policy(side), game.observed(side)
    index = policy.index(seen)
    last_pull = int(game.pulls[side][-1]) if game.played else None
    return PlayerView(
        policy=policy,
        seen=seen,
        index=index[0],
        next_pull=int(lowest(index)[0]),
        last_pull=last_pull,
        last_loss=0.0 if last_pull is None else float(game.losses[-1, last_pull]),
        curves=_curves(game, side, show),
    )


def _curves(game: Game, side: Side, show: Show) -> Curves:
    return Curves(
        loss=game.loss_curve(side),
        regret=None if show == "blind" else game.regret_curve(side),
        pseudo_regret=game.pseudo_regret_curve(side) if show == "all" else None,
    )
