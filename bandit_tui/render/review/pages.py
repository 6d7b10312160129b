"""The review's parts put together, for the screen and for print."""

import numpy as np

from bandit_tui.analysis.review.steps import Review
from bandit_tui.render.lines import Line, bold, dim, indent, line, padded, wrap
from bandit_tui.render.review.comments import move_comment, move_line, small_print, why_flagged
from bandit_tui.render.review.summary import summary_page
from bandit_tui.render.review.timeline import timeline


def moves_page(review: Review, row: int, width: int, height: int) -> list[Line]:
    game, moves = review.game, review.moves
    comment = move_comment(game, moves, row, width) if moves else [[dim("Judging your moves…")]]
    notes = wrap(small_print(game, moves), width) if moves else []
    kept = 5 if width < 110 else 4  # for the longest comment, so that the timeline stands still
    lines = timeline(game, moves, width, height - kept - len(notes) - 1, row)
    return [*lines, [], *padded(comment, max(len(comment), kept)), *notes]


def review_text(review: Review, width: int) -> list[Line]:
    game, moves = review.game, review.moves
    assert moves is not None
    lines = [*summary_page(review, width, 20), [], *timeline(game, moves, width, 22, None), []]
    lines.append(line(bold(f"{int(moves.explored.sum()):,}"), f" of your {game.played:,} moves explored."))
    for row in np.flatnonzero(moves.engine.grade).tolist() if moves.engine else ():
        lines += [move_line(game, moves, row), *indent(wrap(why_flagged(game, moves, row), width - 2), 2)]
    return [*lines, *wrap(small_print(game, moves), width)]
