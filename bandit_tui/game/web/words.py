"""The sentences that only the web page needs."""

from bandit_tui.core.game import SIDES, Game
from bandit_tui.core.settings import Settings
from bandit_tui.core.text import counted
from bandit_tui.game.board.model import BoardState, Comparison
from bandit_tui.game.board.words import (
    A_STAKE,
    a_pull,
    brief_outcomes,
    last_pulls,
    stake_outcome,
    stake_question,
    the_aim,
)
from bandit_tui.game.review.words.verdict import PSEUDO_REGRET_GLOSS
from bandit_tui.game.session.view import View
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import percent
from bandit_tui.kit.text import Line, Span, Text, bold, joined, line
from bandit_tui.storage.session import Header

NAME = "bandit-tui"
CURVE_GLOSSES = {
    "total": "",
    "regret": "How far each is behind the best machine.",
    "pseudo-regret": PSEUDO_REGRET_GLOSS,
}
ABOUT_THE_TIMELINE = "Under the chart are the machines pulled. A dot stands for several, and a lit move is flagged."


def rules(settings: Settings, is_quiet: bool) -> list[Text]:
    """Explain the game to someone who has never seen it."""
    notation = Notation.of(settings)
    sentences = []
    if settings.opening_counts:
        sentences.append("Each machine shows how its earlier pulls went.")
    if settings.stakes:
        sentences.append(A_STAKE)
    if not is_quiet:
        sentences.append(f"Your rival is a program, {settings.rival_policy.title}.")
    return [line(bold(the_aim(notation)), " ", a_pull(notation, with_marks=False)), " ".join(sentences)]


def question(view: View) -> Text:
    if view.stakes:
        return stake_question(view, BoardState())
    left = view.rounds - view.played
    if left == 1:
        return bold(f"Which machine gets the {'last' if view.played else 'only'} pull?", "gold")
    return bold(f"{left:,} pulls left. Pick a machine.", "gold")


def counting(view: View) -> Text:
    """Say how much of a stake has been counted up."""
    assert view.last_stake
    return bold(f"Pull {view.last_stake.pulls:,} of {view.stakes[view.move]:,}", "gold")


def before_finishing(view: View, machine: int) -> str:
    return f"Put all {view.rounds - view.played:,} pulls that are left on machine {machine + 1}? That ends the game."


def prompt_over_pins(view: View, with_the_goal: bool) -> Line:
    """Say in two short lines what the latest round gave, and what is left to do.

    Without the goal they stand beside a button, and must be shorter still.
    """
    outcomes = []
    for side, player, whose in zip(SIDES, view.players, ("Your pull", f"{view.short_name('rival')}'s"), strict=False):
        if player.last and with_the_goal:
            outcomes.append(Span(f"{whose} {Notation.of(view).pull_outcome(player.last.loss)}.", side))
        elif player.last:
            outcomes.append(Span(f"{view.short_name(side)}: {brief_outcomes(view, player.last.loss)[0]}.", side))
    outcomes = outcomes or [bold("Pick a machine to pull.")]
    aim = "Earn more" if Notation.of(view).rewards else "Lose less"
    goal = f"{aim} than {view.rival_title}. " if with_the_goal else ""
    left = counted(view.rounds - view.played, "pull")
    return joined([joined(outcomes, " "), bold(f"{goal}{left} left.", "gold")], "\n")


def latest_outcome(view: View) -> Text:
    """Say what the latest move gave."""
    return stake_outcome(view) if view.stakes else last_pulls(view, machine="machine ")


def outcome_on_the_machine(view: View) -> str:
    """Say the same in the few words that fit on a machine."""
    notation = Notation.of(view)
    stake = view.last_stake
    if stake and stake.pulls > 1 and notation.is_bernoulli:
        return f"+{stake.pulls - stake.loss:,.0f} {notation.words.wins.lower()} in {stake.pulls:,}"
    if stake and stake.pulls > 1:
        return notation.outcome(stake.loss, stake.pulls).capitalize()
    assert view.you.last
    return notation.pull_outcome(view.you.last.loss).removeprefix("was ").capitalize()


def pins_in_words(view: View, comparison: Comparison, machine: int) -> str:
    """Tell a screen reader what a machine's pins and figures show."""
    noun = Notation.of(view).words.noun
    sentences = []
    for player in comparison.players:
        pin = player.pins[machine]
        facts = ["untried"]
        if pin.head is not None:
            facts = [f"{pin.pulls} {'pull' if pin.pulls == '1' else 'pulls'}", f"average {noun} {pin.average}"]
            facts += [f"index {pin.index}"] if pin.index else []
        sentences.append(f"{player.name}: {', '.join(facts)}")
        if pin.pick:
            sentences.append(f"{player.name} pulls it next" if pin.pick == "next" else f"{view.ucb_title} advises it")
    return ". ".join(sentences)


def table_name(header: Header) -> str:
    """Name a table of a set, or a game by itself."""
    if not header.set:
        return "Second try" if header.retry_of else NAME
    return f"Table {header.table} of {len(header.set.tables)}"


def own_outcome(game: Game) -> str:
    """Say how far the player got and what that gave, which tells nothing of the rival or the true means."""
    outcome = Notation.of(game.settings).outcome(game.total_loss("you"), game.played)
    return f"You played {game.played:,} of {counted(game.settings.rounds, 'round')}, and your pulls {outcome}."


def true_mean(view: View, machine: int) -> str:
    """Say how good a machine really is, if the view shows that."""
    if view.truth is None:
        return ""
    notation = Notation.of(view)
    mean = view.truth.means[machine]
    truth = f"true mean {notation.shown(mean)}"
    if notation.is_bernoulli:
        truth = f"really {percent(1 - mean)}"
    return f"{truth}, the best" if view.truth.gaps[machine] == 0 else truth
