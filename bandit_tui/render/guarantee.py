"""UCB's guarantee, with one game's numbers put in."""

from bandit_tui.core import bounds
from bandit_tui.core.game import Game, Side
from bandit_tui.render.lines import Line, Span, Text, bold, dim, indent, line, table, wrap
from bandit_tui.render.notation import Notation
from bandit_tui.render.numbers import fixed, short


def guarantee_page(game: Game, width: int) -> list[Line]:
    settings, notation = game.settings, Notation.of(game.settings)
    policy, n = game.settings.guaranteed_policy, notation.words.count
    statement = policy.statement.format(count=n)
    condition = policy.condition
    given = ", ".join(f"{parameter.symbol} = {short(value)}" for parameter, value in policy.parameter_values.items())
    lines = [
        *wrap(
            f"If {condition} and σ is no smaller than the machines' own, then in T rounds {policy.title} pulls a "
            "machine that is Δ worse than the best only this often, on average:",
            width,
        ),
        *indent([bold(f"{statement}     and so     regret R ≤ Σ Δ × that" if width > 74 else statement)], 2),
        [],
        line(f"Here {given} and T = {settings.rounds:,}."),
    ]
    bound = bounds.guarantee(policy, game.machines, settings.rounds)
    if bound is None:
        reason = settings.why_no_guarantee
        return [*lines, *wrap(Span(f"The guarantee does not hold: {reason}.", "warn"), width)]
    lines += [*indent(_terms(game, bound, notation), 2), []]
    return lines + [row for text in _remarks(game, bound, notation) for row in wrap(text, width)]


def _terms(game: Game, bound: bounds.Bound, notation: Notation) -> list[Line]:
    side: Side = "rival"
    played = game.policy(side) == game.settings.guaranteed_policy
    counts, title = game.observed(side).counts[0], game.policy(side).title
    header = [dim(name) for name in ("machine", "Δ", "pulls at most", "× Δ")]
    rows: list[list[Text]] = [[*header, Span(f"{title} in this game", "rival")]]
    for i, (gap, most) in enumerate(zip(game.gaps.tolist(), bound.pulls.tolist(), strict=True)):
        limit: list[Text] = [fixed(most, 0), notation.regret(gap * most)] if gap else [Span("best", "gold"), ""]
        rows.append([str(i + 1), notation.gap(gap), *limit, f"{counts[i]:,.0f} pulls"])
    measured = f"pseudo-regret {notation.regret(game.score(side).pseudo_regret)}"
    rows.append(["", "", bold("R ≤"), bold(notation.regret(bound.regret)), Span(measured, "rival")])
    return table(rows if played else [row[:-1] for row in rows], ">>>>>")


def _remarks(game: Game, bound: bounds.Bound, notation: Notation) -> list[Text]:
    rounds = game.settings.rounds
    worst, floor = bounds.worst_regret(game.machines, rounds), bounds.lai_robbins(game.machines, rounds)
    always = f"always pulling the worst machine costs T·max Δ = {notation.regret(worst)}"
    remarks: list[Text] = [
        Span(f"At this length the bound says nothing: even {always}.", "warn")
        if bound.regret >= worst
        else Span(f"At this length the bound has force: {always}.", "good"),
        "The bound grows only as ln T. It limits the average over many games, not any one game.",
    ]
    if floor:
        remarks.append(
            f"In the long run no policy that suits all machines stays under {notation.regret(floor.regret)}, "
            "the Lai–Robbins rate times ln T. A finite game may."
        )
    return remarks
