"""The scenes that end a table, a game or a set: the verdict, the true means, the curves and the costliest moves."""

from collections.abc import Callable, Sequence

import numpy as np

from bandit_tui.core.arrays import Floats
from bandit_tui.core.game import SIDES
from bandit_tui.core.observed import Tally
from bandit_tui.game.board.model.curves import figure_with_best_play, regret_figure
from bandit_tui.game.review.model.move import NEGLIGIBLE, Move, MoveRun
from bandit_tui.game.review.model.review import LEADING_RUNS
from bandit_tui.game.review.model.verdict import Verdict
from bandit_tui.game.review.words.moves import (
    PRICE_GLOSS,
    legend_of_marks,
    mark_of,
    price_heading,
    reason,
    run_heading,
    run_reason,
    why_ucb_differs,
)
from bandit_tui.game.review.words.subject import Subject
from bandit_tui.game.review.words.verdict import BANNERS, lesson_paragraphs, set_paragraphs, table_paragraphs
from bandit_tui.game.session.view import view_of
from bandit_tui.game.web import words
from bandit_tui.game.web.model.plots import plot_of
from bandit_tui.game.web.model.scene import Action, Button, Cell, Fold, Grid, Headline, Part, Scene, Section, prose
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed, percent
from bandit_tui.kit.text import Line, Span, bold, dim, joined, line, plain

_MOST_MOVES_LISTED = 6  # of a table with stakes; with more, only the costliest are


def table_scene(verdict: Verdict, key: str, shows_truth: bool = True) -> Scene:
    """Show one game's result. Without `shows_truth`, nothing in it depends on what the player has not seen."""
    game = verdict.game
    title = f"{words.table_name(verdict.session.header)}: result" if verdict.session.header.set else "Your result"
    if not shows_truth:
        return Scene(key=key, title=title, parts=[prose(words.own_outcome(game)), *_review(verdict)])
    paragraphs = [*table_paragraphs(verdict), *lesson_paragraphs(verdict)]
    figure = regret_figure(view_of(game, "all"))
    if verdict.table:
        figure = figure_with_best_play(game, verdict.table.engine_pulls)
    return Scene(
        key=key,
        title=title,
        parts=[
            *_headline(verdict),
            prose(*paragraphs),
            _true_means(verdict),
            plot_of(figure, Notation.of(game.settings)),
        ],
        panels=_review(verdict),
        announcement=plain(joined(paragraphs, " ")),
    )


def _headline(verdict: Verdict) -> list[Part]:
    if verdict.score is not None:
        return [Headline(fixed(verdict.score, 0), "gold")]
    if not verdict.game.finished or verdict.game.watched:
        return []
    return [Headline(*BANNERS[verdict.game.result])]


def _true_means(verdict: Verdict) -> Grid:
    game = verdict.game
    notation = Notation.of(game.settings)
    players = [
        (Subject.of(game).label, "you", game.pulls["you"]),
        (game.settings.rival_policy.title, "rival", game.pulls["rival"]),
    ]
    if verdict.table:
        players.append(("Best play", "good", verdict.table.engine_pulls))
    rows: list[list[Cell]] = []
    for machine, mean in enumerate(game.means):
        name = bold(f"{machine + 1} best", "gold") if game.gaps[machine] == 0 else Span(str(machine + 1))
        quality = percent(1 - mean) if notation.is_bernoulli else notation.shown(mean)
        counts = [line(Span(f"{np.count_nonzero(pulls == machine):,}", style)) for _, style, pulls in players]
        rows.append([line(name), line(bold(quality)), *counts])
    truth = f"Mean {notation.words.noun}"
    if notation.is_bernoulli:
        truth = "Really pays" if notation.rewards else "Really free"
    caption = f"The true {'odds' if notation.is_bernoulli else 'means'}, and who pulled what"
    return Grid([bold(caption)], ["Machine", truth, *(name for name, _, _ in players)], rows)


