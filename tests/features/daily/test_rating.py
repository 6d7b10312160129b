import pytest

from bandit_tui.features.daily.model import Rating, habits_of, next_to_pass, rating_of
from bandit_tui.game.review.model.verdict import judge
from bandit_tui.game.sets.rules_of_thumb import RULES_OF_THUMB
from tests.games import session_of


def test_the_rating_is_the_mean_of_the_last_ten():
    rating = rating_of([0, 0, *[70, 90] * 5])
    assert (rating.value, rating.games) == (80, 10)
    assert rating.standard_error == pytest.approx(10 / 3)
    assert rating_of([]) is None
    assert rating_of([50]).standard_error is None


def test_it_is_provisional_before_five_games():
    assert [rating_of([99] * games).is_provisional for games in (4, 5)] == [True, False]
    assert next_to_pass(rating_of([RULES_OF_THUMB[2].mean_score - 0.5] * 4)) == RULES_OF_THUMB[2]


@pytest.mark.parametrize("rule", RULES_OF_THUMB[:-1], ids=lambda rule: rule.title)
def test_a_rule_of_thumb_is_passed_only_beyond_the_error(rule):
    within = Rating(rule.mean_score + 1, standard_error=1, games=10)
    beyond = Rating(rule.mean_score + 1, standard_error=0.9, games=10)
    assert next_to_pass(within) == rule
    assert next_to_pass(beyond).mean_score > rule.mean_score


@pytest.mark.parametrize(("player", "fault"), [("ucb", "exploring"), ([0] * 40, "not_exploring")])
def test_habits_split_the_whole_price(player, fault):
    verdict = judge(session_of(player, "blind", rounds=40))
    habits = habits_of([verdict])
    assert habits.total == pytest.approx(verdict.tables[0].yours.total_price)
    assert getattr(habits, fault) > habits.total / 2
