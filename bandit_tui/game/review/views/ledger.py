"""The machines revealed, and the pseudo-regret of each player's pulls of them."""

from bandit_tui.core.game import SIDES, Game, Side
from bandit_tui.core.machines.machine import Machine, SimpleMachine
from bandit_tui.game.board.curves import regret_panel
from bandit_tui.game.review.words.subject import Subject
from bandit_tui.game.session.view import View
from bandit_tui.kit.layout import beside, table, width_of
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed, percent, short
from bandit_tui.kit.text import Line, Span, Text, bold, dim, line

_WIDE = 76
_LEAST_CHART = 9


def ledger(game: Game, width: int) -> list[Line]:
    """Σ Δ × n term by term, down to the totals."""
    notation = Notation.of(game.settings)
    you = Subject.of(game).label
    rival = game.settings.rival_policy.title
    header: list[Text] = [dim("machine"), dim("mean"), bold(you, "you"), bold(rival, "rival")]
    if width >= _WIDE:
        header[1] = dim(f"mean {notation.words.noun}")
        header[2] = bold(f"{you}: gap × pulls", "you")
        header[3] = bold(f"{rival}: gap × pulls", "rival")
    columns = (_names(game, width), _means(game), _terms(game, "you", width), _terms(game, "rival", width))
    machines = [list(row) for row in zip(*columns, strict=True)]
    totals = _totals(game, width)
    lines = table([header, *machines, *totals], "<>>>", gap=2 if width >= _WIDE else 1)
    lines.insert(-len(totals), [Span("─" * width_of(lines[0]), "frame")])
    return lines


def _names(game: Game, width: int) -> list[Text]:
    notation = Notation.of(game.settings)
    names: list[Text] = []
    for number, machine in enumerate(game.machines, 1):
        about = dim(f" {_describe(machine, notation)}") if width >= _WIDE else ""
        names.append(line(bold(f"{number:2}"), about))
    return names


def _means(game: Game) -> list[Text]:
    notation = Notation.of(game.settings)
    return [
        line(bold("best ", "gold") if gap == 0 else "", notation.shown(mean))
        for mean, gap in zip(game.means.tolist(), game.gaps.tolist(), strict=True)
    ]


def _terms(game: Game, side: Side, width: int) -> list[Text]:
    notation = Notation.of(game.settings)
    digits = notation.digits + 1 if width >= _WIDE else notation.digits  # so that the products can be checked
    counts = game.tally(side).counts
    count_width = len(f"{counts.max():,.0f}")
    term_width = len(notation.regret(game.score(side).pseudo_regret))
    return [
        line(
            dim(f"{fixed(gap, digits)} × "),
            f"{n:{count_width},.0f}",
            dim(" = "),
            notation.regret(gap * n).rjust(term_width),
        )
        for gap, n in zip(game.gaps.tolist(), counts.tolist(), strict=True)
    ]


def _totals(game: Game, width: int) -> list[list[Text]]:
    notation = Notation.of(game.settings)
    rows: list[list[Text]] = [
        ["pseudo-regret", dim(f"Σ Δ × {notation.words.count}")],
        ["regret", dim("as drawn")],
        [f"total {notation.words.noun}", ""],
    ]
    for side in SIDES:
        score = game.score(side)
        rows[0].append(bold(notation.regret(score.pseudo_regret), side))
        rows[1].append(bold(notation.regret(score.regret), side))
        rows[2].append(bold(notation.total(score.total_loss, game.played), side))
    return rows


def _describe(machine: Machine, notation: Notation) -> str:
    if machine.kind == "bernoulli":
        return f"{'pays' if notation.rewards else 'free'} {percent(1 - machine.mean)}"
    if isinstance(machine, SimpleMachine) and machine.noise_label:
        return f"{machine.noise_label} {short(machine.sigma)}"
    low, high = sorted(map(notation.value, machine.support))
    return f"{short(low)} … {short(high)}"


def regret_page(game: Game, view: View, with_luck: bool, width: int, height: int) -> list[Line]:
    sums = ledger(game, width)
    used = max(width_of(row) for row in sums) + 3
    spare = height - len(sums) - 1
    if width - used >= 60:
        return beside(sums, used, regret_panel(view, width - used, height, framed=True, with_luck=with_luck))
    if spare >= _LEAST_CHART:
        return [*sums, [], *regret_panel(view, width, spare, framed=False, with_luck=with_luck)]
    return [*regret_panel(view, width, _LEAST_CHART, framed=False, with_luck=with_luck), [], *sums]