def _review(verdict: Verdict) -> list[Part]:
    """Explain every move of a short table with stakes, or else the costliest moves."""
    if not verdict.moves:
        return []
    if verdict.table and len(verdict.moves) <= _MOST_MOVES_LISTED:
        key_move = verdict.table.key_move
        folds = [_fold(move, price_heading(move), reason(move), move is key_move) for move in verdict.moves]
        return [Section("Your moves", [*folds])]
    marks = prose(joined(legend_of_marks([mark_of(move) for move in verdict.moves]), ", "))
    return [_costliest([(run, "") for run in verdict.runs], marks)]


def _costliest(runs: Sequence[tuple[MoveRun, str]], *first: Part) -> Section:
    """Explain the costliest of these runs of moves, each of which comes with the words that say where it was."""
    if not runs:
        return Section("Your moves", [prose("Every move was the best one, or as good.")])
    leading = sorted(runs, key=lambda each: each[0].price, reverse=True)[:LEADING_RUNS]
    folds = [
        _fold(run.costliest, line(dim(where), run_heading(run)), run_reason(run), is_open=place == 0)
        for place, (run, where) in enumerate(leading)
    ]
    return Section("Your costliest moves", [*first, *folds])


def _fold(move: Move, heading: Line, why: str, is_open: bool) -> Fold:
    return Fold(
        line(heading, "."), [prose(why, why_ucb_differs(move)), move_table(move), prose(dim(PRICE_GLOSS))], is_open
    )


def move_table(move: Move) -> Grid:
    """Return what was known of each machine before a move, and the price of pulling it."""
    pooled = f", with {move.game.settings.rival_policy.title}'s pulls" if move.pools_both_players else ""
    caption = f"What was known before the move{pooled}"
    return price_table(caption, move.seen, move.prices, move.pull, Notation.of(move.game.settings))


def price_table(caption: str, seen: Tally, prices: Floats, chosen: int | None, notation: Notation) -> Grid:
    rows: list[list[Cell]] = []
    for machine, price in enumerate(prices):
        name = bold(f"{machine + 1} chosen", "you") if machine == chosen else Span(str(machine + 1))
        shown = bold("0, best", "good") if price < NEGLIGIBLE else Span(fixed(price))
        rows.append([line(name), line(notation.short_record(seen.counts[machine], seen.sums[machine])), line(shown)])
    record = notation.words.wins if notation.is_bernoulli else "Average (pulls)"
    return Grid([dim(caption)], ["Machine", record, "Price"], rows)


def set_scene(verdict: Verdict, key: str, open_table: Callable[[int], Action]) -> Scene:
    """Show a set's result. `open_table` gives the action that leads to a table's own, by its place from 0."""
    played = [table for table in verdict.tables if table.game.played]
    paragraphs = set_paragraphs(verdict)
    parts: list[Part] = [prose(*paragraphs), _tables(played, open_table)]
    if verdict.set_score is not None:
        parts.insert(0, Headline(fixed(verdict.set_score, 0), "gold"))
    runs = [(run, f"Table {number}. ") for number, table in enumerate(played, 1) for run in table.runs]
    return Scene(
        key=key,
        title="Your result",
        parts=parts,
        panels=[_costliest(runs)] if any(table.moves for table in played) else [],
        announcement=plain(joined(paragraphs, " ")),
    )


def _tables(tables: Sequence[Verdict], open_table: Callable[[int], Action]) -> Grid:
    """List the tables. An unfinished one keeps the rival's total to itself, which would tell of its machines."""
    settings = tables[0].game.settings
    rows: list[list[Cell]] = []
    for place, table in enumerate(tables):
        game = table.game
        notation = Notation.of(game.settings)
        score = "–" if table.score is None else fixed(table.score, 0)
        yours, rivals = (notation.total(game.total_loss(side), game.played) for side in SIDES)
        rows.append(
            [
                Button(f"Table {place + 1}", open_table(place)),
                line(bold(score) if game.finished else dim("unfinished")),
                line(Span(yours, "you")),
                line(Span(rivals if game.finished else "–", "rival")),
            ]
        )
    noun = Notation.of(settings).words.noun
    headings = ["Review", "Score", f"Your {noun}", f"{settings.rival_policy.title}'s {noun}"]
    return Grid([bold("The tables")], headings, rows)
