"""What one student's page shows, and what pressing something on it does."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from msgspec.structs import replace

from bandit_tui.core.errors import BanditError, os_cause
from bandit_tui.features.classroom.host import scenes
from bandit_tui.features.classroom.host.scenes import CastVote
from bandit_tui.features.classroom.model.hosted_game import HostedGame
from bandit_tui.features.classroom.model.record import Seat
from bandit_tui.features.classroom.model.room import Room
from bandit_tui.features.classroom.words import deadline_sentence
from bandit_tui.game.review.model.verdict import TableVerdict, judge, judge_table
from bandit_tui.game.session.view import View, view_of
from bandit_tui.game.web.model.board import MakeMove, board_scene
from bandit_tui.game.web.model.result import set_scene, table_scene
from bandit_tui.game.web.model.scene import Action, Scene, prose
from bandit_tui.game.web.model.way import GoTo, on_from_a_result, open_place, the_board, way_to
from bandit_tui.kit.text import dim
from bandit_tui.storage.session import Session

_NOT_SAVED = "The host could not save that, so it was not played. The fault has been reported. Try again soon."
_UNREADABLE = "Your game cannot be opened. The fault has been reported. Reload this page later."


class ShowTruth(Action, frozen=True):
    """Asks for the true means of a table that the end of play has cut short."""

    game: str


SeatAction: TypeAlias = MakeMove | GoTo | ShowTruth | CastVote


class Desk:
    """One seat's way through the class's games. It must be used by one thread at a time."""

    def __init__(self, room: Room, seat: Seat) -> None:
        self._room = room
        self._seat = seat
        self._wanted = GoTo(self._game_name, "whole")  # where the student last went
        self._actions = 0
        self._has_just_moved = False
        self._judged: TableVerdict | None = None  # the last table, whose review asks for it at every step

    @property
    def version(self) -> str:
        """A text that changes whenever the scene does."""
        vote = self._room.vote
        return f"{self._game_name} {self._room.has_ended} {vote and vote.is_answered} {self._actions}"

    @property
    def wants_many_games(self) -> bool:
        """Whether the scene is that of the thousand games, which can take far longer than a verdict."""
        return self._wanted.place == "many games"

    @property
    def _game_name(self) -> str:
        return f"game {self._room.record.game_number}"

    # Acting

    def act(self, action: SeatAction) -> str:
        """Do what was asked, unless that is a repeat or out of date. Return what went wrong, if anything did."""
        if action.game != self._game_name:
            return ""
        self._actions += 1
        if isinstance(action, CastVote):
            self._vote(action.machine)
        elif game := self._own_game():
            try:
                self._act_on(game, action)
            except OSError as error:
                cause = os_cause(error)
                self._note_trouble(f"{self._seat.name}'s move could not be saved, and was not played: {cause}")
                return _NOT_SAVED
        return ""

    def _act_on(self, game: HostedGame, action: MakeMove | GoTo | ShowTruth) -> None:
        if not isinstance(action, ShowTruth):
            # A move leads to its table too, since the page may have been there already when the host was restarted.
            self._wanted = action if isinstance(action, GoTo) else GoTo(action.game, "board", action.table)
            if self._wanted.leaves_the_table_of(game.session):
                game.go_to_next_table()
        session = game.session
        has_ended = self._room.has_ended
        match action:
            case MakeMove() if not has_ended and action.is_next_in(session):
                game.move(action.machine, action.to_the_end, action.ms)
                self._note_trouble(None)
                self._has_just_moved = True
            case ShowTruth() if has_ended and _was_cut_short(session) and not session.header.is_quiet:
                game.reveal()
                self._note_trouble(None)

    def _vote(self, machine: int) -> None:
        vote = self._room.vote
        if vote and not vote.is_answered and 0 <= machine < len(vote.move.prices):
            vote.choices[self._seat.number] = machine

    def _own_game(self) -> HostedGame | None:
        try:
            return self._room.game_of(self._seat)
        except (BanditError, OSError) as error:  # its message may hold a seed or a path, so it is for the lecturer
            self._note_trouble(f"{self._seat.name}'s game cannot be opened: {error}")
            return None

    def _note_trouble(self, sentence: str | None) -> None:
        self._room.note_trouble(self._seat.file, sentence)

    # Showing

    def prepare_scene(self) -> Callable[[], Scene] | Scene:
        """Return the scene or, if it needs the engine's verdict, the slow function that makes it."""
        if vote := self._room.vote:
            return scenes.vote_scene(vote, self._seat, self._game_name)
        game = self._own_game()
        if game is None:
            return scenes.notice_scene("Something went wrong", _UNREADABLE)
        session = game.session
        has_ended = self._room.has_ended
        is_over = session.is_over or has_ended
        wanted = self._wanted if self._wanted.game == self._game_name else GoTo(self._game_name, "whole")
        here = open_place(wanted, session, is_over, self._may_see_results(has_ended))
        scene = self._scene_at(here, session, has_ended)
        trail = way_to(here, session, is_over)
        if session.is_over and here.place != "board":
            trail.insert(0, the_board(self._game_name, session))
        if isinstance(scene, Scene):
            return replace(scene, trail=trail)
        return lambda: replace(scene(), trail=trail)

    def _scene_at(self, here: GoTo, session: Session, has_ended: bool) -> Callable[[], Scene] | Scene:
        if here.place == "board":
            return self._board(session)
        if session.header.is_quiet:
            return scenes.end_of_a_study(session)
        if not _is_begun(session):
            return scenes.notice_scene("Play has ended", "You made no move in this game, so there is no result.")
        if not self._may_see_results(has_ended):
            return scenes.waiting_scene()
        if here.place == "whole" and session.header.set:
            return partial(self._result_of_set, session)
        return partial(self._after_a_table, session, here, has_ended)

    def _may_see_results(self, has_ended: bool) -> bool:
        game = self._room.record.game
        return not game.is_quiet and (has_ended or not game.shares_means)

    def _board(self, session: Session) -> Scene:
        header = session.header
        advises = self._room.record.game.advises

        def view_after(played: int) -> View:
            view = view_of(session.game.prefix(played), header.show, hints=session.shows_advice)
            return replace(view, quiet=header.is_quiet, advises=advises)

        shows_results = self._may_see_results(has_ended=False)
        scene = board_scene(session, view_after, self._game_name, shows_results, self._has_just_moved)
        self._has_just_moved = False
        deadline = self._room.record.deadline
        if deadline and not _is_begun(session):
            return replace(scene, parts=[prose(dim(deadline_sentence(deadline))), *scene.parts])
        return scene

    def _after_a_table(self, session: Session, here: GoTo, has_ended: bool) -> Scene:
        table = session.table(here.table)
        if self._judged is None or self._judged.game is not table.game:
            self._judged = judge_table(table)
        scene = table_scene(replace(self._judged, session=table), here)
        if here.place not in ("table", "whole"):
            return scene
        if table.hides_means:
            scene = scenes.with_offer_of_the_truth(scene, ShowTruth(self._game_name))
        onward = on_from_a_result(session, self._game_name, is_over=session.is_over or has_ended)
        return replace(scene, buttons=[*scene.buttons, *onward])

    def _result_of_set(self, session: Session) -> Scene:
        scene = set_scene(judge(session), self._game_name)
        if session.is_over:
            return scene
        unfinished = "Play ended before you had finished, so the set has no score. Each table has its own review."
        return replace(scene, parts=[prose(unfinished), *scene.parts], announcement=unfinished)


def _is_begun(session: Session) -> bool:
    return bool(session.earlier or session.game.played)


def _was_cut_short(table: Session) -> bool:
    """Tell whether a table was begun and not finished, and still hides its true means."""
    return table.game.played > 0 and not table.game.finished and not table.header.revealed
