"""The sentences of a class, most of them for its debrief. The first sentence of each view says what it found."""

from datetime import datetime
from statistics import fmean

from bandit_tui.core.settings import Settings
from bandit_tui.core.text import counted, printable
from bandit_tui.features.classroom.model.debrief import Debrief, Mistake
from bandit_tui.features.puzzles.words import which_machine, which_machine_gets_the_stake
from bandit_tui.game.review.model.move import Kind, Move
from bandit_tui.game.review.words.moves import gloss_of_the_prices, reason
from bandit_tui.game.review.words.verdict import PSEUDO_REGRET_GLOSS
from bandit_tui.game.session.words import day_in_words
from bandit_tui.kit.captions import class_game_sentence
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed, percent
from bandit_tui.kit.text import Line, Span, Text, bold, dim, line

SCORE_GLOSS = "Score: how well one chose, from 0 to 100, whatever the luck."
NO_SCORE = "These games have no score: the engine cannot price their moves, or the choices matter too little."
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


def deadline_sentence(deadline: datetime) -> str:
    return f"Play ends on {deadline:%A}, {day_in_words(deadline)}, at {deadline:%H:%M} (UTC{deadline:%z})."


def debrief_caption(debrief: Debrief) -> str:
    game = class_game_sentence(debrief.settings)
    seeds = [verdict.session.game.settings.seed for verdict in debrief.verdicts]
    if debrief.set:
        game = f"{printable(debrief.set.title)}: {counted(len(debrief.set.tables), 'table')} against {debrief.rival}."
    elif len(seeds) > 1 and len(set(seeds)) == 1:
        game += " All played the same seed."
    return f"{counted(len(debrief.verdicts), 'student')}. {game}"


def position_question(move: Move) -> Line:
    """Ask which machine to choose in the position before a move."""
    if move.stakes:
        return which_machine_gets_the_stake(move.stakes)
    return which_machine(move.rounds_left)


def on_the_records(settings: Settings) -> str:
    """Say what a record such as "4 of 15" counts, in a game that has such records."""
    if settings.kind != "bernoulli":
        return ""
    return f"A record counts the pulls that {'paid' if settings.rewards else 'were free'}."


def on_the_result(debrief: Debrief) -> list[Text]:
    results = debrief.results
    regret = Notation.of(debrief.settings).regret
    over = ", over all tables" if debrief.set else ""
    won = bold(f"{results['won']} of {len(debrief.verdicts)} beat {debrief.rival}{over}.", "gold")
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
    noun = "pull" if debrief.step == "round" else "move"
    others = ""
    if shares.rival is not None:
        others += f" {debrief.rival} explored in {percent(fmean(shares.rival))}."
    if shares.engine is not None:
        others += f" In the students' places, the engine's best {noun} explored in {percent(fmean(shares.engine))}."
    return [
        line(bold(f"The class explored in {percent(fmean(shares.students))} of its {noun}s.", "gold"), others),
        dim(f"A {noun} explores if its machine is untried, or less known than one that looks better."),
    ]


def on_the_scores(debrief: Debrief) -> list[Text]:
    mean = bold(f"The class's mean score was {fixed(fmean(debrief.scores), 0)} of 100.", "gold")
    usual = debrief.usual_level
    beside = f" In the same games, {usual.name} got {usual.value}." if usual and not debrief.set else ""
    levels = ""
    if debrief.set and debrief.rival_levels:
        levels = " Under the line are rules of thumb, with their mean scores over many such sets."
    elif len(debrief.rival_levels) > 1:
        levels = " Under the line are policies' means over many other seeds."
    return [line(mean, beside), dim(SCORE_GLOSS), dim(f"Each ● is a student.{levels}")]


def on_luck(debrief: Debrief) -> list[Text]:
    if debrief.step == "move":
        return _on_luck_with_stakes(debrief)
    found = debrief.luck
    moved = f"by {fixed(found.luck, 1)}, and choices moved it by {fixed(found.choices, 1)}"
    return [
        bold(f"On average, luck moved a student's lead {moved}.", "gold"),
        f"{counted(found.unlucky, 'student')} chose better than {debrief.rival} and still lost. "
        f"{found.lucky} chose worse and still won.",
        dim("Luck: the part of the lead that the two players' choices do not explain."),
    ]


def _on_luck_with_stakes(debrief: Debrief) -> list[Text]:
    """Count how often the better chooser of two students also had the larger lead."""
    gloss = dim(f"The score judges only the choices. The lead over {debrief.rival} also holds the luck.")
    share = debrief.share_of_upsets
    if share is None:
        return [bold("No two students have a different score, so none chose better.", "gold"), gloss]
    upsets = f"In {percent(share)} of the pairs of students, the one who chose better had the smaller lead."
    return [bold(upsets, "gold"), gloss]


def on_the_mistake(mistake: Mistake, students: int) -> list[Text]:
    move = mistake.example
    price = line(f"The student's choice, machine {move.pull + 1}, had a price of ", bold(fixed(move.price)), ". ")
    explanation = line(price, reason(move, who="The student"))
    return [
        explanation,
        gloss_of_the_prices(move),
        " ",
        line(bold(f"{mistake.students} of {students} made this kind of mistake: ", "gold"), _KINDS[mistake.kind], "."),
        f"Such moves make up {percent(mistake.share_of_price)} of the total price of the class's mistakes.",
    ]


def why_no_mistake(debrief: Debrief) -> str:
    if any(table.moves for table in debrief.verdicts[0].tables):
        return "No student made a mistake: every move was the best pull, or as good."
    return "The engine cannot price the moves of this game, so no mistake can be named."
