"""What a student's page shows, from the way in to the vote, and what pressing something on it does."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from msgspec.structs import replace

from bandit_tui.core.errors import BanditError, os_cause
from bandit_tui.features.classroom.model.admission import LONGEST_CODE, LONGEST_NAME
from bandit_tui.features.classroom.model.record import Seat
from bandit_tui.features.classroom.model.room import HostedGame, Room, Vote
from bandit_tui.features.classroom.words import deadline_sentence, position_question
from bandit_tui.game.review.model.move import NEGLIGIBLE
from bandit_tui.game.review.model.verdict import TableVerdict, judge, judge_table
from bandit_tui.game.review.words.moves import gloss_of_the_prices, reason
from bandit_tui.game.review.words.verdict import prices_of_a_move
from bandit_tui.game.session.view import View, view_of
from bandit_tui.game.web.model.board import (
    GoTo,
    MakeMove,
    board_scene,
    on_from_a_result,
    open_place,
    position_faces,
    stake_row,
    the_board,
    way_to,
)
from bandit_tui.game.web.model.result import LONGEST_BAR, grid_of, set_scene, table_scene
from bandit_tui.game.web.model.scene import Action, Button, MachineRow, Questionnaire, Scene, TextField, prose
from bandit_tui.game.web.words import NAME, rules
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed
from bandit_tui.kit.text import bold, dim, plain
from bandit_tui.storage.session import Session

_WAIT = "Your result will appear here when your lecturer ends play, since others are playing on the same means."
_NO_SUCH_SEAT = "This link was cut short, or it belongs to another game. Open the whole link that you were sent."
_ABOUT_THE_TRUTH = (
    "Play ended before you had finished. It may be reopened, so the true means are still hidden. If you look at them "
    "now, your game is marked as revealed."
)
_NOT_SAVED = "The host could not save that, so it was not played. The fault has been reported. Try again soon."
_UNREADABLE = "Your game cannot be opened. The fault has been reported. Reload this page later."


class JoinClass(Action, frozen=True):
    code: str = ""
    name: str = ""


class CastVote(Action, frozen=True):
    game: str
    machine: int


def join_scene(room: Room, has_a_key: bool) -> Scene:
    """Ask for the code and a name, or say at once why no one can join. A key that was given has led to no seat."""
    if has_a_key and room.record.has_roster:
        return notice_scene(NAME, _NO_SUCH_SEAT)
    if reason := room.why_no_one_can_join:
        return notice_scene(NAME, reason)
    game = room.record.game
    fields = [
        TextField("code", "Code that you were given", LONGEST_CODE, is_numeric=room.record.code.isdigit()),
        TextField("name", "Your name", LONGEST_NAME),
    ]
    form = Questionnaire(fields, Button("Play", JoinClass(), is_main=True))
    return Scene(key="join", title=NAME, parts=[prose(*rules(game.settings, game.is_quiet)), form])


def notice_scene(title: str, text: str) -> Scene:
    return Scene(key=title, title=title, parts=[prose(text)], announcement=text)


def waiting_scene() -> Scene:
    """Keep the result from a student who has finished, while others still play on the same means."""
    return notice_scene("You have finished", _WAIT)


def end_of_a_study(session: Session) -> Scene:
    """Thank a participant. A result would tell the next participant what the study looks for."""
    if session.is_over:
        return notice_scene("You have finished", "Your choices are saved. Thank you for taking part.")
    return notice_scene("Play has ended", "Your choices so far are saved. Thank you for taking part.")


def with_offer_of_the_truth(scene: Scene, action: Action) -> Scene:
    parts = [prose(_ABOUT_THE_TRUTH), *scene.parts]
    return replace(scene, parts=parts, buttons=[*scene.buttons, Button("Show the true means", action)])


def vote_scene(vote: Vote, seat: Seat, game: str) -> Scene:
    """Put the debrief's position to one student and, once the lecturer shows it, the answer."""
    move = vote.move
    notation = Notation.of(move.game.settings)
    chosen = vote.choices.get(seat.number)
    if vote.is_answered:
        verdict = bold(f"Machine {move.best_pull + 1} is the best choice.", "gold")
        if chosen is not None and move.prices[chosen] < NEGLIGIBLE:
            verdict = bold(f"Your vote for machine {chosen + 1} was right.", "good")
        elif chosen is not None:
            own = f"You voted for machine {chosen + 1}, which has a price of {fixed(move.prices[chosen])}."
            verdict = bold(f"{verdict.text} {own}", "gold")
        prices = grid_of(dim("What was known"), prices_of_a_move(move, bar=LONGEST_BAR))
        in_the_game = f"In the game that this position comes from, the student chose machine {move.pull + 1}."
        parts = [prose(verdict, in_the_game, reason(move, who="The student")), prices, prose(gloss_of_the_prices(move))]
        return Scene(key="answer", title="The answer", parts=parts, announcement=verdict.text)
    faces = position_faces(move.seen, notation, partial(CastVote, game))
    talk = "This position comes from a game of your class. Vote for a machine."
    if chosen is not None:
        faces[chosen] = replace(faces[chosen], outcome="Your vote")
        talk = f"You have voted for machine {chosen + 1}. You can change that until the answer is shown."
    question = position_question(move)
    stakes = stake_row(move.stakes, move=0)
    parts = [prose(talk), *stakes, MachineRow(question, faces)]
    return Scene(key="vote", title="Vote", parts=parts, announcement=f"{talk} {plain(question)}")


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
            return vote_scene(vote, self._seat, self._game_name)
        game = self._own_game()
        if game is None:
            return notice_scene("Something went wrong", _UNREADABLE)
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
            return end_of_a_study(session)
        if not _is_begun(session):
            return notice_scene("Play has ended", "You made no move in this game, so there is no result.")
        if not self._may_see_results(has_ended):
            return waiting_scene()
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
            scene = with_offer_of_the_truth(scene, ShowTruth(self._game_name))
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
