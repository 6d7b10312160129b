"""The class's costliest common mistake, as a position to put to the room."""

from bandit_tui.features.classroom.model.debrief import Mistake
from bandit_tui.features.puzzles.model.puzzle import MOST_MACHINES, Position
from bandit_tui.features.puzzles.views import position_cabinets, which_machine
from bandit_tui.game.review.model.move import Kind, Move
from bandit_tui.game.review.views.moves import position_table
from bandit_tui.game.review.words.moves import reason
from bandit_tui.kit.layout import centred, paragraphs
from bandit_tui.kit.numbers import fixed, percent
from bandit_tui.kit.text import Line, Text, bold, button, dim, line

_ROWS_FOR_TALL_MACHINES = 28
_KINDS = {
    Kind.NOT_EXPLORING: "playing safe when it paid to learn more",
    Kind.NO_SECOND_CHANCE: "giving up on a machine after one bad pull",
    Kind.LATE_EXPLORING: "exploring when it was too late to gain by it",
    Kind.LEFT_AFTER_ONE_BAD_PULL: "leaving a good machine after one bad pull",
    Kind.LEFT_A_GOOD_MACHINE: "leaving a good machine for one that looked worse",
    Kind.STAYED_ON_A_POOR_MACHINE: "staying on a machine when another looked better",
    Kind.NEEDLESS_EXPLORING: "exploring a machine that was unlikely to be the best",
    Kind.WORSE_BET: "taking the worse bet",
}


def mistake_page(mistake: Mistake, students: int, answered: bool, named: bool, width: int, height: int) -> list[Line]:
    """Its kind would give the answer away, so that comes with it."""
    move = mistake.example
    whose = f"{mistake.made_by}'s game" if named else "a game of this class"
    question: list[Text] = [which_machine(move.rounds_left), dim(f"From {whose}.")]
    words: list[Text] = [button("Enter", "Show the answer", "enter")]
    if answered:
        words = [
            line(reason(move, who="The student"), " That gave away ", bold(fixed(move.price)), "."),
            " ",
            line(
                bold(f"{mistake.students} of {students} made this kind of mistake: ", "gold"), _KINDS[mistake.kind], "."
            ),
            f"It was {percent(mistake.share_of_price)} of all that the class's moves gave away.",
        ]
    return [
        *centred(paragraphs(question, width), width),
        [],
        *_position(move, answered, width, tall=height >= _ROWS_FOR_TALL_MACHINES),
        [],
        *centred(paragraphs(words, width), width),
    ]


def _position(move: Move, answered: bool, width: int, tall: bool) -> list[Line]:
    settings = move.game.settings
    table = centred(position_table(move, width, answered), width)
    if settings.kind != "bernoulli" or settings.arms > MOST_MACHINES:
        return table
    position = Position.of(move.seen, move.rounds_left)
    if not answered:
        return position_cabinets(position, width, tall, pullable=False)
    return [*position_cabinets(position, width, tall, move.pull, move.best_pull, pullable=False), *table]
