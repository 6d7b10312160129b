"""UCB's guarantee, with one game's numbers put in."""

from bandit_tui.core import bounds
from bandit_tui.core.game import Game
from bandit_tui.kit.layout import indent, paragraphs, table, wrap
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed, short
from bandit_tui.kit.text import Line, Span, Text, bold, dim, line


def guarantee_page(game: Game, width: int) -> list[Line]:
    settings = game.settings
    notation = Notation.of(settings)
    policy = settings.guaranteed_policy
    statement = policy.statement.format(count=notation.words.count)
    if width > 74:
        statement += "     and so     regret R ≤ Σ Δ × that"
    given = ", ".join(f"{parameter.symbol} = {short(value)}" for parameter, value in policy.parameter_values.items())
    lines = [
        *wrap(
            f"If {policy.condition} and σ is no smaller than the machines' own, then in T rounds {policy.title} pulls "
            "a machine that is Δ worse than the best only this often, on average:",
            width,
        ),
        *indent([bold(statement)], 2),
        [],
        line(f"Here {given} and T = {settings.rounds:,}."),
    ]
    bound = bounds.guarantee(policy, game.machines, settings.rounds)
    if bound is None:
        reason = settings.why_no_guarantee
        return [*lines, *wrap(Span(f"The guarantee does not hold: {reason}.", "warn"), width)]
    lines += [*indent(_terms(game, bound, notation), 2), []]
    return lines + paragraphs(_remarks(game, bound, notation), width)


def lai_robbins_remark(floor: float, worst: float, notation: Notation) -> str:
    figure = f"The long-run floor (Lai and Robbins' rate × ln T) is {notation.regret(floor)}"
    if floor >= worst:
        return f"{figure}, more than the worst possible regret ({notation.regret(worst)}): it is for far longer games."
    return f"{figure}: in the long run no policy that suits all machines stays under it. A finite game may."


def _terms(game: Game, bound: bounds.Bound, notation: Notation) -> list[Line]:
    rows: list[list[Text]] = [[dim(name) for name in ("machine", "gap Δ", "pulls at most", "× Δ")]]
    for machine, (gap, most) in enumerate(zip(game.gaps.tolist(), bound.pulls.tolist(), strict=True), 1):
        if gap:
            rows.append([str(machine), notation.gap(gap), fixed(most, 0), notation.regret(gap * most)])
        else:
            rows.append([str(machine), notation.gap(gap), Span("best", "gold"), ""])
    rows.append(["", "", bold("R ≤"), bold(notation.regret(bound.regret))])
    if game.settings.rival_policy == game.settings.guaranteed_policy:
        rows = [[*row, cell] for row, cell in zip(rows, _in_this_game(game, notation), strict=True)]
    return table(rows, ">>>>>")


def _in_this_game(game: Game, notation: Notation) -> list[Text]:
    return [
        Span(f"{game.settings.rival_policy.title} in this game", "rival"),
        *(f"{count:,.0f} pulls" for count in game.tally("rival").counts),
        Span(f"cost in hindsight {notation.regret(game.score('rival').pseudo_regret)}", "rival"),
    ]


def _remarks(game: Game, bound: bounds.Bound, notation: Notation) -> list[Text]:
    rounds = game.settings.rounds
    worst = bounds.worst_regret(game.machines, rounds)
    always = f"always pulling the worst machine costs T·max Δ = {notation.regret(worst)}"
    remarks: list[Text] = []
    if bound.regret >= worst:
        remarks.append(Span(f"At this length the bound says nothing: even {always}.", "warn"))
    else:
        remarks.append(Span(f"At this length the bound has force: {always}.", "good"))
    remarks.append("The bound grows only as ln T. It limits the average over many games, not any one game.")
    if floor := bounds.lai_robbins(game.machines, rounds):
        remarks.append(lai_robbins_remark(floor.regret, worst, notation))
    return remarks
