"""The one line of guidance above the machines, and the welcome that stands where the chart will be."""

from bandit_tui.core.text import counted
from bandit_tui.game.board.state import BoardState
from bandit_tui.game.session.view import View
from bandit_tui.kit.layout import apart, centred, first_fit, paragraphs, width_of
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.text import Line, Span, bold, button, dim, joined, line

_PULLS_PER_TIP = 2
_STREAK = 8  # pulls of one machine, after which the player seems to have settled
_WORTH_FINISHING = 10  # rounds


def hint_line(view: View, state: BoardState, width: int, all_in_sight: bool) -> Line:
    if offer := _offer_to_finish(view, state):
        return first_fit(width, *offer)
    tip = _tip(view, state)
    if tip and width_of(tip) <= width:
        return [Span(tip, "gold")]
    if view.played and not all_in_sight:
        pulls = _last_pulls(view)
        return first_fit(width, line(dim(f"{view.arms} machines. "), pulls), pulls)
    goal = Notation.of(view).words.goal.format(view.rival_title)
    legend = _legend(view)
    if width_of(line(goal, legend)) < width:
        return apart(goal, legend, width)
    return first_fit(width, goal, goal.partition(",")[0] + ".")


def _offer_to_finish(view: View, state: BoardState) -> list[Line]:
    left = view.rounds - view.played
    if view.you.last is None or view.you.last.machine != state.selected or left < _WORTH_FINISHING:
        return []
    if view.watched or view.played < _STREAK or (view.you.pulls[-_STREAK:] != state.selected).any():
        return []
    question = Span(f"Staying with machine {state.selected + 1}?  ", "gold")
    return [
        line(question, button("f", f"pulls it for the last {counted(left, 'round')}.")),
        line(question, button("f", "pulls it to the end.")),
    ]


def _tip(view: View, state: BoardState) -> str | None:
    """In a person's first game, one thing at a time."""
    if not state.with_tips or not view.played:
        return None
    tips = _tips(view)
    position = (view.played - 1) // _PULLS_PER_TIP
    return tips[position] if position < len(tips) else None


def _tips(view: View) -> list[str]:
    notation = Notation.of(view)
    words = notation.words
    tips = [_first_tip(view, notation), f"The tables count pulls, and the average {words.noun} ● that they gave."]
    if view.hints:
        tip = "┤" if notation.rewards else "├"
        tips.append(f"Best case {tip}: the average, with a benefit of the doubt that pulls wear down.")
        if view.kind != "real":
            beyond = "above 1" if notation.rewards else "below 0"
            tips.append(f"A best case can be {beyond}, since it is a hope and not a forecast.")
        tips.append(f"UCB always pulls the {words.best} best case. Your ▸ is what it would do as you.")
    if view.you.curves.regret is not None:
        tips.append("The chart is regret: how far each total is behind the best machine's average.")
    if view.rival:
        tips.append(f"{view.rival_title} plays the very same machines, so you can learn from its table too.")
    tips.append("Try other machines, or stay with the best so far? Knowing when is the game.")
    return tips


def _first_tip(view: View, notation: Notation) -> str:
    if view.kind != "bernoulli":
        return f"Each pull gives a random {notation.words.noun}, around that machine's own hidden average."
    if notation.rewards:
        return "A pull pays 1 ($) or nothing (·). Each machine has its own hidden odds."
    return "A pull is free ($) or costs 1 (·). Each machine has its own hidden odds."


def _legend(view: View) -> Line:
    notation = Notation.of(view)
    if view.kind != "bernoulli":
        return line(Span("▁▄▇", "you"), dim(f" {notation.words.noun}"))
    return line(Span("$", "good"), dim(" pays  · does not" if notation.rewards else " free  · costs 1"))


def _last_pulls(view: View) -> Line:
    notation = Notation.of(view)
    pulls = []
    for player, whose, style in ((view.you, "Your", "you"), (view.rival, f"{view.rival_title}'s", "rival")):
        if player and player.last:
            outcome = notation.pull_outcome(player.last.loss)
            pulls.append(Span(f"{whose} pull of {player.last.machine + 1} {outcome}.", style))
    return joined(pulls, "  ")


def welcome(view: View, width: int, height: int) -> list[Line]:
    """Until the first pull."""
    keys = Span(f" {pull_keys(view.arms)} ", "key reverse")
    invitation = line(
        bold("Press "), keys, bold(" or click a machine to pull it.  "), button("?", "explains more.", "question_mark")
    )
    full_name = f" ({view.rival_full_name})" if view.rival_full_name else ""
    rival = [line("Your rival is a program, ", bold(view.rival_title, "rival"), f"{full_name}.")]
    if view.hints:
        rival.append(line(f"On these same machines, it {view.rival_summary}."))
    lines = centred([*paragraphs([invitation], width), "", *paragraphs(rival, width - 2)], width)
    above: list[Line] = [[]] * ((height - len(lines)) // 2)
    return above + lines


def pull_keys(arms: int) -> str:
    return f"1-{arms}"
