"""Why a move with a stake was right or wrong: what it costs now, against what it teaches for later."""

from bandit_tui.core.observed import Tally, paid
from bandit_tui.core.text import counted
from bandit_tui.game.engine.prices import GRADES
from bandit_tui.game.engine.stakes import Weighing
from bandit_tui.game.review.model.move import StakeMove
from bandit_tui.game.review.model.verdict import TableVerdict, Verdict
from bandit_tui.game.review.words.subject import Subject
from bandit_tui.kit.notation import Notation
from bandit_tui.kit.numbers import fixed, percent
from bandit_tui.kit.text import Line, Span, bold, dim, line

_NOTHING = 0.05  # an amount that would be shown as 0.0
_UNLIKELY = 0.01


def stake_reason(weighing: Weighing, pull: int, notation: Notation) -> str:
    """Explain why the best machine beats `pull` or, if that is the best, the most tempting other machine."""
    best = pull if weighing.prices[pull] == 0 else weighing.best_pull
    other = pull if best != pull else _most_tempting(weighing, best)
    on_best, on_other = (with_record(weighing.seen, machine, notation) for machine in (best, other))
    now = round(float(weighing.costs_now[best] - weighing.costs_now[other]), 1)
    stake = "pull" if weighing.stakes[0] == 1 else f"{weighing.stakes[0]:,} pulls"
    if abs(now) < _NOTHING:
        costs = f"{stake} should do about as well on {on_best} as on {on_other}"
    else:
        costs = f"{stake} should {_amount(now, notation)} on {on_best} than on {on_other}"
    if not weighing.rounds_after:
        return f"No stake was left to learn for, so only the odds counted: the {costs}."
    later = round(round(float(weighing.prices[other]), 1) + now, 1)  # so that the figures add up to the price shown
    after = f"in the {counted(weighing.rounds_after, 'round')} after"
    if abs(later) < _NOTHING:
        lesson = f"What the two would teach was worth about the same {after}."
    elif later < 0:
        lesson = f"What machine {other + 1} would teach was worth only {fixed(-later, 1)} more {after}."
    else:
        link = "But" if now > 0 else "And"
        lesson = f"{link} what machine {best + 1} would teach was worth {fixed(later, 1)} more {after}."
    sentences = [f"The {costs}.", lesson, _chance_of_a_change(weighing, best, other, later >= _NOTHING)]
    return " ".join(filter(None, sentences))


def _chance_of_a_change(weighing: Weighing, best: int, other: int, best_teaches_more: bool) -> str:
    """Compare the chances that this one stake changes the leader, unless they would seem to deny what it teaches."""
    on_best, on_other = (weighing.chance_to_change_the_lead(machine) for machine in (best, other))
    if max(on_best, on_other) < _UNLIKELY:
        return "" if best_teaches_more else "Neither was likely to change which machine looks best."
    change = "to change which machine looks best"
    if percent(on_best) == percent(on_other):
        return f"Both had a chance of {percent(on_best)} {change}."
    if on_best > on_other:
        return f"Trying {best + 1} was likelier {change}: {percent(on_best)} against {percent(on_other)}."
    chances = f"{percent(on_other)} against {percent(on_best)}"
    return f"Trying {other + 1} was likelier {change} ({chances}), but that did not pay."


def _amount(more_loss: float, notation: Notation) -> str:
    if notation.rewards:
        return f"pay {fixed(abs(more_loss), 1)} {'less' if more_loss > 0 else 'more'}"
    return f"cost {fixed(abs(more_loss), 1)} {'more' if more_loss > 0 else 'less'}"


def _most_tempting(weighing: Weighing, best: int) -> int:
    """Return a greedy player's choice if that is not the best machine, and else the second best."""
    by_price = [int(machine) for machine in weighing.prices.argsort(kind="stable")]
    return next(machine for machine in (*weighing.greedy_pulls, *by_price) if machine != best)


def with_record(seen: Tally, machine: int, notation: Notation) -> str:
    return f"machine {machine + 1} ({notation.record(seen.counts[machine], seen.sums[machine])})"


def stake_heading(move: StakeMove) -> Line:
    """Name a move with a stake, and give the verdict on it."""
    which = bold(f"Move {move.number + 1}, {counted(move.stake, 'pull')} of machine {move.pull + 1}")
    gained = "earned" if move.game.settings.rewards else "saved"
    more = " more" if move.game.settings.rewards else ""
    better = f"machine {move.best_pull + 1} would have {gained} {fixed(move.price, 1)}{more} on average"
    if move.is_insurance:
        return line(which, ", was ", Span("UCB's choice too", "rival"), f", but {better}")
    if move.grade:
        grade = GRADES[move.grade]
        article = "an" if grade[0] in "aeiou" else "a"
        return line(which, ", was ", Span(f"{article} {grade}", "warn" if move.grade == 1 else "bad"), f": {better}")
    if move.price >= _NOTHING:
        return line(which, ", was ", Span("good", "good"), f", though {better}")
    if move.was_hard_and_right:
        tempting = max(move.weighing.greedy_pulls, key=lambda machine: move.prices[machine])
        return line(which, ", was ", bold("well judged", "good"), f": machine {tempting + 1} was tempting, and wrong")
    return line(which, ", was ", Span("a best move", "good"))


def table_totals(verdict: Verdict, table: TableVerdict) -> Line:
    """Set the player's total beside the rival's and the engine's, which had the same luck."""
    game = verdict.game
    notation = Notation.of(game.settings)
    engine_loss = float(paid(game.losses, table.engine_pulls).sum())
    yours, rivals, engines = (
        notation.total(loss, game.played) for loss in (game.total_loss("you"), game.total_loss("rival"), engine_loss)
    )
    return line(
        f"With the same luck, {Subject.of(game).possessive.lower()} pulls {notation.words.verb} ",
        bold(yours, "you"),
        f", {game.settings.rival_policy.title}'s ",
        bold(rivals, "rival"),
        ", and best play's ",
        bold(engines, "good"),
        ".",
    )


def score_sentence(score: float, what: str) -> Line:
    return line(f"{what} ", bold(fixed(score, 0), "gold"), " of 100.", dim(" It judges the moves, and not the luck."))
