"""Pictures of a lesson's game, made of the real board's parts."""

from collections.abc import Sequence

from msgspec.structs import replace

from bandit_tui.core.arrays import Bools
from bandit_tui.core.game import Game
from bandit_tui.features.course.views.pictures import Picture, middle
from bandit_tui.game.board.cabinet import REGULAR, TALL
from bandit_tui.game.board.machines import cabinets
from bandit_tui.game.board.state import BoardState
from bandit_tui.game.board.tables import index_tables
from bandit_tui.game.result.views import move_strip
from bandit_tui.game.review.model.verdict import Verdict
from bandit_tui.game.session.view import View, view_of
from bandit_tui.kit.layout import centred, table
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed, percent
from bandit_tui.kit.text import Line, Span, Text, bold, dim, joined, line

_LATEST_SHOWN = 30
_TABLE_WIDTH = 72
_NO_PICK = -1


def machines_only(view: View, size: tuple[int, int], state: BoardState) -> list[Line]:
    """The board with no notation."""
    width, height = size
    score = line(
        f"{view.played:,} of {view.rounds:,} pulls", dim("   cost so far "), bold(f"{view.you.total_loss:.0f}", "you")
    )
    sizes = [TALL, REGULAR] if height >= 14 else [REGULAR]
    tallies = [
        f"{Notation().record(count, round(count * mean))}" if count else ""
        for count, mean in zip(view.you.counts, view.you.means, strict=True)
    ]
    so_far = joined([dim(f"machine {i}: {tally}") for i, tally in enumerate(tallies, 1) if tally], "    ")
    return middle(
        [*centred([score, ""], width), *cabinets(view, state, width, sizes), *centred([so_far], width)], width, height
    )


def _results(game: Game, machine: int) -> Line:
    losses = game.paid("you")[game.pulls["you"] == machine][-_LATEST_SHOWN:]
    return [Span("$", "good") if loss == 0 else dim("·") for loss in losses.tolist()]


def records(game: Game, revealed: bool = False) -> Picture:
    tally = game.tally("you")
    rows: list[list[Text]] = []
    for machine in range(game.settings.arms):
        record = Notation().record(tally.counts[machine], tally.sums[machine]) if tally.counts[machine] else "untried"
        truth = Span(f"truly {percent(1 - game.means[machine])} free", "gold") if revealed else ""
        rows += [[bold(f"Machine {machine + 1}"), _results(game, machine), record, truth], []]
    return lambda width, height: middle(table(rows, "<<<<"), width, height)


def pull_strip(game: Game, explored: Bools) -> Picture:
    """Show which pulls explored, and which did not."""
    rows: list[list[Text]] = [[dim("pull"), *(dim(str(t)) for t in range(1, game.played + 1))], []]
    for label, style, is_of_the_kind in (("explored", "gold", explored), ("did not", "you", ~explored)):
        machines = [
            Span(str(pull + 1) if wanted else " ", style)
            for pull, wanted in zip(game.pulls["you"], is_of_the_kind, strict=True)
        ]
        rows.append([bold(label, style), *machines])
    rows += [[], [dim("result"), *(Span("$", "good") if loss == 0 else dim("·") for loss in game.paid("you"))]]
    lines = [[dim("The machine that you chose at each pull")], [], *table(rows, "<" + ">" * game.played, gap=1)]
    return lambda width, height: middle(lines, width, height)


def your_table(game: Game) -> Picture:
    view = view_of(game, "blind", hints=False)
    return lambda width, height: middle(_spaced(_tables(view, width)[0]), width, height)


def ucbs_table(game: Game, with_best_cases: bool, with_pick: bool) -> Picture:
    view = view_of(game, "open", hints=with_best_cases)
    assert view.rival is not None
    if not with_pick:
        view = replace(view, rival=replace(view.rival, next_pull=_NO_PICK))
    return lambda width, height: middle(_spaced(_tables(view, width)[1]), width, height)


def _tables(view: View, width: int) -> list[list[Line]]:
    return index_tables(view, min(width, _TABLE_WIDTH), view.arms, selected=None, named=True)


def _spaced(lines: list[Line]) -> list[Line]:
    """With a blank line before each machine."""
    upper, lower, *rows = lines
    return [upper, lower, *(part for row in rows for part in ([], row))]


def gap_table(game: Game, priced: Sequence[int]) -> Picture:
    """The bill, with the terms of the `priced` machines filled in."""
    counts = game.tally("you").counts
    rows: list[list[Text]] = [[dim(name) for name in ("", "true mean loss", "gap Δ", "your pulls n", "extra cost")]]
    for machine, gap in enumerate(game.gaps.tolist()):
        term = (
            f"{fixed(gap, 1)} × {counts[machine]:.0f} = {fixed(gap * counts[machine], 1)}" if machine in priced else "?"
        )
        name = bold(f"Machine {machine + 1}", "gold" if gap == 0 else "")
        rows += [[], [name, fixed(game.means[machine], 1), fixed(gap, 1), f"{counts[machine]:.0f}", Span(term, "you")]]
    if len(priced) == game.settings.arms:
        rows += [[], ["", "", "", bold("in all"), bold(fixed(game.score("you").pseudo_regret, 1), "you")]]
    return lambda width, height: middle(table(rows, "<>>>>", gap=2), width, height)


def how_it_was_played(verdict: Verdict) -> Picture:
    return lambda width, height: middle(
        [*accuracy_ruler(verdict, min(width, 100)), [], *move_strip(verdict, width)], width, height
    )
