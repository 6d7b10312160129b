"""What the review says about one move."""

from bandit_tui.analysis.review.moves import GRADES, Moves
from bandit_tui.core.game import FINISH, Game, by_autopilot
from bandit_tui.core.text import counted
from bandit_tui.render.lines import Line, Span, bold, dim, joined, line, wrap
from bandit_tui.render.notation import Notation
from bandit_tui.render.numbers import percent

GRADE_MARKS = (Span("", "good"), Span("?!", "warn"), Span("?", "bad"), Span("??", "bad bold"))
_LATE = 10  # rounds left, from which on little can be gained by learning


def why_flagged(game: Game, moves: Moves, row: int) -> str:
    """One sentence on a move that the engine dislikes, from the pulls before it."""
    assert moves.engine is not None
    seen, left = game.prefix(row).observed("you"), game.settings.rounds - row
    yours, better = int(game.pulls["you"][row]), int(moves.engine.pull[row])
    pulls, wins = seen.counts[0], seen.counts[0] - seen.sums[0]

    def record(i: int) -> str:
        return f"had won {wins[i]:.0f} of {pulls[i]:.0f}" if pulls[i] else "was untried"

    here, there = f"machine {yours + 1}", f"machine {better + 1}"
    if moves.explored[row] and left <= _LATE and pulls[better]:
        when = "in the last round" if left == 1 else f"with {left} rounds left"
        return f"Still exploring {when}: too late to use what you learn, and {there} {record(better)}."
    if pulls[better] and game.pulls["you"][row - 1] == better:
        lost = pulls[better] - wins[better]
        if game.losses[row - 1, better] and lost == 1:
            return f"You gave up on {there} after one loss; it {record(better)}, and {here} {record(yours)}."
        return f"You left {there}, which {record(better)}, for {here}, which {record(yours)}."
    if not pulls[better]:
        return f"You pulled {here}, which {record(yours)}, with {there} untried and {counted(left, 'round')} left."
    if not moves.explored[row]:
        return f"You trusted {here}, which {record(yours)}; {there} {record(better)} and deserved another try."
    return f"You chose {here}, which {record(yours)}, although {there} {record(better)}."


def move_line(game: Game, moves: Moves, row: int) -> Line:
    notation, by = Notation.of(game.settings), game.by[row]
    got = f"{notation.words.verb} {notation.total(game.losses[row, game.pulls['you'][row]], 1)}"
    parts = [line(bold(f"Round {row + 1:,}"), f": machine {game.pulls['you'][row] + 1}, {got}")]
    if moves.engine:
        grade = moves.engine.grade[row]
        mark = GRADE_MARKS[grade]
        parts.append([bold(f" {mark.text} {GRADES[grade]} ".replace("  ", " "), f"{mark.ink} reverse")])
    parts.append([Span("explored" if moves.explored[row] else "exploited")])
    marks = {
        f"autopilot {by}": by_autopilot(by),
        "finish key": by == FINISH,
        "means revealed": game.show[row] == "all",
    }
    return joined([*parts, *(Span(mark, "warn") for mark, applies in marks.items() if applies)], "  ")


def move_comment(game: Game, moves: Moves, row: int, width: int) -> list[Line]:
    notation, engine = Notation.of(game.settings), moves.engine
    known = [line(dim("UCB's pull "), str(moves.ucb_pull[row] + 1))]
    if engine:
        known.append(line(dim("engine's pull "), str(engine.pull[row] + 1), dim(f" (gap {engine.gap[row]:.3f})")))
    if moves.p_best is not None:
        known.append(line(percent(moves.p_best[row]), dim(" chance of best")))
    cost = f"cost Δ = {notation.gap(moves.cost[row])}" if moves.cost[row] else "the best machine"
    lines = wrap(move_line(game, moves, row), width)
    lines += wrap(line("Known then:  ", joined(known, "  ")), width)
    lines.append(line("Hindsight:   ", cost))
    if engine and engine.grade[row]:
        lines += wrap(Span(why_flagged(game, moves, row), GRADE_MARKS[engine.grade[row]].ink), width)
    return lines


def small_print(game: Game, moves: Moves) -> Span:
    """How the moves are judged."""
    engine = "The engine (Gittins) is near-optimal, and judges from your own pulls only."
    prior = "uniform priors" if game.settings.kind == "bernoulli" else "N(0, 1) priors and known noise"
    chances = (
        "Chances need all machines Bernoulli or all Gaussian." if moves.p_best is None else f"Chances assume {prior}."
    )
    return dim(f"{engine if moves.engine else 'Grades are not available for this game.'} {chances}")
