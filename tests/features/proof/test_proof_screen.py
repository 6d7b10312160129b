import threading

import pytest

from bandit_tui.core.options import Options
from bandit_tui.features.proof.model.runs import count_runs, proof_settings
from bandit_tui.kit.ui.requests import Open, Place
from tests.driver import opened


def proof(size=(80, 24), runs=None, **options):
    return opened(Open(Place.PROOF, proof_settings(Options(**options)), runs), size)


async def press(ui, *keys):
    for key in keys:
        await ui.press(key)
        await ui.finish_work()
        await ui.finish_work()  # a search goes on with a run of its own


async def test_the_formulas_answer_while_the_runs_are_still_being_counted(monkeypatch):
    may_count = threading.Event()

    def held_back(*arguments):
        may_count.wait(30)
        return count_runs(*arguments)

    monkeypatch.setattr("bandit_tui.features.proof.screen.count_runs", held_back)
    async with opened(Open(Place.PROOF)) as ui:
        await ui.press("up")
        assert "R_T ≤ 333" in ui.text
        await ui.press("2")
        assert "≈ 664" in ui.text
        await ui.press("4")
        assert "R_T ≤ 333" in ui.text
        assert "Running…" in ui.text
        await ui.press("enter")
        assert "Searching" in ui.text or "Running…" in ui.text
        may_count.set()
        await ui.until("looks too")


@pytest.mark.slow
async def test_keys_find_a_late_pull_and_step_around_it():
    async with proof(alpha=0.25, seed=5, runs=3) as ui:
        await press(ui, "/")
        assert "seed 6" in ui.text
        assert "Round 58: UCB pulls machine 2 late" in ui.text
        await press(ui, "comma")
        assert "Round 57: UCB pulls machine 2 early" in ui.text
        await press(ui, "up")
        assert "Round 77" in ui.text
        await press(ui, "home")
        assert "Round 1: UCB pulls machine 1, since" in ui.text
        await press(ui, "g", "9", "enter")
        assert "Round 9:" in ui.text


async def test_it_says_when_there_is_nothing_to_find():
    async with proof(runs=5) as ui:
        await press(ui, "/")
        assert "No run of 5 has a late pull" in ui.text
        await press(ui, "r")
        assert "seed 1" in ui.text


async def test_by_mouse():
    async with proof(runs=20) as ui:
        await ui.finish_work()
        await ui.click("One run")
        await ui.click("‹rounds")
        await ui.until("Round 500:")
        slider = next(y for y, row in enumerate(ui.rows) if "━●" in row)
        await ui.click_at(11, slider)
        assert "Round 1:" in ui.text
        await ui.click("4 Growth")
        await ui.until("Measured over 20 runs")


@pytest.mark.slow
async def test_the_gap_dial_follows_the_machine():
    async with proof(means=(0, 1, 0.5), runs=2) as ui:
        assert "Δ₃ 0.5" in ui.text
        await press(ui, "2", "right", "right", "up", "right", "up")
        assert "Δ₂ 2" in ui.text
        assert "Pulls of machine 2" in ui.text


@pytest.mark.slow
async def test_machines_that_are_alike_can_be_given_a_gap():
    async with proof(means=(1, 1), runs=2) as ui:
        await press(ui, "enter", "3", "right", "right", "down")
        assert "no pull is a mistake" in ui.text
        await press(ui, "up", "2")
        assert "Pulls of machine 2" in ui.text


async def test_a_game_beyond_the_limits_is_explained():
    async with proof(means=(0, 1e-200)) as ui:
        await press(ui, "enter", "up")
        assert "too small" in ui.text


async def test_it_opens_on_the_guarantee_and_only_one_run_has_a_dial_for_the_round():
    async with proof(runs=2) as ui:
        assert "regret bound limits R_T" in ui.text
        assert "round t" not in ui.rows[1]
        await press(ui, "tab", "left", "down")
        assert "‹round t 980›" in ui.text
        assert "Round 980:" in ui.text
