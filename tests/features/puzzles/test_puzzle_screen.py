import pytest

from bandit_tui.features.puzzles import words
from bandit_tui.features.puzzles.model.puzzle import Position, PuzzleRun, deal_puzzles, solve
from bandit_tui.features.puzzles.views import position_cabinets, puzzle_page
from bandit_tui.game.review.words.moves import TRADE_OFF_GLOSS
from bandit_tui.kit.text import plain
from bandit_tui.kit.ui.requests import Open, Place
from bandit_tui.storage.profile import load_profile, record_own_puzzle
from benchmarks.terminal import BANDIT_TUI, Terminal
from tests.driver import opened

LONGEST_REASON = ("Machine 1 teaches something that is worth having. " * 7)[:148]
PAIR = solve([Position((6, 0), (4, 0), 11, stakes) for stakes in ((10, 1), (1, 10))])


@pytest.mark.parametrize("size", [(60, 20), (80, 24), (120, 32)])
async def test_the_longest_reason_leaves_room_for_the_stakes_and_the_way_on(size, monkeypatch):
    monkeypatch.setattr(words, "deciding_reason", lambda *_: LONGEST_REASON)
    async with opened(Open(Place.PUZZLES, 1), size) as ui:
        ui.app.screen.run = PuzzleRun([*PAIR, PAIR[0]])
        await ui.press("1", "enter")
        for text in ("2 stakes are left. Which machine gets this stake?", "with stakes 10, 1 left.", "A stake is"):
            assert text in ui.text
        asked = ui.rows
        await ui.press("1")
        for text in ("Stakes 1 10", "6 of 10", LONGEST_REASON, "0.33", "Next puzzle"):
            assert text in ui.text
        if size != (60, 20):
            assert TRADE_OFF_GLOSS in ui.text
            assert [" 6 of 10 " in row for row in ui.rows] == [" 6 of 10 " in row for row in asked]


@pytest.mark.slow
def test_every_answer_fits_the_smallest_screen():
    for puzzle in deal_puzzles(0, 200):
        for chosen in range(len(puzzle.wins)):
            rows = [plain(row) for row in puzzle_page(PuzzleRun([puzzle, puzzle], choices=[chosen]), 60, 17)]
            assert "Next puzzle" in "".join(rows[:17])


@pytest.mark.parametrize("arms", [2, 5])
def test_a_long_record_is_not_cut_off(arms):
    rows = position_cabinets(Position((1234,) * arms, (10_000,) * arms, 5, (5,)), 60)
    text = "".join(map(plain, rows))
    assert "1234" in text
    assert "…" not in text


async def test_a_missed_puzzle_with_stakes_is_asked_again_and_then_solved():
    key = "0-1 1-3 8-8 / stakes 5,8,100,387"
    record_own_puzzle(key, solved=False)
    async with opened(Open(Place.PUZZLES)) as ui:
        await ui.finish_work()
        while "From a game of your own" not in ui.text:
            assert not ui.app.screen.run.is_over
            await ui.press("1", "enter")
        await ui.press("1")
        assert "Right." in ui.text
    assert load_profile().own_puzzles == {key: True}


@pytest.mark.slow
def test_puzzles_open_in_a_real_terminal():
    pytest.importorskip("termios", reason="needs a pseudo-terminal")
    with Terminal((*BANDIT_TUI, "puzzles", "--seed", "1"), (80, 24)) as terminal:
        for place in range(1, 6):
            terminal.wait_for(f"{place} of 5")
            terminal.send("1\r")
        terminal.wait_for("More puzzles")
        terminal.send("q")
        assert terminal.exit_code() == 0
