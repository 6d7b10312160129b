"""A seat at one game: the live game, its file, and what the player has been shown."""

import os
import shlex
import time
from pathlib import Path

import msgspec

from bandit_tui.core.game import SHOW_LEVELS, Game, Show
from bandit_tui.core.policies.policy import Policy
from bandit_tui.core.settings import Settings
from bandit_tui.play.live_game import LiveGame
from bandit_tui.play.recorder import Recorder
from bandit_tui.storage.folder import short_name
from bandit_tui.storage.history import first_attempt
from bandit_tui.storage.session import Header, Retry, Session, new_header
from bandit_tui.storage.verify import require_genuine


class Player(msgspec.Struct, frozen=True):
    """What holds for every game of one run of the program."""

    name: str
    saves: bool = True


class Seat:
    def __init__(self, live: LiveGame, header: Header, recorder: Recorder | None, ghost: Game | None = None) -> None:
        self.live, self.header, self.recorder, self.ghost = live, header, recorder, ghost
        self.autopilot: Policy = live.settings.policy("ucb")
        self.show: Show = header.show
        self.was_revealed = header.show == "all" or "all" in live.game.show
        self.notice: str | None = None  # shown until the next pull
        self._most_shown: Show = header.show
        self._since = time.monotonic()

    @classmethod
    def new(cls, settings: Settings, show: Show, player: Player, path: Path | None = None) -> "Seat":
        live = LiveGame(settings)
        header = new_header(live.game, player.name, show)
        return cls(live, header, Recorder(header, path) if player.saves else None)

    @classmethod
    def retry(cls, earlier: Session, kept: int, player: Player) -> "Seat":
        """A new session that goes on after the first `kept` rounds of an earlier one."""
        require_genuine(earlier)
        live = LiveGame(earlier.game.settings, earlier.game.prefix(kept))
        header = new_header(live.game, player.name, earlier.header.show, Retry(earlier.id, kept))
        return cls(live, header, Recorder(header) if player.saves else None, earlier.game)

    @classmethod
    def resume(cls, path: Path) -> "Seat":
        recorder, session = Recorder.resume(path)
        seat = cls(LiveGame(session.game.settings, session.game), session.header, recorder, first_attempt(session))
        seat.notice = session.notice
        return seat

    @property
    def path(self) -> Path | None:
        """The file, once it holds a round."""
        return self.recorder.path if self.recorder and self.recorder.saved else None

    @property
    def session(self) -> Session:
        return Session(self.header, self.live.game, self.path)

    def is_saved_in(self, path: Path) -> bool:
        return self.path is not None and os.path.realpath(self.path) == os.path.realpath(path)

    def farewell(self) -> list[str]:
        """Where the game went, and how to get back to it."""
        recorder, lines = self.recorder, []
        if recorder and recorder.trouble:
            unsaved = self.live.played - recorder.saved
            lines.append(f"Could not write {recorder.path}: {recorder.trouble}. Rounds not saved: {unsaved:,}.")
        if recorder and self.path:
            name = shlex.quote(short_name(self.path))
            lines += [f"Saved to {self.path}", f"  bandit-tui replay {name}"]
            if recorder.saved < self.live.settings.rounds:
                lines.append(f"  bandit-tui resume {name}")
        return lines

    def set_show(self, show: Show) -> None:
        self.show = show
        self.note_shown(show)

    def note_shown(self, show: Show) -> None:
        """The next round records the most revealing level since the last one."""
        self._most_shown = max(self._most_shown, show, key=SHOW_LEVELS.index)
        self.was_revealed |= show == "all"

    def pull(self, machine: int, by: str) -> None:
        now = time.monotonic()
        self.live.pull(machine, by, self._most_shown, round((now - self._since) * 1000))
        self._since, self._most_shown, self.notice = now, self.show, None

    def save(self) -> None:
        if self.recorder:
            self.recorder.save(self.live.game)

    def close(self) -> None:
        if self.recorder:
            if self.recorder.trouble:
                self.save()
            self.recorder.close()
