"""The sentences on the board: the rules, a first game's tips, the score, and why a policy picks its next machine."""

import math
from collections.abc import Iterable

import msgspec
import numpy as np

from bandit_tui.core.policies.policy import IndexKind
from bandit_tui.core.regret import result_of
from bandit_tui.core.text import counted
from bandit_tui.game.board.model import BoardState, machine_settled_on, quantity_shown, round_of_the_first_fall
from bandit_tui.game.session.view import PlayerView, View, leader_of
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed, short
from bandit_tui.kit.playback import Playback
from bandit_tui.kit.text import Line, Span, Text, bold, button, dim, joined, line

A_STAKE = "A stake is a number of pulls, all on one machine."
_PULLS_PER_TIP = 2
_TIMES = {1: "once", 2: "twice"}


def the_aim(notation: Notation) -> str:
    return f"{'Earn as much' if notation.rewards else 'Pay as little'} as you can."


def a_pull(notation: Notation, with_marks: bool = True) -> str:
    """Say what a pull gives. The marks are those that a machine shows in the terminal."""
    if not notation.is_bernoulli:
        return f"Each pull gives a random {notation.words.noun}, around that machine's own hidden average."
    good, bad = ("either pays 1", "pays nothing") if notation.rewards else ("is either free", "costs 1")
    either = f"{good} ($) or {bad} (·)" if with_marks else f"{good} or {bad}"
    return f"A pull {either}. Each machine has hidden odds."


class Labels(msgspec.Struct, frozen=True):
    """What the rows of figures are called, each in a word and a symbol, and what is written beside the pins."""

    average: str
    index: str  # empty where indices are hidden
    pulls: str
    true_mean: str
    axis: tuple[str, str]
    level: tuple[str, str]  # names the line of the rival's best index


def labels_of(view: View) -> Labels:
    notation = Notation.of(view)
    words = notation.words
    index = f"index {words.index}" if _has_only_best_cases(view) else "index"
    return Labels(
        average=f"average {words.mean}",
        index=index if view.hints else "",
        pulls=f"pulls {words.count}",
        true_mean=f"true {words.true_mean}",
        axis=("↑ better", words.noun) if notation.rewards else (words.noun, "↓ better"),
        level=(f"{view.short_name('rival')}'s", words.best),
    )


def _has_only_best_cases(view: View) -> bool:
    return all(player.reason.kind is IndexKind.BEST_CASE for player in view.players)


def pin_key(view: View, values: str = "") -> list[Line]:
    """Say what a pin's ends mean, before any `values`. The longest wording is first."""
    notation = Notation.of(view)
    noun = notation.words.noun
    if not view.hints:
        return [line(dim(f"Each mark is an average {noun}."))]
    pin = "A pin" if _has_only_best_cases(view) else "Your pin"
    index = f"the average {'plus' if notation.rewards else 'minus'} a bonus"
    sentences = [
        f"{pin}'s head is the average {noun}. Its tip is the index, a best case: {index} for doubt.",
        f"{pin}'s head is the average {noun}. Its tip is the index: {index} for doubt.",
        f"{pin}'s head is the average {noun}, and its tip the index.",
        f"Head: average {noun}. Tip: index.",
    ]
    if not values:
        return [line(dim(sentence)) for sentence in sentences]
    return [*([dim(f"{sentence} "), dim(values)] for sentence in sentences), [dim(values)]]


def pin_legend(view: View) -> dict[str, str]:
    """Name each part of a pin that is on show, for a legend that draws the parts."""
    legend = {"head": f"average {Notation.of(view).words.noun}"}
    if view.hints and _has_only_best_cases(view):
        legend |= {"stem": "doubt", "foot": "best case (index)"}
    elif view.hints:
        legend["foot"] = "index"
    return legend


