"""Did I play well? The answer first, then luck and skill, the standing, and the other rivals."""

import numpy as np

from bandit_tui.analysis.review.moves import GRADES, Moves
from bandit_tui.analysis.review.steps import Review
from bandit_tui.core.arrays import Ints
from bandit_tui.core.game import SIDES, Game, by_autopilot
from bandit_tui.core.policies.builtin.gittins import Gittins
from bandit_tui.core.policies.catalog import LADDER
from bandit_tui.core.text import counted
from bandit_tui.render.histogram import axis_around, histogram, pointer
from bandit_tui.render.lines import Line, Span, Text, beside, bold, dim, first_fit, joined, line, table, wrap
from bandit_tui.render.notation import Notation
from bandit_tui.render.numbers import percent, signed
from bandit_tui.render.review.comments import GRADE_MARKS
from bandit_tui.render.verdicts import headline, luck_or_skill

_RIVALS_WIDTH = 21
_RATINGS = (
    (0.9, "Excellent play", "good"),
    (0.6, "Good play", "good"),
    (0.4, "On a par with UCB", "warn"),
    (0.1, "Below UCB's level", "bad"),
    (0.0, "Far below UCB's level", "bad"),
)


def summary_page(review: Review, width: int, height: int) -> list[Line]:
    game = review.game
    top = [
        _verdict(review, width),
        *_grades(game, review.moves, width),
        [],
        *wrap(headline(game), width),
        *wrap(luck_or_skill(game), width),
        *_split(game, width),
        [],
    ]
    rows = max(height - len(top), 6)
    columns = 1 if rows > len(LADDER) + 1 or width < 76 else 2
    left = width - columns * _RIVALS_WIDTH - 3
    return top + beside(_standing(review, left, rows), left + 3, _rivals(review, columns))


def rating(beaten_share: float, grades: Ints | None) -> Span:
    """The standing knows the true means and the grades do not. Where they disagree, chance decided."""
    flagged, serious = (0.0, 0.0) if grades is None else (np.mean(grades >= 1), np.mean(grades >= 2))
    if beaten_share >= 0.6 and serious >= 0.25:
        return Span("A gamble that paid off", "warn")
    if beaten_share < 0.4 and grades is not None and flagged <= 0.05:
        return Span("Sound, but misled by luck", "good")
    ratings = _RATINGS[1:] if serious > 0.05 else _RATINGS
    return next(Span(name, ink) for least, name, ink in ratings if beaten_share >= least)


def _verdict(review: Review, width: int) -> Line:
    if review.standing is None or review.moves is None:
        return [dim("Playing UCB on your machines…")]
    share, engine = review.standing.beaten_share, review.moves.engine
    rated = rating(share, engine.grade if engine else None)
    name, ink = rated.text, rated.ink
    badge, beat = bold(f" {name} ", f"{ink} reverse"), line(" Your choices beat ", bold(percent(share)))
    endings = (" of UCB's games on these machines.", " of UCB's games here.", " of UCB's.")
    return first_fit(width, *(line(badge, beat, ending) for ending in endings))


def _grades(game: Game, moves: Moves | None, width: int) -> list[Line]:
    if moves is None:
        return [[dim("Judging your moves…")]]
    if moves.engine is None:
        tally = line(dim(f"Grades are not available: {Gittins.unsuited(game.settings.rules)}."))
    else:
        counts = np.bincount(moves.engine.grade, minlength=len(GRADES)).tolist()
        names = (("good", "good"), ("inaccuracy", "inaccuracies"), ("mistake", None), ("blunder", None))
        tally = joined(
            (
                Span(f"{mark.text} {counted(count, *name)}".strip(), mark.ink if count else "dim")
                for count, name, mark in zip(counts, names, GRADE_MARKS, strict=True)
            ),
            "  ",
        )
        tally = first_fit(width, line(dim("On what you knew: "), tally), tally)
    helped = {
        "by autopilot": sum(int(np.sum(game.by == by)) for by in set(game.by) if by_autopilot(by)),
        "with the means revealed": int(np.sum(game.show == "all")),
    }
    note = ", ".join(f"{counted(count, 'move')} {how}" for how, count in helped.items() if count)
    return wrap(tally, width) + (wrap(Span(f"{note}.", "warn"), width) if note else [])


def _split(game: Game, width: int) -> list[Line]:
    notation, t, wide = Notation.of(game.settings), game.played, width >= 70
    plus, minus = "−+" if notation.rewards else "+−"
    header = (
        "",
        f"total {notation.words.noun}" if wide else "total",
        "= best machine" if wide else "= best",
        f"{plus} pseudo-regret (skill)" if wide else f"{plus} pseudo-regret",
        f"{minus} luck",
    )
    rows: list[list[Text]] = [[dim(name) for name in header]]
    for side, name in zip(SIDES, ("You", game.policy("rival").title), strict=True):
        score, best = game.score(side), notation.value(t * float(game.means.min()), t)
        cells = (name, notation.total(score.total_loss, t), notation.regret(best), notation.regret(score.pseudo_regret))
        rows.append([Span(cell, side) for cell in (*cells, signed(notation.regret(score.luck)))])
    return table(rows, "<>>>>", gap=3 if wide else 2)


def _standing(review: Review, width: int, height: int) -> list[Line]:
    if review.standing is None:
        return []
    theirs, yours = review.standing.pseudo_regrets, review.game.score("you").pseudo_regret
    across, games = axis_around(theirs, yours), counted(len(theirs), "game")
    title = bold(f"UCB's pseudo-regret in {games}")
    return [
        first_fit(width, line(title, dim(" with fresh luck")), title, bold(f"UCB in {games}")),
        *histogram(theirs, across, (width, height - 2), lambda x: "rival" if x >= yours else "dim"),
        pointer(across, width, yours, bold(f"You {Notation.of(review.game.settings).regret(yours)}", "you")),
    ]


def _rivals(review: Review, columns: int) -> list[Line]:
    game, notation = review.game, Notation.of(review.game.settings)
    totals = [(game.total_loss("you"), "You", "you bold")]
    totals += [
        (total, LADDER[name].title, "rival" if name == game.settings.rival else "")
        for name, total in review.rivals.items()
    ]
    rows = [
        [Span(name.ljust(10), ink), Span(notation.total(total, game.played), ink)]
        for total, name, ink in sorted(totals, key=lambda entry: entry[0])
    ]
    lines, cut = table(rows, "<>", gap=1), -(-len(rows) // columns)
    return [[bold(f"{notation.words.total} on this luck")], *beside(lines[:cut], _RIVALS_WIDTH, lines[cut:])]
