"""One file that was handed in: verified, and cut down so that a thousand long games fit in memory."""

import hashlib
import unicodedata
from pathlib import Path

import msgspec
import numpy as np

from bandit_tui.core.game import Game, Show
from bandit_tui.core.machines.machine import Machine
from bandit_tui.core.regret import Score
from bandit_tui.core.settings import Settings
from bandit_tui.core.text import printable
from bandit_tui.storage.reader import read_session
from bandit_tui.storage.session import Session
from bandit_tui.storage.verify import require_genuine

_FEWEST_TIMED_PULLS = 3  # fewer could agree by chance


class Conditions(msgspec.Struct, frozen=True):
    """All that two games must share for their results to be compared."""

    seed: int
    rounds: int
    machines: tuple[Machine, ...]
    sigma: float
    alpha: float
    rival: tuple[str | float, ...]
    show: Show

    @classmethod
    def of(cls, session: Session) -> "Conditions":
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


class Submission(msgspec.Struct, frozen=True):
    player: str
    file: str
    settings: Settings
    conditions: Conditions
    played: int
    score: Score
    marks: tuple[str, ...]
    fingerprints: frozenset[str | bytes]  # two submissions that share one are duplicates

    @property
    def finished(self) -> bool:
        return self.played == self.settings.rounds


def read_submission(path: Path) -> Submission:
    """Raises a FileError if the file cannot be read, or is not what its seed deals."""
    session = read_session(path, any_losses=True)
    require_genuine(session)
    game = session.game
    return Submission(
        player=session.header.player,
        file=printable(str(path)),
        settings=game.settings,
        conditions=Conditions.of(session),
        played=game.played,
        score=game.score("you"),
        marks=session.marks,
        fingerprints=_fingerprints(session.header.player, game),
    )


def _fingerprints(player: str, game: Game) -> frozenset[str | bytes]:
    name = unicodedata.normalize("NFKC", player).casefold().strip()
    if np.count_nonzero(game.ms) < _FEWEST_TIMED_PULLS:
        return frozenset({name})
    # The same pulls and decision times under another name are a copy.
    timed_pulls = game.pulls["you"].tobytes() + game.ms.tobytes()
    return frozenset({name, hashlib.sha256(timed_pulls).digest()})
