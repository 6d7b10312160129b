import itertools
import re

import numpy as np
import pytest

from bandit_tui.features.puzzles.model.puzzle import Position, solve
from bandit_tui.features.puzzles.model.sources import MOST_PUZZLES, deal_puzzles, read_bank, waiting_puzzles
from bandit_tui.features.puzzles.words import puzzle_reason
from bandit_tui.game.review.model.verdict import judge
from tests.games import session_of, settings_of

BANK = [puzzle for puzzles in read_bank() for puzzle in puzzles]


def test_the_bank_has_the_engines_prices_and_one_clear_answer_each():
    for stored, solved in zip(BANK, solve(BANK), strict=True):
        assert stored.prices == pytest.approx(solved.prices, abs=2e-6)
        assert sorted(solved.prices)[0] == 0
        assert sorted(solved.prices)[1] >= 0.03
    assert len({puzzle.key for puzzle in BANK}) == MOST_PUZZLES
    assert {len(puzzle.wins) for puzzle in BANK} == {2, 3, 4, 5}


def picks_of_rules(puzzle):
    counts = np.add(puzzle.wins, puzzle.losses)
    averages = np.where(counts, np.divide(puzzle.losses, np.maximum(counts, 1)), -np.inf)
    bonus = np.sqrt(settings_of().alpha * np.log(counts.sum() + 1) / (2 * np.maximum(counts, 1)))
    return [
        ((np.array(puzzle.losses) + 1) / (counts + 2)).argmin(),
        averages.argmin(),
        (averages - bonus).argmin(),
        counts.argmin(),
    ]


@pytest.mark.parametrize("seed", range(20))
def test_no_rule_of_thumb_solves_more_than_60_percent_of_200(seed):
    puzzles = deal_puzzles(seed, 200)
    assert len({puzzle.key for puzzle in puzzles}) == 200
    solved = [[pick == puzzle.answer for pick in picks_of_rules(puzzle)] for puzzle in puzzles]
    assert np.mean(solved, axis=0).max() <= 0.6


@pytest.mark.parametrize("seed", range(20))
def test_any_five_hold_a_pair_that_differs_only_in_the_rounds_left(seed):
    puzzles = deal_puzzles(seed, 5)
    (pair,) = [(a, b) for a, b in itertools.pairwise(puzzles) if a.has_the_machines_of(b)]
    assert pair[0].answer != pair[1].answer


def test_a_seed_deals_the_same_puzzles(cli):
    report = cli("puzzles --seed 7 --count 12 --json").json
    assert report["puzzles"][:5] == cli("puzzles --seed 7 --json").json["puzzles"]
    assert report["puzzles"][:5] != cli("puzzles --seed 8 --json").json["puzzles"]
    assert set(report["puzzles"][11]) == {"wins", "losses", "rounds_left", "prices"}
    assert "--count" in cli("puzzles --count 1001 --json").refusal


def test_the_figures_in_a_reason_add_up_to_the_price():
    for puzzle in BANK:
        for chosen in set(range(len(puzzle.wins))) - {puzzle.answer}:
            reason = puzzle_reason(puzzle, chosen)
            figures = [float(figure) for figure in re.findall(r"\d+\.\d\d", reason)]
            cheaper_now = puzzle.believed_means[puzzle.answer] - puzzle.believed_means[chosen]
            if "but what" in reason and "cheaper" in reason:
                assert cheaper_now > 0
                total = figures[1] - figures[0]
            elif "would save only" in reason:
                assert cheaper_now < 0
                total = figures[0] - figures[1]
            elif puzzle.rounds_left == 1:
                total = -cheaper_now
            else:
                total = sum(figures)
            assert total == pytest.approx(puzzle.prices[chosen], abs=0.0051), reason


def test_your_own_mistake_returns_until_it_is_solved():
    verdict = judge(session_of([0, 1, 2, 3, 4] + [4] * 35, "blind", rounds=40))
    first, *_ = waiting_puzzles([verdict], {})
    assert first.key in {Position.of(move.seen, move.rounds_left).key for move in verdict.moves if move.grade}
    assert [puzzle.key for puzzle in waiting_puzzles([], {first.key: False})] == [first.key]
    assert first not in waiting_puzzles([verdict], {first.key: True})


def test_an_autopilots_mistakes_are_not_yours():
    assert waiting_puzzles([judge(session_of("uniform", "blind", rounds=40))], {}) == []


@pytest.mark.parametrize("key", ["", "1-1 / 3", "1-1 2-2 / 0", "999-999 1-1 / 999"])
def test_a_position_in_the_profile_that_is_none_is_skipped(key):
    assert waiting_puzzles([], {key: False}) == []
