"""What a stored game may show. Every command that prints from a session asks here.

A finished game shows everything. An unfinished one shows only what its player could see, unless it is revealed, and a
rated one cannot be revealed.
"""

from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from bandit_tui.core.game import Show
from bandit_tui.storage.folder import home
from bandit_tui.storage.session import Header, Session

Value = TypeVar("Value")


class Disclosure(msgspec.Struct, frozen=True):
    """Which facts of one game may be shown."""

    show: Show
    seed: bool

    @property
    def rival(self) -> bool:
        """Whether the rival's pulls and totals so far, and both players' regret, may be shown."""
        return self.show != "blind"

    @property
    def means(self) -> bool:
        """Whether the true means may be shown, and with them pseudo-regret and the losses that no one pulled."""
        return self.show == "all"


def disclosure_of(session: Session) -> Disclosure:
    """Return what may be shown of a game, or of one table of a set, without revealing it."""
    header = session.header
    has_a_secret_seed = (header.was_begun_as_rated or bool(header.hosted)) and not session.is_over
    return Disclosure(header.show if session.hides_means else "all", seed=not has_a_secret_seed)


def disclose(session: Session, reveal: bool) -> Disclosure:
    """Return what may be shown of a game under `--reveal`, or without it. A game that is revealed is noted as such."""
    if not reveal or session.refuses_help:
        return disclosure_of(session)
    if session.hides_means:
        remember_revealed(session.header)
    return Disclosure("all", seed=True)


def shown_if(is_allowed: bool, value: Value) -> Value | None:
    return value if is_allowed else None


def remember_revealed(header: Header) -> None:
    """Note that an unfinished game was looked into.

    Its file may be someone else's, or be open in another process, so the note is kept in the viewer's own folder.
    """
    with suppress(OSError):
        note = _note_for(header)
        note.parent.mkdir(parents=True, exist_ok=True)
        note.touch()


def was_revealed(header: Header) -> bool:
    try:
        return _note_for(header).exists()
    except OSError:
        return False


def _note_for(header: Header) -> Path:
    import hashlib  # a game does not wait for it to start

    which_game = msgspec.json.encode([header.started, header.settings.seed, header.machines])
    return home() / ".revealed" / hashlib.sha256(which_game).hexdigest()[:24]
