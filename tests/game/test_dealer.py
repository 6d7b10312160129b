"""The dealer of high-stakes sets, and the rules of thumb that it is measured by."""

import hashlib
from collections import Counter

import msgspec
import numpy as np
import pytest

from bandit_tui.core.observed import Tally
from bandit_tui.game.engine.stakes import tally_of_records, weigh
from bandit_tui.game.sets import dealer
from bandit_tui.game.sets.dealer import deal_positions
from bandit_tui.game.sets.rules_of_thumb import RULES_OF_THUMB
from tools.measure_dealer import ANSWERS, ENGINE, GREEDY, RULES, UCB, measure

SETS = 40


@pytest.fixture(scope="module")
def sets():
    return [deal_positions(seed) for seed in range(SETS)]


def test_the_deal_is_pinned(sets):
    assert [(table.records, table.stakes) for table in deal_positions(2**64 - 1)] == [
        (((10, 3), (3, 1)), (25, 6, 69)),
        (((5, 2), (6, 3), (17, 6), (1, 2)), (3, 12, 30, 105)),
        (((10, 6), (5, 1), (1, 0)), (40, 6, 15, 239)),
        (((4, 1), (1, 0), (10, 4)), (60, 8, 40, 1092)),
    ]
    everything = msgspec.json.encode([[(table.records, table.stakes) for table in tables] for tables in sets])
    assert hashlib.sha256(everything).hexdigest()[:16] == "dc6f14103cdf3e56"


def test_the_work_is_bounded_even_if_no_candidate_is_clear(monkeypatch):
    solved = []

    def weigh_as_a_tie(seen, stakes):
        solved.append(stakes)
        return msgspec.structs.replace(weigh(seen, stakes), totals=np.zeros(len(seen.counts)))

    monkeypatch.setattr(dealer, "weigh", weigh_as_a_tie)
    assert len(deal_positions(0)) == 4
    assert len(solved) == 24


def test_a_set_starts_small_ends_big_and_repeats_no_shape(sets):
    for tables in sets:
        rounds = [sum(table.stakes) for table in tables]
        assert [len(table.stakes) for table in tables] == [3, 4, 4, 4]
        assert rounds[0] == min(rounds)
        assert rounds[-1] >= 2 * max(rounds[:-1])
        assert len({table.kind for table in tables}) == 4
        assert all(table.stakes[-1] == max(table.stakes) for table in tables)


def test_the_right_first_move_is_clear_and_may_stand_anywhere(sets):
    weighings = [weigh(tally_of_records(table.records), table.stakes) for tables in sets for table in tables]
    margins = np.array([np.sort(weighing.prices)[1] / weighing.par for weighing in weighings])
    assert np.mean(margins >= 0.2) > 0.9
    assert {len(each.prices) for each in weighings} == {2, 3, 4}
    weighings = [each for each in weighings if len(each.prices) == 3]
    for places in ([each.best_pull for each in weighings], [each.seen.counts.argmax() for each in weighings]):
        assert min(Counter(places)[place] for place in range(3)) > len(places) / 3 - 18  # three standard errors


def mean_regret(rule, table, generator, games=200):
    """Play many games side by side, since a greedy rule's regret comes from a few very bad ones."""
    start = tally_of_records(table.records)
    seen = Tally(np.tile(start.counts, (games, 1)), np.tile(start.sums, (games, 1)))
    means = generator.beta(1 + seen.sums, 1 + seen.counts - seen.sums)
    for move, stake in enumerate(table.stakes):
        pulls = stake * np.eye(len(table.records), dtype=int)[rule.index(seen, table.stakes[move:]).argmin(axis=1)]
        seen = seen + Tally(pulls, generator.binomial(pulls, means))
    return ((seen.counts - start.counts) * (means - means.min(axis=1, keepdims=True))).sum() / games


def test_reading_the_position_pays(sets):
    """One test, so that the sample is played once however the tests are shared out."""
    figures = measure(SETS, games=1)
    means = {key: values.mean() for key, values in figures.items()}
    scores = {title: means[title, "score"] for title in RULES}
    assert 82 <= scores.pop("Timed optimism") <= 93
    assert scores.pop("Hope, then bank") <= 78
    assert max(scores.values()) <= 68
    assert means[ENGINE, "% of moves in which a greedy rule is flagged"] >= 40
    for answer in ANSWERS:
        assert 25 <= means[ENGINE, f"% of first moves on the {answer}"] <= 42
    for rule in RULES_OF_THUMB:
        error = figures[rule.title, "score"].std() / SETS**0.5
        assert rule.mean_score == pytest.approx(means[rule.title, "score"], abs=3 * error)
    generator = np.random.RandomState(0)
    for title in GREEDY:
        regret = sum(mean_regret(RULES[title], table, generator) for tables in sets for table in tables) / SETS
        assert means[UCB, "regret"] < regret


def test_the_rules_fit_a_ruler_weakest_first():
    scores = [rule.mean_score for rule in RULES_OF_THUMB]
    assert scores == sorted(scores)
    assert max(len(title) for title in RULES) <= 16


@pytest.mark.parametrize(
    ("title", "stakes", "index"),
    [
        ("Random", (10, 90), [0, 0]),
        ("Tally", (10, 90), [-3, 0]),
        ("Best belief", (10, 90), [0.25, 0.5]),
        ("Best average", (10, 90), [1 / 6, -np.inf]),
        ("Cheap probes", (10, 90), [6, 0]),
        ("Cheap probes", (10, 89), [0.25, 0.5]),
        ("Fixed optimism", (90,), [0.1057, 0.2113]),
        ("Hope, then bank", (10, 90), [0.0335, 0.067]),
        ("Hope, then bank", (90,), [0.25, 0.5]),
        ("Timed optimism", (10, 90), [0.0174, 0.0347]),
        ("Timed optimism", (90,), [0.25, 0.5]),
    ],
)
def test_each_rules_index(title, stakes, index):
    assert RULES[title].index(tally_of_records([(5, 1), (0, 0)]), stakes) == pytest.approx(index, abs=1e-4)


def test_lots_settle_only_ties():
    seen = tally_of_records([(3, 1), (3, 1), (0, 4)])
    lots = np.array([0.9, 0.5, 0.1])
    assert [RULES[title].choose(seen, (5,), lots) for title in ("Best belief", "Random")] == [1, 2]
