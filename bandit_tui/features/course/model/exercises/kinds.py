"""Every kind of exercise, which of them make a mock exam, and when a missed one comes back."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import partial

from msgspec.structs import replace

from bandit_tui.features.course.model.exercises import bounds, play
from bandit_tui.features.course.model.exercises.exercise import Exercise, Working
from bandit_tui.features.course.model.lots import Lots
from bandit_tui.storage.profile import DueExercise

_DAYS_UNTIL_IT_COMES_BACK = (1, 4)  # after a miss, and after the first right answer since

# Under the eight topics of a mock exam, and then those that only lessons and sheets have.
_TOPICS: tuple[dict[str, Callable[[Lots], Working]], ...] = (
    {"regret": play.regret_from_counts, "commit": play.regret_of_committing},
    {"markov": bounds.markov, "chebyshev": bounds.chebyshev},
    {"chernoff": bounds.chernoff, "best-lambda": bounds.best_lambda},
    {
        "sigma-bounded": bounds.sigma_of_bounded,
        "sigma-multiple": bounds.sigma_of_multiple,
        "sigma-sum": bounds.sigma_of_sum,
        "sigma-mean": bounds.sigma_of_mean,
    },
    {"width": bounds.confidence_width, "pulls-needed": bounds.pulls_needed},
    {"index-losses": partial(play.index, sign=-1), "index-rewards": partial(play.index, sign=1)},
    {"next-pull-losses": partial(play.next_pull, sign=-1), "next-pull-rewards": partial(play.next_pull, sign=1)},
    {
        "threshold": play.pulls_until_the_threshold,
        "regret-bound": play.regret_bound,
        "union": play.chance_of_misleading,
    },
)
_OTHERS: dict[str, Callable[[Lots], Working]] = {
    "average": play.average_loss,
    "error": bounds.halved_error,
    "belief": play.belief,
    "price": play.price_of_a_stake,
    "gaussian-tail": bounds.gaussian_tail,
    "gaussian-mgf": bounds.gaussian_mgf,
    "variance-floor": bounds.sigma_from_variance,
    "exponential": bounds.where_an_exponential_escapes,
    "index-fixed-level": play.index_at_a_fixed_level,
}
KINDS = {name: work for topic in (*_TOPICS, _OTHERS) for name, work in topic.items()}


def make_exercise(kind: str, seed: int, place: int = 0) -> Exercise:
    """Return an exercise of this kind, without the slips that happen to give its right answer."""
    working = KINDS[kind](Lots(seed, kind, place))
    slips = {name: value for name, value in working.slips.items() if not working.accepts(value)}
    return Exercise(kind, replace(working, slips=slips))


def exam_kinds(seed: int) -> list[str]:
    """Return one kind from each topic, in a mixed order."""
    lots = Lots(seed, "exam")
    return lots.shuffled([lots.one_of(*topic) for topic in _TOPICS])


def rescheduled(due: DueExercise | None, was_right: bool, today: date) -> DueExercise | None:
    """Return when a kind comes back after an answer. A right one counts only on or after the day that it was due."""
    if was_right and (due is None or today < due.day):
        return due
    rights = due.rights + 1 if due and was_right else 0
    if not 0 <= rights < len(_DAYS_UNTIL_IT_COMES_BACK):
        return None
    return DueExercise(today + timedelta(days=_DAYS_UNTIL_IT_COMES_BACK[rights]), rights)
