"""Who won and why: the end screen, and the summary of a scripted game."""

from bandit_tui.core.game import SIDES, Game
from bandit_tui.core.machines.machine import Machine, SimpleMachine
from bandit_tui.core.view import View
from bandit_tui.render.board.curves import regret_panel
from bandit_tui.render.lines import (
    Line,
    Span,
    Text,
    beside,
    bold,
    button,
    dim,
    fit,
    indent,
    joined,
    line,
    table,
    width_of,
    wrap,
)
from bandit_tui.render.notation import Notation
from bandit_tui.render.numbers import short, signed
from bandit_tui.render.pixels import banner
from bandit_tui.render.targets import PressKey
from bandit_tui.render.verdicts import headline, luck_or_skill

_BANNERS = {"won": ("YOU WIN", "gold"), "lost": ("YOU LOSE", "rival"), "tied": ("A TIE", "")}
_OFFERS = (
    ("e", "Review", "luck or skill? each move"),
    ("r", "Replay", "step through and retry"),
    ("a", "Again", "the same game once more"),
    ("n", "New game", "other machines or rival"),
    ("w", "Watch", "UCB in 10,000 rounds"),
    ("g", "Guarantee", "what UCB promises here"),
)


def summary(game: Game, width: int, command: str) -> list[Line]:
    return [
        *wrap(headline(game), width),
        *wrap(luck_or_skill(game), width),
        [],
        *ledger(game, width),
        [],
        line(dim("Same game: "), command),
    ]


def end_page(game: Game, view: View, size: tuple[int, int], command: str, notes: list[Line]) -> list[Line]:
    width, height = size
    text, ink = _BANNERS[game.result]
    head = [fit(Span(row, ink), width, "^") for row in banner(text)]
    head += [fit(row, width, "^") for words in (headline(game), luck_or_skill(game)) for row in wrap(words, width)]
    foot = [[], *notes, *wrap(line(dim("Same game: "), command), width), *_offers(width)]
    sums = ledger(game, width)
    spare, used = height - len(head) - len(foot) - 1 - len(sums), max(map(width_of, sums)) + 2
    middle = indent(sums, (width - used + 2) // 2)
    if spare >= 9:
        middle += [[], *regret_panel(view, width, spare - 1, framed=True)]
    elif width - used >= 46:
        middle = beside(sums, used, regret_panel(view, width - used, min(len(sums) + max(spare, 0), 16), framed=False))
    return [*head, [], *middle, *foot]


def _offers(width: int) -> list[Line]:
    cells: list[list[Text]] = [[button(key, label), Span(what, "dim", PressKey(key))] for key, label, what in _OFFERS]
    if width < 78:
        return wrap(joined([cell[0] for cell in cells], "  "), width)
    per_row = 3 if width >= 116 else 2
    rows = [[part for cell in cells[k : k + per_row] for part in cell] for k in range(0, len(cells), per_row)]
    return table(rows, "<" * 6)


def ledger(game: Game, width: int) -> list[Line]:
    """The machines revealed, and each player's Σ Δ·n term by term, down to the total."""
    notation, rival = Notation.of(game.settings), game.policy("rival").title
    words, scores = notation.words, [game.score(side) for side in SIDES]
    counts = [game.observed(side).counts[0] for side in SIDES]
    digits = max(len(f"{c.max():,.0f}") for c in counts)
    term_width = max(len(notation.regret(score.pseudo_regret)) for score in scores)
    product = f"Δ × {words.count}"
    rows: list[list[Text]] = [
        [
            dim("machine"),
            dim(f"mean {words.noun}"),
            bold(f"You: {product}", "you"),
            bold(f"{rival}: {product}", "rival"),
        ]
    ]
    for i, (machine, gap) in enumerate(zip(game.machines, game.gaps.tolist(), strict=True)):
        terms = [
            line(
                dim(f"{notation.gap(gap)} × "),
                f"{n[i]:{digits},.0f}",
                dim(" = "),
                notation.regret(gap * n[i]).rjust(term_width),
            )
            for n in counts
        ]
        about = dim(f" {_describe(machine, notation)}") if width >= 76 else ""
        mean = line("" if gap else bold("best ", "gold"), notation.shown(machine.mean))
        rows.append([line(bold(f"{i + 1:2}"), about), mean, *terms])
    totals = (
        ("pseudo-regret", "the sum", [notation.regret(s.pseudo_regret) for s in scores]),
        ("luck", "+ is lucky", [signed(notation.regret(s.luck)) for s in scores]),
        ("regret", "sum − luck", [notation.regret(s.regret) for s in scores]),
        (f"total {words.noun}", "", [notation.total(s.total_loss, game.played) for s in scores]),
    )
    rows += [[name, dim(note), bold(yours, "you"), bold(theirs, "rival")] for name, note, (yours, theirs) in totals]
    lines = table(rows, "<>>>", gap=4 if width >= 76 else 1)
    lines.insert(-len(totals), [Span("─" * width_of(lines[0]), "frame")])
    return lines


def _describe(machine: Machine, notation: Notation) -> str:
    if machine.kind == "bernoulli":
        return f"wins {1 - machine.mean:.0%}"
    if isinstance(machine, SimpleMachine) and machine.noise_label:
        return f"{machine.noise_label} {short(machine.sigma)}"
    low, high = sorted(map(notation.value, machine.support))
    return f"{short(low)} … {short(high)}"
