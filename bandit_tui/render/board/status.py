"""The lines of text around the panels: the score, the hint, and the rival's reasoning."""

from bandit_tui.core.regret import result_of
from bandit_tui.core.view import PlayerView, Pull, View
from bandit_tui.play.playback import Playback
from bandit_tui.render.board.explain import reasons
from bandit_tui.render.lines import Line, Span, apart, bold, button, centred, dim, first_fit, joined, line, width_of
from bandit_tui.render.notation import Notation

_LEVELS = {"blind": [Span("blind", "warn")], "open": [], "all": [Span("revealed", "warn")]}


def score_line(view: View, width: int, mode: str = "") -> Line:
    """`mode` is a word for a board that is not in play."""
    t = view.played
    if not mode and not view.finished:
        t += 1
    round_number = line(dim("round "), bold(f"{t:,}"), dim(f"/{view.rounds:,}"))
    brand = Span(f" {mode or 'bandit-tui'} ", "brand")
    level = [] if view.finished else _LEVELS[view.show]
    totals = _totals(view)
    score = first_fit(width - 2 - width_of(round_number), line(totals, _lead(view)), totals)
    left = first_fit(
        width - width_of(score) - 1,
        joined([brand, round_number, dim(f"seed {view.seed}"), level], "  "),
        joined([brand, round_number, level], "  "),
        joined([round_number, level], "  "),
        round_number,
    )
    return apart(left, score, width)


def _totals(view: View) -> Line:
    notation = Notation.of(view)
    theirs = "?"
    if view.rival:
        theirs = notation.total(view.rival.total_loss, view.played)
    return line(
        dim(f"{notation.words.total}: "),
        bold(f"You {notation.total(view.you.total_loss, view.played)}", "you"),
        bold(f"  {view.rival_title} {theirs}", "rival"),
    )


def _lead(view: View) -> Line:
    if view.rival is None or not view.played:
        return []
    verb = "win" if view.finished else "lead"
    lead = {
        "won": bold(f"You {verb}", "you"),
        "lost": bold(f"{view.rival_title} {verb}s", "rival"),
        "tied": bold("Tied"),
    }
    return line("   ", lead[result_of(view.you.total_loss, view.rival.total_loss)])


def hint_line(view: View, width: int, all_in_sight: bool) -> Line:
    if view.played and not all_in_sight:
        pulls = _last_pulls(view)
        return first_fit(width, line(dim(f"{view.arms} machines. "), pulls), pulls)
    goal = Notation.of(view).words.goal.format(view.rival_title)
    legend = _legend(view)
    if width_of(line(goal, legend)) < width:
        return apart(goal, legend, width)
    return first_fit(width, goal, goal.partition(",")[0] + ".")


def _legend(view: View) -> Line:
    notation = Notation.of(view)
    if view.kind != "bernoulli":
        return line(Span("▁▄▇", "you"), dim(f" {notation.words.noun}"))
    return line(Span("$", "good"), dim(" win  · " + ("miss" if notation.rewards else "loss")))


def _last_pulls(view: View) -> Line:
    pulls = []
    if view.you.last:
        pulls.append(Span(_pull_sentence("You", view.you.last, view), "you"))
    if view.rival and view.rival.last:
        pulls.append(Span(_pull_sentence(view.rival_title, view.rival.last, view), "rival"))
    return joined(pulls, "  ")


def _pull_sentence(name: str, pull: Pull, view: View) -> str:
    notation = Notation.of(view)
    return f"{name} {notation.words.verb} {notation.total(pull.loss, 1)} on {pull.machine + 1}."


def autopilot_line(title: str, playback: Playback) -> Line:
    parts = [
        line(Span(f"Autopilot {title}, {playback.speed:,} rounds/s", "you")),
        button("p", "Pause" if playback.running else "Run"),
        button("u", "Step"),
        button("-", "Slower", "minus"),
        button("+", "Faster", "plus"),
    ]
    return joined(parts, "  ")


def invitation(view: View, width: int, height: int) -> list[Line]:
    """Stands where the chart will be, until the first pull."""
    keys = Span(f" {pull_keys(view.arms)} ", "key reverse")
    lines = [
        line(bold("Press "), keys, bold(" or click a machine to pull it.")),
        line(dim("← → and Enter work too.  "), button("?", "explains everything.", "question_mark")),
    ]
    above: list[Line] = [[]] * ((height - len(lines)) // 2)
    return above + centred(lines, width)


def pull_keys(arms: int) -> str:
    return f"1-{arms}"


def reasoning(view: View, width: int, room: int) -> list[Line]:
    """Why the rival takes its next machine; and, given room or no rival, what UCB would do for you."""
    if view.finished:
        return [line(dim("The game is over. ▸ marks what one more round would bring.")), []][:room]
    lines = []
    if view.rival:
        lines.append(_sentence(bold(view.rival_title, "rival"), view.rival, view, width))
    if len(lines) < room:
        lines.append(_sentence(bold("In your place UCB", "you"), view.you, view, width))
    return lines


def _sentence(name: Span, player: PlayerView, view: View, width: int) -> Line:
    wordings = [*reasons(player, Notation.of(view)), f"takes machine {player.next_pull + 1}"]
    return first_fit(width, *(line(name, " ", wording) for wording in wordings))
