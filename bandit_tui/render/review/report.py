"""A review as JSON."""

from typing import Any

from msgspec.structs import asdict

from bandit_tui.analysis.review.moves import GRADES
from bandit_tui.analysis.review.steps import Review
from bandit_tui.core.game import SIDES


def review_report(review: Review) -> dict[str, Any]:
    """A complete review for JSON, with machines counted from 1."""
    game, moves, standing = review.game, review.moves, review.standing
    assert moves is not None and standing is not None
    engine, nothing = moves.engine, [None] * game.played
    columns = {
        "t": range(1, game.played + 1),
        "pull": (game.pulls["you"] + 1).tolist(),
        "explored": moves.explored.tolist(),
        "ucb_pull": (moves.ucb_pull + 1).tolist(),
        "p_best": nothing if moves.p_best is None else moves.p_best.tolist(),
        "cost": moves.cost.tolist(),
        "engine_pull": (engine.pull + 1).tolist() if engine else nothing,
        "engine_gap": engine.gap.tolist() if engine else nothing,
        "grade": [GRADES[grade] for grade in engine.grade] if engine else nothing,
        "by": game.by,
        "show": game.show,
    }
    scores = {side: game.score(side) for side in SIDES}
    return {
        "seed": game.settings.seed,
        "rounds": game.settings.rounds,
        "played": game.played,
        **{side: asdict(score) | {"luck": score.luck} for side, score in scores.items()},
        "beats_ucb_share": standing.beaten_share,
        "ucb_games": len(standing.pseudo_regrets),
        "rivals": [{"policy": name, "total_loss": total} for name, total in review.rivals.items()],
        "moves": [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)],
    }
