"""The one interface through which games are saved and found again, and the store that keeps them in a folder."""

from pathlib import Path
from typing import Protocol

from bandit_tui.core.game import Game
from bandit_tui.core.progress import Progress, silent
from bandit_tui.storage.disclosure import remember_revealed, was_revealed
from bandit_tui.storage.history import History, read_history
from bandit_tui.storage.reader import read_session
from bandit_tui.storage.recorder import Recorder, SaveStatus
from bandit_tui.storage.session import Header, Session


class Recording(Protocol):
    """Keeps one game saved as it is played."""

    header: Header  # it may gain a fact during play

    def save(self, game: Game) -> None:
        """Store the rounds that are not stored yet. Trouble shows in `status`, and is never raised."""

    def save_final(self, game: Game) -> None:
        """Store a game that is over or is being left, as durably as the store can."""

    def status(self, game: Game) -> SaveStatus:
        """Say how much of the game is stored, and where."""

    def close(self) -> None:
        """Let go of the game, so that it can be reopened."""


class Store(Protocol):
    """Where one person's games are kept."""

    def record(self, header: Header, path: Path | None = None) -> Recording:
        """Begin to save a new game: under `path`, or else under a name of the store's choice."""

    def reopen(self, path: Path) -> tuple[Recording, Session]:
        """Take hold of an unfinished game, to go on with it."""

    def read(self, path: Path) -> Session:
        """Return a stored game, or raise a `BanditError` that says why it cannot be read."""

    def history(self, progress: Progress = silent) -> History:
        """Return a summary of every game."""

    def note_revealed(self, header: Header) -> None:
        """Remember that an unfinished game's means were seen from outside it."""

    def was_revealed(self, header: Header) -> bool:
        """Tell whether `note_revealed` was called for this game."""


class FolderStore:
    """Keeps games as files, by default in the sessions folder."""

    record = staticmethod(Recorder)
    reopen = staticmethod(Recorder.resume)
    read = staticmethod(read_session)
    history = staticmethod(read_history)
    note_revealed = staticmethod(remember_revealed)
    was_revealed = staticmethod(was_revealed)


FILES: Store = FolderStore()
