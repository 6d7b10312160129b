"""One person at one game: the rounds, the file, the autopilot, and what they have been shown."""

import math
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

import msgspec
from msgspec.structs import replace

from bandit_tui.core.errors import BanditError
from bandit_tui.core.game import FINISH, HUMAN, Game
from bandit_tui.core.policies.policy import Policy
from bandit_tui.core.settings import Settings
from bandit_tui.game.engine.coverage import require_prices, why_no_prices
from bandit_tui.game.session.live_game import Adviser, LiveGame, NewGame, next_table, policy_for
from bandit_tui.game.session.view import View, Visibility, view_of
from bandit_tui.storage import history
from bandit_tui.storage.history import summarize
from bandit_tui.storage.reader import require_genuine
from bandit_tui.storage.session import Header, Retry, Session, new_header
from bandit_tui.storage.store import FILES, Recording, SaveStatus, Store


class Player(msgspec.Struct, frozen=True):
    """The person at the keyboard, and where their games go."""

    name: str
    saves: bool = True
    store: Store = FILES


class GameSession:
    """One person's game in progress. Every pull is saved before it returns, so nothing unsaved is shown."""

    def __init__(
        self,
        live: LiveGame,
        header: Header,
        recorder: Recording | None,
        first_attempt: Game | None = None,
        store: Store = FILES,
    ) -> None:
        self.live = live
        self.header = header
        self.earlier: tuple[Session, ...] = ()  # the finished tables of a set
        self.first_attempt = first_attempt
        self.visibility = Visibility(header.show, was_revealed="all" in live.game.show)
        self.autopilot: Policy = live.settings.ucb
        self.notice: str | None = None  # shown until the next pull
        self.coach_is_on = header.aids.coached and why_no_prices(live.settings) is None
        self.is_first_ever = False
        self._recorder = recorder
        self._store = store
        self._retried: Session | None = None
        self._adviser = Adviser()
        self._deciding_since = time.monotonic()

    # Ways to begin

    @classmethod
    def new(cls, new_game: NewGame, player: Player, path: Path | None = None) -> Self:
        live = LiveGame(new_game.settings)
        header = new_game.header(live.game, player.name)
        game = cls(live, header, _recorder_for(header, player, path), store=player.store)
        game.autopilot = new_game.autopilot or game.autopilot
        return game

    @classmethod
    def retry(cls, earlier: Session, kept: int, player: Player) -> Self:
        """Begin a new game that goes on after the first `kept` rounds of an earlier one."""
        if kept >= earlier.game.settings.rounds:
            raise BanditError("This is the end of the game. Step back to the round that you want to retry from.")
        earlier.require_help_allowed()
        require_genuine(earlier)
        kept = earlier.game.settings.rounds_of_move(kept).start
        live = LiveGame(earlier.game.settings, earlier.game.prefix(kept))
        header = new_header(live.game, player.name, earlier.header.show, earlier.header.aids, Retry(earlier.id, kept))
        retry = cls(live, header, _recorder_for(header, player), earlier.game, player.store)
        retry._retried = earlier
        return retry

    @classmethod
    def resume(cls, path: Path, store: Store = FILES) -> Self:
        recorder, stored = store.reopen(path)
        live = LiveGame(stored.game.settings, stored.game)
        resumed = cls(live, stored.header, recorder, history.first_attempt(stored), store)
        resumed.earlier = stored.earlier
        resumed.notice = stored.notice
        if stored.header.rated and not stored.header.was_begun_as_rated:
            resumed._amend(replace(stored.header, rated=False))
            resumed.notice = "This game was begun under the earlier rules of the rating, so it goes on unrated."
        live.complete_move()  # a crash may have cut a move short
        if live.played > stored.game.played:
            resumed._save()
        if stored.header.revealed or store.was_revealed(stored.header):
            resumed._note_means_seen()
        return resumed

    @classmethod
    def resume_unless_held(cls, path: Path, held: "GameSession | None", store: Store = FILES) -> "GameSession":
        """Return the game stored at `path`. If that is the game in hand, its file is open already."""
        if held and held.is_saved_in(path) and not held.session.is_over:
            return held
        return cls.resume(path, store)

    # How it stands

    @property
    def settings(self) -> Settings:
        return self.live.settings

    @property
    def finished(self) -> bool:
        return self.live.finished

    @property
    def moves_left(self) -> int:
        return self.settings.moves - self.settings.move_at(self.live.played)

    @property
    def last_machine(self) -> int:
        """The one last pulled, or else the first."""
        if not self.live.played:
            return 0
        return int(self.live.game.pulls["you"][-1])

    def view(self, played: int | None = None) -> View:
        """Return what may be shown now or, while a big stake is being counted out, after fewer rounds."""
        game = self.live.game if played is None else self.live.game.prefix(played)
        view = view_of(game, self.visibility.level, self.first_attempt, hints=self.session.shows_advice)
        return replace(view, quiet=self.header.is_quiet, advises=self.coach_is_on)

    def as_new_game(self) -> NewGame | None:
        """Return a game like this one, unless it is a table of a set."""
        if self.header.set:
            return None
        return NewGame(self.settings, self.header.show, self.header.aids, self.autopilot)

    @property
    def save_status(self) -> SaveStatus | None:
        """How much of the game is saved, or None if it is not to be saved."""
        return self._recorder.status(self.live.game) if self._recorder else None

    @property
    def path(self) -> Path | None:
        """The file, once it holds a round."""
        status = self.save_status
        return status.path if status else None

    @property
    def session(self) -> Session:
        return Session(self.header, self.live.game, self.path, earlier=self.earlier)

    def is_saved_in(self, path: Path) -> bool:
        return self.path is not None and os.path.realpath(self.path) == os.path.realpath(path)

    def is_in_play_like(self, stored: Session) -> bool:
        """Tell whether this game is unfinished, and has the settings of one of the tables of `stored`."""
        return not self.finished and any(table.game.settings == self.settings for table in stored.tables)

    # Help

    def toggle_coach(self) -> None:
        """Turn the coach on or off. The game stays marked once the coach has been on."""
        self.session.require_help_allowed()
        if not self.session.shows_advice:
            raise BanditError("this game is played without hints, so it has no coach")
        require_prices(self.settings)
        self.coach_is_on = not self.coach_is_on
        if not self.header.coached:
            self._amend(replace(self.header, coached=True))

    def reveal(self) -> None:
        self.session.require_help_allowed()
        self.visibility.reveal()
        self._note_means_seen()

    def note_revealed(self, stored: Session) -> None:
        """Mark this game as revealed if `stored`, whose means were shown, has the same settings."""
        if self.is_in_play_like(stored):
            self._note_means_seen()

    def _note_means_seen(self) -> None:
        """Write into the header at once that the means were seen, since no next round may record it."""
        self.visibility.note_revealed()
        if self.header.show != "all" and not self.header.revealed:
            self._amend(replace(self.header, revealed=True))
        self._spoil_the_retried_game()

    def _spoil_the_retried_game(self) -> None:
        if self._retried and self._retried.hides_means:
            self._store.note_revealed(self._retried.header)

    def _amend(self, header: Header) -> None:
        self.header = header
        if self._recorder:
            self._recorder.header = header
            self._recorder.save(self.live.game)

    # Pulling

    def pull(self, machine: int) -> None:
        self._play_move(machine, HUMAN)
        self._save()

    def finish(self, machine: int) -> None:
        """Play all remaining rounds on one machine."""
        while not self.finished:
            self._play_move(machine, FINISH)
        self._save()

    def run_autopilot(self, moves: int, seconds: float = math.inf) -> None:
        """Let the autopilot play so many moves, or fewer if time runs out. A failure loses none."""
        self.session.require_help_allowed()
        deadline = time.monotonic() + seconds
        try:
            for _ in range(min(moves, self.moves_left)):
                machine = self._adviser.next_pull(self.autopilot, self.live)
                if machine is None:
                    break
                self._play_move(machine, self.autopilot.spec)
                if time.monotonic() > deadline:
                    break
        finally:
            self._save()

    def go_to_next_table(self) -> None:
        """Leave a finished table of a set for the next."""
        if not self.finished or self.header.is_last_table:
            return
        begun = next_table(self.session)
        header = begun.header
        self.earlier = begun.earlier
        self.live = LiveGame(header.settings)
        self.visibility = Visibility(header.show)
        self.coach_is_on = self.coach_is_on and why_no_prices(header.settings) is None
        try:
            self.autopilot = policy_for(header.settings, self.autopilot)
        except BanditError:  # it cannot play this table's machines
            self.autopilot = header.settings.ucb
        self._adviser.close()
        self._deciding_since = time.monotonic()
        if self._recorder:
            self._recorder.earlier = self.earlier
        self._amend(header)

    def close(self) -> None:
        self._adviser.close()
        if self._recorder:
            self._recorder.save_final(self.live.game)
            self._recorder.close()

    def _play_move(self, machine: int, by: str) -> None:
        is_last = self.settings.rounds_of_move(self.live.played).stop == self.settings.rounds
        if is_last and self._store.was_revealed(self.header):  # from another terminal, while this one played on
            self._note_means_seen()
        if is_last and self.header.is_last_table and self.header.rated and self._rating_is_taken():
            self._amend(replace(self.header, rated=False))  # stored, since the clock cannot be trusted to tell later
        now = time.monotonic()
        ms = round((now - self._deciding_since) * 1000)
        self.live.move(machine, by, self.visibility.end_round(), ms)
        self._deciding_since = now
        self.notice = None

    def _rating_is_taken(self) -> bool:
        """Tell whether this daily, or a copy of this rated game, has been finished as rated in another file."""
        summary = summarize(self.session)
        with suppress(BanditError):  # without a sessions folder there is no such game
            games = self._store.history().sessions
            return any(game.rated and game.result and game.rated_id == summary.rated_id for game in games)
        return False

    def _save(self) -> None:
        if self.finished:
            self._spoil_the_retried_game()
        if self._recorder is None:
            return
        if self.finished:
            self._recorder.save_final(self.live.game)
        else:
            self._recorder.save(self.live.game)


def _recorder_for(header: Header, player: Player, path: Path | None = None) -> Recording | None:
    if not player.saves:
        return None
    return player.store.record(header, path)
