import numpy as np
import pytest
from msgspec.structs import replace

from bandit_tui.core.options import Options, make_settings
from bandit_tui.features.puzzles import words
from bandit_tui.features.puzzles.model import puzzle as puzzle_module
from bandit_tui.features.puzzles.model.puzzle import (
    MOST_PUZZLES,
    Position,
    deal_puzzles,
    grouped,
    read_sets,
    solve,
    waiting_puzzles,
)
from bandit_tui.game.engine.stakes import tally_of_records, weigh
from bandit_tui.game.review.model.verdict import judge
from bandit_tui.game.session.live_game import LiveGame
from bandit_tui.storage.session import Session, new_header
from tests.features.puzzles.test_puzzles import picks_of_rules

SETS = read_sets()
RECORDS = ((8, 8), (0, 1), (1, 3))
STAKES = (5, 8, 100, 387)
KEY = "0-1 1-3 8-8 / stakes 5,8,100,387"


def table(first_move=0, show="blind", records=RECORDS, stakes=STAKES, by="human"):
    """Judge a table of which only the first move has been made."""
    live = LiveGame(make_settings(Options(seed=1, records=records, stakes=stakes)))
    live.move(first_move)
    live.game.show[:] = show
    live.game.by[:] = by
    return judge(Session(new_header(live.game, "zoe", show), live.game))


def keys(verdicts, asked):
    return [puzzle.key for puzzle in waiting_puzzles(verdicts, asked)]


@pytest.mark.slow
def test_the_bank_has_exact_prices_and_answers_that_are_clear_by_a_quarter_of_par():
    for puzzle in (puzzle for puzzles in SETS for puzzle in puzzles if puzzle.stakes):
        weighing = weigh(tally_of_records(list(zip(puzzle.wins, puzzle.losses, strict=True))), puzzle.stakes)
        assert puzzle.prices == pytest.approx(weighing.prices, abs=2e-6)
        assert sorted(weighing.prices)[1] >= weighing.par / 4 - 2e-6
        assert puzzle.rounds_left == sum(puzzle.stakes)


def test_every_set_has_both_kinds_and_one_pair_and_half_of_the_pairs_have_stakes():
    with_stakes = 0
    for puzzles in SETS:
        assert len(puzzles) == 5
        assert {puzzle.stakes is None for puzzle in puzzles} == {True, False}
        ((first, second),) = [group for group in grouped(puzzles) if len(group) > 1]
        assert first.answer != second.answer
        assert bool(first.stakes) == bool(second.stakes)
        with_stakes += bool(first.stakes)
    assert with_stakes == len(SETS) / 2
    assert len({puzzle.key for puzzle in deal_puzzles(0, MOST_PUZZLES)}) == MOST_PUZZLES


def solved_by_rules(puzzle):
    counts = np.add(puzzle.wins, puzzle.losses)
    means = np.add(puzzle.losses, 1) / (counts + 2)
    doubt = np.sqrt(means * (1 - means) / (counts + 3))
    stake = (puzzle.stakes or [1])[0]
    picks = [
        *picks_of_rules(puzzle),
        np.subtract(np.multiply(2, puzzle.losses), puzzle.wins).argmin(),
        (means - doubt).argmin(),
        (means - 1.5 * doubt * (stake < puzzle.rounds_left)).argmin(),
        (counts if 10 * stake <= puzzle.rounds_left else means).argmin(),
    ]
    return np.equal(picks, puzzle.answer)


@pytest.mark.parametrize("seed", range(2))
def test_a_rule_solves_at_most_two_of_five_or_three_if_it_reads_the_clock(seed):
    solved = np.array([solved_by_rules(puzzle) for puzzle in deal_puzzles(seed, MOST_PUZZLES)])
    most = solved.reshape(-1, 5, 8).sum(axis=1).max(axis=0)
    assert most[:6].max() <= 2
    assert most[6:].max() <= 3


def test_a_mistake_with_stakes_returns_until_it_is_solved():
    (puzzle,) = waiting_puzzles([table()], {})
    assert (puzzle.key, puzzle.stakes) == (KEY, STAKES)
    assert puzzle.prices == pytest.approx((3.4229, 0, 0.8035), abs=1e-4)
    (again,) = waiting_puzzles([], {KEY: False})
    assert (again.key, again.prices) == (KEY, pytest.approx((0, 0.8035, 3.4229), abs=1e-4))
    assert keys([table()], {KEY: True}) == []


@pytest.mark.parametrize(
    "unlike",
    [
        {"first_move": 1},
        {"show": "all"},
        {"by": "ucb"},
        {"records": ((0, 9), (0, 8), (0, 7), (0, 6), (0, 5), (9, 0)), "stakes": (50, 50)},
        {"records": ((0, 9), (100, 10), (100, 11)), "stakes": (20, 200)},
    ],
    ids=["a good move", "means in view", "an autopilot", "six machines", "no clear answer"],
)
def test_what_makes_no_puzzle(unlike):
    assert keys([table(**unlike)], {}) == []


def test_the_earlier_tables_of_a_set_make_puzzles_too():
    last = table(first_move=1)
    assert keys([replace(last, tables=(*table().tables, *last.tables))], {}) == [KEY]


def test_a_last_stake_is_not_taken_for_single_pulls():
    position = Position((9, 1), (1, 9), 40, (40,))
    assert position.key != Position((9, 1), (1, 9), 40).key
    assert Position.from_key(position.key).stakes == (40,)


def test_a_reason_needs_no_solving(monkeypatch):
    (puzzle,) = waiting_puzzles([table()], {})
    monkeypatch.setattr(puzzle_module, "weigh", None)
    assert words.puzzle_reason(puzzle.reordered([0, 1, 2]), 0).startswith("Learning about machine 2")


@pytest.mark.parametrize(
    "left",
    ["", "0", "5,0,5", "5,", "-5", "٥", "9999,9999,9999", "900,900,900,900,900", "9" * 5000, "1," * 100_000 + "1"],
    ids=range(10),
)
def test_a_damaged_or_enormous_key_names_no_position(left):
    assert Position.from_key(f"1-1 2-2 3-3 / stakes {left}") is None


def test_of_very_many_keys_with_stakes_only_the_first_are_solved():
    asked = {f"0-9 {wins}-0 / stakes 5,50": False for wins in range(1, 1001)}
    assert keys([], asked) == list(asked)[:20]


@pytest.mark.parametrize(("stakes", "explores"), [((1, 10), True), ((10, 1), False)])
def test_a_reason_names_the_lesson_where_that_decides(stakes, explores):
    (puzzle,) = solve([Position((6, 0), (4, 0), 11, stakes)])
    assert words.puzzle_reason(puzzle, 0).startswith("Learning") == explores


def test_the_last_stake_never_explores():
    (puzzle,) = solve([Position((1, 0), (9, 0), 10, (10,))])
    assert words.puzzle_reason(puzzle, 0).startswith("Nothing is left to learn for")
