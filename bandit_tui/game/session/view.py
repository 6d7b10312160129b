"""What may be shown of a game. A view holds no seed and nothing hidden, so it is safe to draw or to send anywhere."""

from collections.abc import Iterator

import msgspec
import numpy as np

from bandit_tui.core.arrays import Floats, Ints
from bandit_tui.core.game import SIDES, Game, Show, Side
from bandit_tui.core.machines.machine import LossKind
from bandit_tui.core.observed import Rules
from bandit_tui.core.policies.policy import BuiltinPolicy, Reason
from bandit_tui.game.engine.beliefs import chance_of_loss

_RECENT = 32


class RunningTotals(msgspec.Struct, frozen=True, eq=False):
    """Running totals after 0, 1, … rounds. Regret gives away m*, and pseudo-regret the best machine."""

    loss: Floats
    regret: Floats | None = None
    pseudo_regret: Floats | None = None


class Pull(msgspec.Struct, frozen=True):
    machine: int
    loss: float


class StakeOutcome(msgspec.Struct, frozen=True):
    """What the latest move of a game with stakes has given so far."""

    machine: int
    pulls: int
    loss: float


class PlayerView(msgspec.Struct, frozen=True, eq=False):
    counts: Floats
    means: Floats  # the averages so far, and 0 for a machine not yet pulled
    index: Floats  # for the coming round
    next_pull: int
    reason: Reason
    policy: BuiltinPolicy  # whose indices these are
    pulls: Ints
    last: Pull | None
    curves: RunningTotals

    @property
    def parameters(self) -> dict[str, float]:
        """The policy's parameters, by their symbols."""
        return {parameter.symbol: value for parameter, value in self.policy.parameter_values.items()}

    @property
    def sums(self) -> Floats:
        return self.counts * self.means

    @property
    def total_loss(self) -> float:
        return float(self.curves.loss[-1])


class TrueMeans(msgspec.Struct, frozen=True, eq=False):
    means: Floats
    gaps: Floats
    last_losses: Floats | None


class Landmarks(msgspec.Struct, frozen=True):
    """Losses that a scale must hold. They only ever grow in number or in spread, and tell nothing that is hidden."""

    first: list[float]  # the range from which any means are dealt, and each machine's first average
    extremes: list[float]  # the lowest and highest averages that have been on show


class View(msgspec.Struct, frozen=True, eq=False):
    arms: int
    rounds: int
    played: int
    kind: LossKind
    reward_offset: float | None
    valid_sigma: float
    show: Show
    hints: bool  # whether indices, picks and formulas are to be shown
    watched: bool
    rival_title: str
    rival_full_name: str | None
    rival_summary: str
    ucb_title: str
    why_no_guarantee: str | None
    recent: tuple[Floats, ...]  # your latest losses on each machine
    landmarks: Landmarks | None  # where losses have no bounds
    you: PlayerView
    rival: PlayerView | None
    truth: TrueMeans | None
    first_attempt: RunningTotals | None  # in a retry
    rules: Rules
    stakes: tuple[int, ...]  # empty in a game of single pulls
    move: int  # the one that is coming or under way, from 0
    last_stake: StakeOutcome | None
    quiet: bool = False  # whether only the machines and their outcomes are to be shown
    advises: bool = False  # whether to mark the machine that UCB would pull in your place

    @property
    def finished(self) -> bool:
        return self.played == self.rounds

    @property
    def is_last_move(self) -> bool:
        return self.move == len(self.stakes) - 1

    @property
    def is_counting(self) -> bool:
        """Whether a move with a stake is only partly shown."""
        return bool(self.stakes) and self.played != sum(self.stakes[: self.move])

    @property
    def players(self) -> list[PlayerView]:
        """The players whose pulls can be seen."""
        return [player for player in (self.you, self.rival) if player]

    @property
    def rivals_next_pull(self) -> int | None:
        """The machine that the rival pulls next, if that is to be shown."""
        return self.rival.next_pull if self.rival and self.hints and not self.finished else None

    def short_name(self, side: Side) -> str:
        """Return a player's name in at most five letters."""
        if side == "you":
            return "Auto" if self.watched else "You"
        return self.rival_title if len(self.rival_title) <= 5 else "Rival"