def index_values(view: View, is_in_play: bool) -> str:
    """Give the values that it takes to check an index. They include t where that is not the round in the heading."""
    values = _values(view.you.parameters.items())
    if view.rules.opening_pulls or view.stakes or not is_in_play:
        values += f", t = {view.rules.opening_pulls + view.played + 1:,}"
    if view.rival and view.rival.reason.bonus:
        others = view.rival.parameters.items() - view.you.parameters.items()
        values += f" ({view.rival_title}: {_values(others)})" if others else ""
    return values


def _values(parameters: Iterable[tuple[str, float]]) -> str:
    return ", ".join(f"{symbol} = {short(value)}" for symbol, value in sorted(parameters, reverse=True))


def brief_outcomes(view: View, loss: float) -> list[str]:
    """Return wordings of what a pull gave that are short enough for a machine, the longest first."""
    notation = Notation.of(view)
    number = notation.total(loss, 1)
    if notation.rewards:
        return [f"got {number}", number, short(notation.value(loss), 2)]  # "You paid 1" would read as a cost
    if loss == 0:
        return ["free"]
    return [notation.outcome(loss, 1), number, short(loss, 2)]


class Reasoning(msgspec.Struct, frozen=True):
    """Why a policy picks its next machine, and how it works out that machine's index. The longest come first."""

    sentences: list[Line]
    sums: list[str]

    @property
    def wordings(self) -> list[Line]:
        return [*(line(self.sentences[0], dim(f"  {sum_}")) for sum_ in self.sums), *self.sentences]


def reasoning(view: View) -> list[Reasoning]:
    """Say why the rival picks its next machine, and give any advice."""
    if not view.hints or view.finished:
        return []
    notation = Notation.of(view)
    reasons = []
    if view.rival:
        reasons.append(_reasoning(bold(f"{view.rival_title}: ", "rival"), view.rival, "I", notation))
    if view.advises:
        reasons.append(_reasoning(bold(f"{view.ucb_title} to you: ", "you"), view.you, "you", notation))
    return reasons


def _reasoning(speaker: Span, player: PlayerView, who: str, notation: Notation) -> Reasoning:
    sentences = [*_sentences(player, who, notation), f"Machine {player.next_pull + 1} is next."]
    return Reasoning([line(speaker, sentence) for sentence in sentences], _arithmetic(player, notation))


def _sentences(player: PlayerView, who: str, notation: Notation) -> list[str]:
    """Return wordings of why a policy picks its next machine, the longest first."""
    machine = player.next_pull + 1
    index = float(player.index[player.next_pull])
    if np.isneginf(index):
        return [f"Machine {machine} could be the best, since {who} have not tried it yet."]
    if player.reason.kind is IndexKind.BEST_CASE:
        return _optimism(player, who, notation.words.best)
    terms = {"machine": machine, "best": notation.words.best, "value": notation.shown(index)}
    return [wording.format_map(terms) for wording in player.reason.wordings]


def _optimism(player: PlayerView, who: str, best: str) -> list[str]:
    """Explain an optimist's pick. A machine with a worse average has the best index only through fewer pulls."""
    machine = player.next_pull
    means = player.means
    counts = player.counts
    if np.count_nonzero(player.index == player.index[machine]) > 1:
        return [f"Machine {machine + 1} is the first of those with the {best} index."]
    if means[machine] == means.min():
        if counts[means == means.min()].max() > counts[machine]:
            return [f"Machine {machine + 1} ties for the best average, with fewer pulls."]
        return [f"Machine {machine + 1} has the best average and the {best} index."]
    pulls = int(counts[machine])
    times = _TIMES.get(pulls, f"{pulls:,} times")
    worse = f"Machine {machine + 1} looks worse, but {who} tried it only {times}"
    return [f"{worse}: its index is {best}.", f"{worse}."]


