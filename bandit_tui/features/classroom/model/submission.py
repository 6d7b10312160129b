"""The files that were handed in: verified, priced, and cut down so that a thousand long games fit in memory."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Self

import msgspec
import numpy as np
from msgspec.structs import replace

from bandit_tui.core.deal import deal_losses, rollout
from bandit_tui.core.game import Game, Show, score_of
from bandit_tui.core.machines.machine import Machine
from bandit_tui.core.progress import Progress, silent
from bandit_tui.core.regret import Score
from bandit_tui.core.settings import Settings
from bandit_tui.core.text import printable
from bandit_tui.game.review.model.verdict import Verdict, judge_all
from bandit_tui.storage.disclosure import Disclosure, disclose, shown_if
from bandit_tui.storage.hand_ins import class_sessions
from bandit_tui.storage.history import Rejected
from bandit_tui.storage.session import Session, encode_header
from bandit_tui.storage.verify import first_difference

_FEWEST_TIMED_PULLS = 3  # fewer could agree by chance
_LOSSES_JUDGED_AT_ONCE = 100_000  # games that are judged together share the engine's work


class Conditions(msgspec.Struct, frozen=True):
    """All that two games must share for their results to be compared."""

    seed: int | None
    rounds: int
    machines: tuple[Machine, ...] | tuple[str | None, int, float | None]
    sigma: float
    alpha: float
    rival: tuple[str | float, ...]
    show: Show

    @classmethod
    def of(cls, session: Session) -> Self:
        settings = session.game.settings
        return cls(
            seed=settings.seed,
            rounds=settings.rounds,
            machines=session.game.machines,
            sigma=settings.sigma,
            alpha=settings.alpha,
            rival=settings.rival_policy.identity,
            show=session.header.show,
        )

    @classmethod
    def but_for_the_seed(cls, session: Session) -> Self:
        settings = session.game.settings
        dealt = (settings.family, settings.arms, settings.noise)
        return replace(cls.of(session), seed=None, machines=settings.listed or dealt)


class Submission(msgspec.Struct, frozen=True):
    player: str
    file: str
    started: datetime
    settings: Settings
    conditions: Conditions
    pool: Conditions
    played: int
    allowed: Disclosure
    total_loss: float
    regret: float | None  # these two are None where they may not be shown
    pseudo_regret: float | None
    rival_score: Score | None  # over the whole game, so None unless the means may be shown
    accuracy: float | None
    rival_accuracy: float | None
    marks: tuple[str, ...]
    is_hosted: bool
    fingerprint: bytes  # two files that share it are copies of one game

    @classmethod
    def of(cls, verdict: Verdict, reveal: bool = False) -> Self:
        session = verdict.session
        allowed = disclose(session, reveal)
        score = verdict.game.score("you")
        return cls(
            player=session.header.player,
            file=printable(str(session.path)),
            started=session.header.started,
            settings=verdict.game.settings,
            conditions=Conditions.of(session),
            pool=Conditions.but_for_the_seed(session),
            played=verdict.game.played,
            allowed=allowed,
            total_loss=score.total_loss,
            regret=shown_if(allowed.rival, score.regret),
            pseudo_regret=shown_if(allowed.means, score.pseudo_regret),
            rival_score=_whole_score_of_rival(verdict.game) if allowed.means else None,
            accuracy=verdict.prices.you.accuracy if verdict.prices else None,
            rival_accuracy=verdict.prices.rival.accuracy if verdict.prices else None,
            marks=session.marks,
            is_hosted=bool(session.header.hosted),
            fingerprint=_fingerprint(session),
        )

    @property
    def finished(self) -> bool:
        return self.played == self.settings.rounds


def _whole_score_of_rival(game: Game) -> Score:
    """Return the rival's score over all rounds, even if the player stopped early."""
    if game.finished:
        return game.score("rival")
    settings = game.settings
    losses = deal_losses(settings.seed, game.machines, settings.rounds)
    return score_of(rollout(settings.rival_policy, settings, losses), losses, game.means)


def _fingerprint(session: Session) -> bytes:
    """Hash the pulls and their times. Without times, they could agree by chance, so the header and folder count too."""
    game = session.game
    content = game.pulls["you"].tobytes() + game.ms.tobytes()
    if np.count_nonzero(game.ms) < _FEWEST_TIMED_PULLS:
        content += encode_header(session.header) + os.fsencode(session.path.parent if session.path else "")
    return hashlib.sha256(content).digest()


def judge_class(paths: Sequence[Path], progress: Progress = silent) -> Iterator[Verdict | Rejected]:
    """A file is rejected if it cannot be read, or is not what its seed deals."""
    waiting: list[Session] = []
    losses = 0
    for read, share in class_sessions(paths, any_losses=True):
        if isinstance(read, Rejected):
            yield read
        elif difference := first_difference(read):
            yield Rejected.of(str(read.path), difference)
        else:
            waiting.append(read)
            losses += read.game.losses.size
        if losses > _LOSSES_JUDGED_AT_ONCE:
            yield from judge_all(waiting)
            waiting = []
            losses = 0
        progress(share)
    yield from judge_all(waiting)
