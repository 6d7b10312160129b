"""The lines of text around the panels: the score, the hint, and the rival's reasoning."""

from bandit_tui.core.regret import result_of
from bandit_tui.core.view import PlayerView, View
from bandit_tui.render.board.explain import reasons
from bandit_tui.render.lines import Line, Span, apart, bold, button, dim, first_fit, fit, joined, line, width_of
from bandit_tui.render.notation import Notation


def score_line(view: View, width: int, mode: str = "") -> Line:
    """`mode` is a word for a board that is not in play."""
    finished = view.played == view.rounds
    t = view.played if mode or finished else view.played + 1
    round_ = line(dim("round "), bold(f"{t:,}"), dim(f"/{view.rounds:,}"))
    seed, brand = dim(f"seed {view.seed}"), Span(f" {mode or 'bandit-tui'} ", "brand")
    level = "" if finished or view.show == "open" else Span("blind" if view.show == "blind" else "revealed", "warn")
    score = first_fit(width - 2 - width_of(round_), line(_totals(view), _lead(view, finished)), _totals(view))
    left = first_fit(
        width - width_of(score) - 1,
        joined([brand, round_, seed, level], "  "),
        joined([brand, round_, level], "  "),
        joined([round_, level], "  "),
        round_,
    )
    return apart(left, score, width)


def _totals(view: View) -> Line:
    notation = Notation.of(view)
    rival = notation.total(view.rival.total_loss, view.played) if view.rival else "?"
    return line(
        dim(f"{notation.words.total}: "),
        bold(f"You {notation.total(view.you.total_loss, view.played)}", "you"),
        bold(f"  {view.rival_title} {rival}", "rival"),
    )


def _lead(view: View, finished: bool) -> Line:
    if view.rival is None or not view.played:
        return []
    verb = "win" if finished else "lead"
    lead = {
        "won": bold(f"You {verb}", "you"),
        "lost": bold(f"{view.rival_title} {verb}s", "rival"),
        "tied": bold("Tied"),
    }
    return line("   ", lead[result_of(view.you.total_loss, view.rival.total_loss)])


def hint_line(view: View, width: int, all_in_sight: bool) -> Line:
    notation = Notation.of(view)
    goal = notation.words.goal.format(view.rival_title)
    if view.played and not all_in_sight:
        players = ((view.you, "You", "you"), (view.rival, view.rival_title, "rival"))
        pulls = [Span(_last_pull(player, name, notation), ink) for player, name, ink in players if player]
        return first_fit(width, line(dim(f"{view.arms} machines. "), joined(pulls, "  ")), joined(pulls, "  "))
    if view.kind != "bernoulli":
        legend = line(Span("▁▄▇", "you"), dim(f" {notation.words.noun}"))
    else:
        legend = line(Span("$", "good"), dim(" win  · " + ("miss" if notation.rewards else "loss")))
    if width_of(line(goal, legend)) < width:
        return apart(goal, legend, width)
    return first_fit(width, goal, goal.partition(",")[0] + ".")


def invitation(view: View, width: int, height: int) -> list[Line]:
    """Stands where the chart will be, until the first pull."""
    keys = Span(f" {pull_keys(view.arms)} ", "key reverse")
    lines = [
        line(bold("Press "), keys, bold(" or click a machine to pull it.")),
        line(dim("← → and Enter work too.  "), button("?", "explains everything.", "app.help")),
    ]
    return [*([] for _ in range((height - len(lines)) // 2)), *(fit(text, width, "^") for text in lines)]


def pull_keys(arms: int) -> str:
    return f"1-{min(arms, 9)}"


def _last_pull(player: PlayerView, name: str, notation: Notation) -> str:
    assert player.last is not None
    return f"{name} {notation.words.verb} {notation.total(player.last.loss, 1)} on {player.last.machine + 1}."


def reasoning(view: View, width: int, room: int) -> list[Line]:
    """Why the rival takes its next machine; and, given room or no rival, what UCB would do for you."""
    if view.played == view.rounds:
        return [line(dim("The game is over. ▸ marks what one more round would bring.")), []][:room]
    speakers = [(view.rival, bold(view.rival_title, "rival")), (view.you, bold("In your place UCB", "you"))]
    return [_sentence(name, player, Notation.of(view), width) for player, name in speakers if player][:room]


def _sentence(name: Span, player: PlayerView, notation: Notation, width: int) -> Line:
    wordings = [*reasons(player, notation), f"takes machine {player.next_pull + 1}"]
    return first_fit(width, *(line(name, " ", wording) for wording in wordings))