def _arithmetic(player: PlayerView, notation: Notation) -> list[str]:
    index = float(player.index[player.next_pull])
    if player.reason.bonus is None or np.isneginf(index):
        return []
    words = notation.words
    mean = float(player.means[player.next_pull])
    bonus = f"{words.sign} {player.reason.bonus.format(count=words.count)}"
    shown_mean, shown_bonus, shown_index = (round(each, notation.digits) for each in (mean, mean - index, index))
    equals = "=" if math.isclose(shown_mean - shown_bonus, shown_index, abs_tol=1e-9) else "≈"
    numbers = (
        f"{notation.shown(mean)} {words.sign} {fixed(mean - index, notation.digits)} {equals} {notation.shown(index)}"
    )
    return [
        f"{words.index} = {words.mean} {bonus} = {numbers}",
        f"{words.index} = {notation.shown(mean)} {bonus} = {notation.shown(index)}",
        numbers,
    ]


def totals(view: View) -> Line:
    notation = Notation.of(view)
    theirs = "?"
    if view.rival:
        theirs = notation.total(view.rival.total_loss, view.played)
    return line(
        dim(f"{notation.words.total}: "),
        bold(f"{view.short_name('you')} {notation.total(view.you.total_loss, view.played)}", "you"),
        "" if view.quiet else bold(f"  {view.rival_title} {theirs}", "rival"),
    )


def lead(view: View) -> Line:
    if view.rival is None or not view.played:
        return []
    verb = "win" if view.finished else "lead"
    leads = {
        "won": bold(f"You {verb}", "you"),
        "lost": bold(f"{view.rival_title} {verb}s", "rival"),
        "tied": bold("Tied"),
    }
    if view.watched:
        leads["won"] = bold(f"Autopilot {verb}s", "you")
    return line("   ", leads[result_of(view.you.total_loss, view.rival.total_loss)])


def autopilot_line(title: str, playback: Playback) -> Line:
    parts = [
        line(Span(f"Autopilot {title}, {playback.speed:,} rounds/s", "you")),
        button("p", "Pause" if playback.running else "Run"),
        button("u", "Step"),
        button("-", "Slower", "minus"),
        button("+", "Faster", "plus"),
    ]
    return joined(parts, "  ")


def offer_to_finish(view: View, state: BoardState) -> list[Line]:
    if state.selected is None or state.selected != machine_settled_on(view):
        return []
    left = view.rounds - view.played
    question = Span(f"Staying with machine {state.selected + 1}?  ", "gold")
    return [
        line(question, button("f", f"pulls it for the last {counted(left, 'round')}.")),
        line(question, button("f", "pulls it to the end.")),
    ]


def tip(view: View, state: BoardState) -> list[str]:
    """Return wordings of the one thing to explain in this round: regret's first fall, or a part of a first game."""
    rounds_of_tips = view.played - 1
    fall = round_of_the_first_fall(view) if quantity_shown(view, state.with_luck) == "regret" else None
    if fall is not None and view.played < fall + _PULLS_PER_TIP:
        return _why_regret_fell(view, fall)
    if fall is not None:
        rounds_of_tips -= _PULLS_PER_TIP
    if not state.with_tips or not view.played:
        return []
    position = rounds_of_tips // _PULLS_PER_TIP
    return _tips(view)[position : position + 1]


def _why_regret_fell(view: View, t: int) -> list[str]:
    better = "paid more" if Notation.of(view).rewards else "cost less"
    return [
        f"Regret fell in round {t:,}: a lucky pull {better} than the best machine's average.",
        f"Regret fell in round {t:,}: a pull {better} than the best machine's average.",
        f"In round {t:,}, luck beat the best machine, so regret fell.",
    ]


def _tips(view: View) -> list[str]:
    notation = Notation.of(view)
    words = notation.words
    tips = [
        a_pull(Notation.of(view)),
        f"Under each machine is your pin. Its head is your average {words.noun} there.",
    ]
    if view.hints:
        plus = "plus" if notation.rewards else "minus"
        tips.append(f"A pin's tip is the index, a best case: the average {plus} a bonus for doubt.")
        tips.append("More pulls make a pin shorter, because they leave less doubt.")
    if view.rival:
        tips.append(f"Each pin on the right is {view.rival_title}'s. You can learn from its pulls too.")
    if view.hints and view.rival and view.rival.reason.kind is IndexKind.BEST_CASE:
        tips.append(f"{view.rival_title} always pulls the machine on which its own index is {words.best}.")
    if view.you.curves.regret is not None:
        tips.append("The chart is regret: how far each total is behind the best machine's average.")
    tips.append("Try other machines, or stay with the best so far? Knowing when is the game.")
    return tips


