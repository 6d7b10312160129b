"""The scenes that only a class has: the way in, the wait for the end of play, and the vote."""

from functools import partial

from msgspec.structs import replace

from bandit_tui.features.classroom.model.admission import LONGEST_CODE, LONGEST_NAME
from bandit_tui.features.classroom.model.record import Seat
from bandit_tui.features.classroom.model.room import Room, Vote
from bandit_tui.features.classroom.words import position_question
from bandit_tui.game.review.model.move import NEGLIGIBLE
from bandit_tui.game.review.words.moves import gloss_of_the_prices, reason
from bandit_tui.game.review.words.tables import prices_of_a_move
from bandit_tui.game.web.model.board import position_faces, stake_row
from bandit_tui.game.web.model.result import LONGEST_BAR, grid_of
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
