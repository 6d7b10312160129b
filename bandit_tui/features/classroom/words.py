"""The sentences of the debrief. The first sentence of each view says what the view found."""

from statistics import fmean

from bandit_tui.core.text import counted
from bandit_tui.features.classroom.model.debrief import Debrief, Mistake
from bandit_tui.features.puzzles.words import PRICE_GLOSS
from bandit_tui.game.review.model.move import Kind
from bandit_tui.game.review.words.moves import reason
from bandit_tui.kit.captions import class_game_sentence
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed, percent
from bandit_tui.kit.text import Span, Text, bold, dim, line

PSEUDO_REGRET_GLOSS = "Pseudo-regret: how far each pull's mean was from the best mean, added up."
ACCURACY_GLOSS = "Accuracy: how well one chose. The best pulls score 100, random ones about 0."
SCORE_GLOSS = "Score: how well one chose at the tables of a set, from 0 to 100."
NO_LUCK_WITH_STAKES = (
    "The rival chooses in every round and the students only at each stake, so a lead is not split here."
)
NO_ACCURACY = "These games have no accuracy: the engine cannot price their moves, or the choices matter too little."
_KINDS = {
    Kind.NOT_EXPLORING: "playing safe when it paid to learn more",
    Kind.NO_SECOND_CHANCE: "giving up on a machine after one bad pull",
    Kind.LATE_EXPLORING: "exploring when it was too late to gain by it",
    Kind.LEFT_AFTER_ONE_BAD_PULL: "leaving a good machine after one bad pull",
    Kind.LEFT_A_GOOD_MACHINE: "leaving a good machine for one that looked worse",
    Kind.STAYED_ON_A_POOR_MACHINE: "staying on a machine when another looked better",
    Kind.NEEDLESS_EXPLORING: "exploring a machine that was unlikely to be the best",
    Kind.WORSE_BET: "pulling a machine that promised less than another",
}


def debrief_caption(debrief: Debrief) -> str:
    return f"{counted(len(debrief.verdicts), 'student')}. {class_game_sentence(debrief.settings)}"


def on_the_result(debrief: Debrief) -> list[Text]:
    results = debrief.results
    regret = Notation.of(debrief.settings).regret
    won = bold(f"{results['won']} of {len(debrief.verdicts)} beat {debrief.rival}.", "gold")
    texts: list[Text] = [
        line(won, f" {results['tied']} tied, and {results['lost']} lost."),
        f"The class's mean pseudo-regret was {regret(debrief.regret.means[-1])}, "
        f"and {debrief.rival}'s was {regret(debrief.rival_regret.means[-1])}.",
        dim(PSEUDO_REGRET_GLOSS),
    ]
    if debrief.left_out:
        texts.append(dim(f"Left out as unfinished, repeated or of another kind: {counted(debrief.left_out, 'game')}."))
    if debrief.rejected:
        texts.append(Span(f"{counted(len(debrief.rejected), 'file')} rejected. bandit-tui standings says why.", "warn"))
    return texts


def on_exploring(debrief: Debrief) -> list[Text]:
    shares = debrief.exploring
    others = f" {debrief.rival} explored in {percent(fmean(shares.rival))}."
    if shares.engine is not None:
        others += f" In the students' places, the engine's best pull explored in {percent(fmean(shares.engine))}."
    return [
        line(bold(f"The class explored in {percent(fmean(shares.students))} of its pulls.", "gold"), others),
        dim("A pull explores if its machine is untried, or less known than one that looks better."),
    ]


def on_accuracy(debrief: Debrief) -> list[Text]:
    mean = bold(f"The class's mean accuracy was {fixed(fmean(debrief.accuracies), 0)}.", "gold")
    return [line(mean, " Each ● is a student."), dim(ACCURACY_GLOSS)]


def on_luck(debrief: Debrief) -> list[Text]:
    found = debrief.luck
    moved = f"by {fixed(found.luck, 1)}, and choices moved it by {fixed(found.choices, 1)}"
    return [
        bold(f"On average, luck moved a student's lead {moved}.", "gold"),
        f"{counted(found.unlucky, 'student')} chose better than {debrief.rival} and still lost. "
        f"{found.lucky} chose worse and still won.",
        dim("Luck: the part of the lead that the two players' choices do not explain."),
    ]


def on_the_mistake(mistake: Mistake, students: int) -> list[Text]:
    move = mistake.example
    return [
        line(reason(move, who="The student"), " The move had a price of ", bold(fixed(move.price)), "."),
        dim(PRICE_GLOSS),
        " ",
        line(bold(f"{mistake.students} of {students} made this kind of mistake: ", "gold"), _KINDS[mistake.kind], "."),
        f"Such moves make up {percent(mistake.share_of_price)} of the total price of the class's mistakes.",
    ]


def why_no_mistake(debrief: Debrief) -> str:
    if debrief.verdicts[0].moves:
        return "No student made a mistake: every move was the best pull, or as good."
    return "The engine cannot price the moves of this game, so no mistake can be named."