def legend(view: View) -> Line:
    """Explain the recent results on the machines."""
    notation = Notation.of(view)
    if view.kind != "bernoulli":
        return line(Span("▁▄▇", "you"), dim(f" {notation.words.noun}"))
    good, bad = (" pays  ", " does not") if notation.rewards else (" free  ", " costs 1")
    return line(Span("$", "you"), dim(good), Span("·", "you"), dim(bad))


def last_pulls(view: View, machine: str = "") -> Line:
    """Say what each player's latest pull gave. `machine` stands before its number, where there is room for that."""
    notation = Notation.of(view)
    pulls = []
    for player, whose, style in ((view.you, "Your", "you"), (view.rival, f"{view.rival_title}'s", "rival")):
        if player and player.last:
            outcome = notation.pull_outcome(player.last.loss)
            pulls.append(Span(f"{whose} pull of {machine}{player.last.machine + 1} {outcome}.", style))
    return joined(pulls, "  ")


def pull_keys(arms: int) -> str:
    return f"1-{arms}"


def welcome(view: View) -> list[Text]:
    """Return the paragraphs that stand in the chart's place until the first pull."""
    keys = Span(f" {pull_keys(view.arms)} ", "key reverse")
    more = button("?", "explains more.", "question_mark")
    full_name = f" ({view.rival_full_name})" if view.rival_full_name else ""
    texts: list[Text] = [
        line(bold("Press "), keys, bold(" or click a machine to pull it.  "), more),
        a_pull(Notation.of(view)),
        " ",
        line("Your rival is a program, ", bold(view.rival_title, "rival"), f"{full_name}."),
    ]
    if view.hints:
        texts.append(f"On these same machines, it {view.rival_summary}.")
    return texts


def probably(low: float, high: float) -> str:
    return f"probably {low:.0f}–{high:.0f}%"


def stake_outcome(view: View) -> Text:
    """Say what the latest stake has given."""
    last = view.last_stake
    if last is None:
        return ""
    notation = Notation.of(view)
    if view.kind != "bernoulli":
        outcome = notation.outcome(last.loss, last.pulls)
        return f"Your {counted(last.pulls, 'pull')} of machine {last.machine + 1} {outcome}."
    good = "paid" if notation.rewards else "was free"
    return f"Machine {last.machine + 1} {good} {counted(last.pulls - last.loss, 'time')} in {last.pulls:,}."


def stake_question(view: View, state: BoardState) -> Text:
    """Ask which machine gets the coming stake."""
    if view.finished or view.is_counting:
        return ""
    pulls = counted(view.stakes[view.move], "pull")
    if not view.is_last_move:
        return bold(f"Which machine gets the next {pulls}?", "gold")
    if view.quiet or state.selected is None:
        return bold(f"Which machine gets the last {pulls}?", "gold")
    which = "the leader, machine" if state.selected == leader_of(view) else "machine"
    all_in = button("Enter", f"goes all in: {pulls} on {which} {state.selected + 1}.", "enter")
    return line(bold("Last move. ", "gold"), all_in)


def table_talk(view: View, state: BoardState) -> list[Text]:
    """Return the sentences under the machines of a board that has no pins."""
    if not state.is_in_play:
        return []
    if not view.stakes:
        return [a_pull(Notation.of(view))] if not view.played else []
    if view.played:
        return [stake_outcome(view), stake_question(view, state)]
    if not state.with_tips:
        return [stake_question(view, state)]
    return [
        dim(a_pull(Notation.of(view))),
        dim(f"{A_STAKE} {the_aim(Notation.of(view))}"),
        line(stake_question(view, state), "  Press ", Span(f" {pull_keys(view.arms)} ", "key reverse")),
    ]
