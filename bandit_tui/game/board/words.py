"""The sentences on the board: the rules, a first game's tips, the score, and why a policy picks its next machine."""

import math

import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.policies.policy import IndexKind
from bandit_tui.core.regret import result_of
from bandit_tui.core.text import counted
from bandit_tui.game.board.model.machines import machine_settled_on
from bandit_tui.game.board.state import BoardState
from bandit_tui.game.session.view import PlayerView, View, leader_of
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed
from bandit_tui.kit.playback import Playback
from bandit_tui.kit.text import Line, Span, Text, bold, button, dim, joined, line

INDEX_NAMES = {
    IndexKind.BEST_CASE: "index",
    IndexKind.ESTIMATE: "estimate",
    IndexKind.DRAW: "guess",
    IndexKind.LOTTERY: "lot",
    IndexKind.COUNT: "order",
}
_PULLS_PER_TIP = 2
_TIMES = {1: "once", 2: "twice"}


def short_title(view: View) -> str:
    """Return a name for the rival that fits five cells."""
    if len(view.rival_title) > 5:
        return "Rival"
    return view.rival_title


def shown_index(player: PlayerView, notation: Notation) -> Floats:
    """Return the indices as they are shown. In rewards the highest is pulled, so they are turned round."""
    kind = player.reason.kind
    if kind.is_a_loss or not notation.rewards:
        return notation.value(player.index)
    if kind is IndexKind.LOTTERY:
        return 1 - player.index
    return -player.index


def reasoning(view: View) -> list[list[Line]]:
    """Say why the rival picks its next machine, and what UCB advises. Each has wordings, the longest first."""
    if not view.hints:
        return []
    if view.finished:
        return [[line(dim("The game is over. ▸ marks what would be pulled in one more round."))], [[]]]
    notation = Notation.of(view)
    yours = _wordings(bold(f"{view.ucb_title} to you: ", "you"), view.you, "you", notation)
    if view.rival is None:
        return [yours]
    return [_wordings(bold(f"{view.rival_title}: ", "rival"), view.rival, "I", notation), yours]


def _wordings(speaker: Span, player: PlayerView, who: str, notation: Notation) -> list[Line]:
    sentences = [line(speaker, sentence) for sentence in _sentences(player, who, notation)]
    with_arithmetic = [line(sentences[0], dim(f"  {sum_}")) for sum_ in _arithmetic(player, notation)]
    return [*with_arithmetic, *sentences, line(speaker, f"Machine {player.next_pull + 1} is next.")]


def _sentences(player: PlayerView, who: str, notation: Notation) -> list[str]:
    """Return wordings of why a policy picks its next machine, the longest first."""
    machine = player.next_pull + 1
    index = float(player.index[player.next_pull])
    if np.isneginf(index):
        return [f"Machine {machine} could be the best, since {who} have not tried it yet."]
    if player.reason.kind is IndexKind.BEST_CASE:
        return [_optimism(player, who)]
    terms = {"machine": machine, "best": notation.words.best, "value": notation.shown(index)}
    return [wording.format_map(terms) for wording in player.reason.wordings]


def _optimism(player: PlayerView, who: str) -> str:
    """Explain an optimist's pick. A machine with a worse average has the best index only through fewer pulls."""
    machine = player.next_pull
    means = player.means
    counts = player.counts
    if np.count_nonzero(player.index == player.index[machine]) > 1:
        return f"Machine {machine + 1} is the first of those with the best index."
    if means[machine] == means.min():
        if counts[means == means.min()].max() > counts[machine]:
            return f"Machine {machine + 1} ties for the best average, with fewer pulls."
        return f"Machine {machine + 1} has the best average and the best index."
    pulls = int(counts[machine])
    times = _TIMES.get(pulls, f"{pulls:,} times")
    return f"Machine {machine + 1} looks worse, but {who} tried it only {times}."


def _arithmetic(player: PlayerView, notation: Notation) -> list[str]:
    index = float(player.index[player.next_pull])
    if player.reason.bonus is None or np.isneginf(index):
        return []
    words = notation.words
    mean = float(player.means[player.next_pull])
    formula = f"{words.mean} {words.sign} {player.reason.bonus.format(count=words.count)}"
    shown_mean, shown_bonus, shown_index = (round(each, notation.digits) for each in (mean, mean - index, index))
    equals = "=" if math.isclose(shown_mean - shown_bonus, shown_index, abs_tol=1e-9) else "≈"
    numbers = (
        f"{notation.shown(mean)} {words.sign} {fixed(mean - index, notation.digits)} {equals} {notation.shown(index)}"
    )
    return [f"{words.index} = {formula} = {numbers}", f"{words.index} = {numbers}", numbers]


def totals(view: View) -> Line:
    notation = Notation.of(view)
    theirs = "?"
    if view.rival:
        theirs = notation.total(view.rival.total_loss, view.played)
    return line(
        dim(f"{notation.words.total}: "),
        bold(f"{'Auto' if view.watched else 'You'} {notation.total(view.you.total_loss, view.played)}", "you"),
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


def tip(view: View, state: BoardState) -> str | None:
    """Return the one thing to explain in this round of a person's first game, if there is any."""
    if not state.with_tips or not view.played:
        return None
    tips = _tips(view)
    position = (view.played - 1) // _PULLS_PER_TIP
    return tips[position] if position < len(tips) else None


def _tips(view: View) -> list[str]:
    notation = Notation.of(view)
    words = notation.words
    tips = [rules_of_a_pull(view), f"The panels count each machine's pulls, and show their average {words.noun} ●."]
    if view.hints:
        end, plus = ("┤", "plus") if notation.rewards else ("├", "minus")
        tips.append(f"The index {end} is a machine's best case: its average {plus} a bonus for doubt.")
        tips.append("The bonus shrinks with each pull. While it is large, an index is only a hope.")
        tips.append(f"UCB always pulls the {words.best} index. Your ▸ is what it would pull for you.")
    if view.you.curves.regret is not None:
        tips.append("The chart is regret: how far each total is behind the best machine's average.")
    if view.rival:
        tips.append(f"{view.rival_title} plays the very same machines, so you can learn from its table too.")
    tips.append("Try other machines, or stay with the best so far? Knowing when is the game.")
    return tips


def rules_of_a_pull(view: View) -> str:
    notation = Notation.of(view)
    if view.kind != "bernoulli":
        return f"Each pull gives a random {notation.words.noun}, around that machine's own hidden average."
    if notation.rewards:
        return "A pull either pays 1 ($) or pays nothing (·). Each machine has hidden odds."
    return "A pull is either free ($) or costs 1 (·). Each machine has hidden odds."


def legend(view: View) -> Line:
    notation = Notation.of(view)
    if view.kind != "bernoulli":
        return line(Span("▁▄▇", "you"), dim(f" {notation.words.noun}"))
    return line(Span("$", "good"), dim(" pays  · does not" if notation.rewards else " free  · costs 1"))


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
        rules_of_a_pull(view),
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
    """Return the sentences under the machines of a board that has no tables."""
    if not state.is_in_play:
        return []
    if not view.stakes:
        return [rules_of_a_pull(view)] if not view.played else []
    if view.played:
        return [stake_outcome(view), stake_question(view, state)]
    if not state.with_tips:
        return [stake_question(view, state)]
    aim = "Earn as much" if Notation.of(view).rewards else "Pay as little"
    return [
        dim(rules_of_a_pull(view)),
        dim(f"A stake is a number of pulls, all on one machine. {aim} as you can."),
        line(stake_question(view, state), "  Press ", Span(f" {pull_keys(view.arms)} ", "key reverse")),
    ]
