"""Did I play well? The answer first, then luck and skill, the standing, and the other rivals."""

import numpy as np

from bandit_tui.analysis.moves import GRADES, Moves
from bandit_tui.analysis.review import Review, Standing
from bandit_tui.core.game import SIDES, Game, by_autopilot
from bandit_tui.core.policies.catalog import CATALOG, unsuited
from bandit_tui.render.histogram import around, histogram, pointer
from bandit_tui.render.lines import Line, Span, Text, beside, bold, dim, first_fit, joined, line, table, wrap
from bandit_tui.render.notation import Notation
from bandit_tui.render.numbers import counted, percent, signed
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
        _rating(review.standing, width),
        *_grades(game, review.moves, width),
        [],
        *wrap(headline(game), width),
        *wrap(luck_or_skill(game), width),
        *_split(game, width),
        [],
    ]
    left, rows = width - _RIVALS_WIDTH - 3, max(height - len(top), 6)
    return top + beside(_standing(review, left, rows), left + 3, _rivals(review))


def _rating(standing: Standing | None, width: int) -> Line:
    if standing is None:
        return [dim("Playing UCB on your machines…")]
    share = standing.beaten_share
    name, ink = next((name, ink) for least, name, ink in _RATINGS if share >= least)
    badge, beat = bold(f" {name} ", f"{ink} reverse"), line(" Your choices beat ", bold(percent(share)))
    return first_fit(width, line(badge, beat, " of UCB's games on these machines."), line(badge, beat, " of UCB's."))


def _grades(game: Game, moves: Moves | None, width: int) -> list[Line]:
    if moves is None:
        return [[dim("Judging your moves…")]]
    if moves.engine is None:
        tally = line(dim(f"Grades are not available: {unsuited('gittins', game.settings.rules)}."))
    else:
        counts = np.bincount(moves.engine.grade, minlength=len(GRADES)).tolist()
        names = (("good move", None), ("inaccuracy", "inaccuracies"), ("mistake", None), ("blunder", None))
        tally = joined(
            (
                Span(f"{mark.text} {counted(count, *name)}".strip(), mark.ink if count else "dim")
                for count, name, mark in zip(counts, names, GRADE_MARKS, strict=True)
            ),
            "   ",
        )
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
        f"{plus} pseudo-regret" + " (skill)" * wide,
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
    across, games = around(theirs, yours), counted(len(theirs), "game")
    title = bold(f"UCB's pseudo-regret in {games}")
    return [
        first_fit(width, line(title, dim(" with fresh luck")), title),
        *histogram(theirs, across, (width, height - 2), lambda x: "rival" if x >= yours else "dim"),
        pointer(across, width, yours, bold(f"You {Notation.of(review.game.settings).regret(yours)}", "you")),
    ]


def _rivals(review: Review) -> list[Line]:
    game, notation = review.game, Notation.of(review.game.settings)
    totals = [(game.total_loss("you"), "You", "you bold")]
    totals += [
        (total, CATALOG[name].title, "rival" * (name == game.settings.rival)) for name, total in review.rivals.items()
    ]
    rows = [
        [Span(name.ljust(10), ink), Span(notation.total(total, game.played), ink)]
        for total, name, ink in sorted(totals, key=lambda entry: entry[0])
    ]
    return [[bold(f"{notation.words.total} on this luck")], *table(rows, "<>")]
