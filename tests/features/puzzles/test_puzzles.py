import itertools
import re
from datetime import UTC, datetime
from types import SimpleNamespace

import numpy as np
import pytest

from bandit_tui.features.puzzles.model.puzzle import (
    MOST_PUZZLES,
    OwnAnswer,
    Position,
    deal_puzzles,
    deal_run,
    own_puzzles,
    read_bank,
    solve,
    waiting_puzzles,
)
from bandit_tui.features.puzzles.words import puzzle_prices, puzzle_reason, right_or_wrong
from bandit_tui.game.review.model.verdict import judge
from bandit_tui.kit.text import plain
from bandit_tui.storage.profile import load_profile
from bandit_tui.storage.reader import read_session
from tests.games import session_of, settings_of, store

BANK = read_bank()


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
def test_any_five_hold_both_kinds_and_a_pair_that_differs_only_in_what_is_left(seed):
    puzzles = deal_puzzles(seed, 5)
    (pair,) = [(a, b) for a, b in itertools.pairwise(puzzles) if a.has_the_machines_of(b)]
    assert {puzzle.stakes is None for puzzle in puzzles} == {True, False}
    assert pair[0].answer != pair[1].answer


def test_a_seed_deals_the_same_puzzles(cli):
    report = cli("puzzles --seed 7 --count 12 --json").json
    assert report["puzzles"][:5] == cli("puzzles --seed 7 --json").json["puzzles"]
    assert report["puzzles"][:5] != cli("puzzles --seed 8 --json").json["puzzles"]
    assert {tuple(puzzle) for puzzle in report["puzzles"]} == {("wins", "losses", "rounds_left", "stakes", "prices")}
    assert {type(puzzle["stakes"]) for puzzle in report["puzzles"]} == {list, type(None)}
    assert "--count" in cli("puzzles --count 1001 --json").refusal


def test_a_reason_cites_only_its_table_and_ends_in_favour_of_the_answer():
    met = set()
    for puzzle in deal_puzzles(0, 400):
        for chosen in range(len(puzzle.wins)):
            reason = puzzle_reason(puzzle, chosen)
            figures = re.findall(r"\d+\.\d+", reason)
            better, worse = (int(number) - 1 for number in re.findall(r"machine (\d)", reason))
            assert better == puzzle.answer and chosen in (better, worse)
            column = 3 if reason.startswith("Learning") else 2
            rows = puzzle_prices(puzzle, chosen)[1:]
            assert figures == [plain(rows[machine][column]) for machine in (better, worse)]
            assert (float(figures[0]) > float(figures[1])) == (column == 3)
            dearer = puzzle.believed_means[better] > puzzle.believed_means[worse]
            assert dearer or "pays for its cost" not in reason
            met.add(re.sub(r"[\d.]+", "", reason))
    assert len(met) == 5


def test_a_wrong_answer_is_called_wrong():
    puzzle = BANK[0]
    said = [plain(right_or_wrong(puzzle, chosen)).split()[0] for chosen in range(len(puzzle.wins))]
    assert said == ["Right." if chosen == puzzle.answer else "Wrong." for chosen in range(len(puzzle.wins))]


def test_your_own_mistake_returns_until_it_is_solved():
    verdict = judge(session_of([0, 1, 2, 3, 4] + [4] * 35, "blind", rounds=40))
    first, *_ = waiting_puzzles([verdict], {})
    assert first.key in {Position.of(move.seen, move.rounds_left).key for move in verdict.tables[0].moves if move.grade}
    assert [puzzle.key for puzzle in waiting_puzzles([], {first.key: False})] == [first.key]
    assert first not in waiting_puzzles([verdict], {first.key: True})


def test_a_key_of_a_released_profile_still_names_its_puzzle():
    (puzzle,) = waiting_puzzles([], {"0-0 6-4 / 40": False})
    assert (puzzle.key, puzzle.wins, puzzle.rounds_left, puzzle.stakes) == ("0-0 6-4 / 40", (0, 6), 40, None)


def test_a_mistake_after_an_opening_counts_the_opening_and_returns():
    verdict = judge(session_of([1] * 20, "blind", means=(0.1, 0.9), opening=(60, 30), rounds=20))
    first, *_ = waiting_puzzles([verdict], {})
    assert first.seen.counts.sum() + first.rounds_left == 110
    assert [puzzle.key for puzzle in waiting_puzzles([], {first.key: False})] == [first.key]


def test_an_autopilots_mistakes_are_not_yours():
    assert waiting_puzzles([judge(session_of("uniform", "blind", rounds=40))], {}) == []


@pytest.mark.parametrize("key", ["", "1-1 / 3", "1-1 2-2 / 0", "999-999 1-1 / 999"])
def test_a_position_in_the_profile_that_is_none_is_skipped(key):
    assert waiting_puzzles([], {key: False}) == []


def test_a_run_returns_what_to_remember_and_stores_nothing():
    run = deal_run(seed=1, count=2)
    run.take_in([run.puzzles[1]])
    assert run.choose(run.puzzle.answer) is None
    run.go_on()
    assert run.choose((run.puzzle.answer + 1) % len(run.puzzle.wins)) == OwnAnswer(run.puzzle.key, solved=False)
    assert run.choose(run.puzzle.answer) is None
    assert (run.results, load_profile().own_puzzles) == ([True, False], {})


def test_your_own_puzzles_are_read_through_the_store():
    path = store("gone.jsonl", [0, 1, 2, 3] + [4] * 36, show="blind", rounds=40)
    session = read_session(path)
    history = SimpleNamespace(
        sessions=[SimpleNamespace(file="nowhere", rounds=40, result="lost", started=datetime(2020, 1, 1, tzinfo=UTC))]
    )
    in_memory = SimpleNamespace(read=lambda _path: session)
    first, *_ = own_puzzles(history, store=in_memory, asked={})
    assert first not in own_puzzles(history, store=in_memory, asked={first.key: True})