def view_of(game: Game, show: Show, first_attempt: Game | None = None, hints: bool = True) -> View:
    settings = game.settings
    return View(
        arms=settings.arms,
        rounds=settings.rounds,
        played=game.played,
        kind=settings.kind,
        reward_offset=settings.reward_offset,
        valid_sigma=settings.valid_sigma,
        show=show,
        hints=hints,
        watched=game.watched,
        rival_title=settings.rival_policy.title,
        rival_full_name=settings.rival_policy.full_name,
        rival_summary=settings.rival_policy.summary,
        ucb_title=settings.ucb_title,
        why_no_guarantee=settings.why_no_guarantee,
        recent=tuple(_recent_losses(game)),
        landmarks=_landmarks(game, show) if settings.kind == "real" else None,
        you=_player(game, "you", show),
        rival=None if show == "blind" else _player(game, "rival", show),
        truth=_truth(game) if show == "all" else None,
        first_attempt=_curves(first_attempt, "you", show) if first_attempt else None,
        rules=settings.rules,
        stakes=settings.stakes or (),
        move=settings.move_at(game.played),
        last_stake=_last_stake(game),
    )


def _last_stake(game: Game) -> StakeOutcome | None:
    if not (game.settings.stakes and game.played):
        return None
    losses = game.paid("you")[game.settings.rounds_of_move(game.played - 1).start :]
    return StakeOutcome(int(game.pulls["you"][-1]), len(losses), float(losses.sum()))


def _recent_losses(game: Game) -> Iterator[Floats]:
    paid = game.paid("you")
    for machine in range(game.settings.arms):
        losses = paid[game.pulls["you"] == machine]
        if game.opening and not game.settings.records:  # records do not say in which order their pulls came
            losses = np.concatenate([game.opening.losses[machine], losses])
        yield losses[-_RECENT:]


def _landmarks(game: Game, show: Show) -> Landmarks:
    settings = game.settings
    first = [] if settings.listed else list(settings.machine_class.usual_means)
    extremes = []
    for side in SIDES[:1] if show == "blind" else SIDES:
        paid = game.paid(side)
        for machine in range(settings.arms):
            on_record = game.opening.losses[machine] if game.opening else paid[:0]
            losses = np.concatenate([on_record, paid[game.pulls[side] == machine]])
            averages = (losses.cumsum() / np.arange(1, len(losses) + 1))[max(len(on_record) - 1, 0) :]
            if averages.size:
                first.append(float(averages[0]))
                extremes += [float(averages.min()), float(averages.max())]
    return Landmarks(first, extremes)


def _player(game: Game, side: Side, show: Show) -> PlayerView:
    policy = game.policy(side)
    seen = game.observed(side)
    index = policy.index(seen)
    return PlayerView(
        counts=seen.counts[0],
        means=seen.means[0],
        index=index[0],
        next_pull=int(policy.pick(seen, index)[0]),
        reason=policy.reason(seen),
        policy=policy,
        pulls=game.pulls[side],
        last=_last_pull(game, side),
        curves=_curves(game, side, show),
    )


def _last_pull(game: Game, side: Side) -> Pull | None:
    if not game.played:
        return None
    machine = int(game.pulls[side][-1])
    return Pull(machine, float(game.losses[-1, machine]))


def _truth(game: Game) -> TrueMeans:
    return TrueMeans(game.means, game.gaps, last_losses=game.losses[-1] if game.played else None)


def _curves(game: Game, side: Side, show: Show) -> RunningTotals:
    loss = game.loss_curve(side)
    if show == "blind":
        return RunningTotals(loss)
    if show == "open":
        return RunningTotals(loss, game.regret_curve(side))
    return RunningTotals(loss, game.regret_curve(side), game.pseudo_regret_curve(side))


class Visibility:
    def __init__(self, usual: Show, was_revealed: bool = False) -> None:
        """Start at `usual`, the game's `--show` level."""
        self.level = usual
        self.was_revealed = was_revealed or usual == "all"
        self._when_hidden: Show = "open" if usual == "all" else usual
        self._most_shown = usual

    @property
    def is_revealed(self) -> bool:
        return self.level == "all"

    def reveal(self) -> None:
        self.level = "all"
        self.note_revealed()

    def hide(self) -> None:
        self.level = self._when_hidden

    def note_revealed(self) -> None:
        """Record that the true means were shown, here or elsewhere, such as in a review."""
        self._most_shown = "all"
        self.was_revealed = True

    def end_round(self) -> Show:
        """Return the most revealing level since the last round, for this round to record."""
        most_shown = self._most_shown
        self._most_shown = self.level
        return most_shown


def leader_of(view: View) -> int:
    """Return the machine that looks best: by the engine's belief for Bernoulli machines, else by its average."""
    you = view.you
    if view.kind == "bernoulli":
        return int(chance_of_loss(you.counts, you.sums.round()).argmin())
    return int(np.where(you.counts > 0, you.means, np.inf).argmin())
