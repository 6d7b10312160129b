from pathlib import Path

import numpy as np
import pytest

from bandit_tui.features.classroom.model.debrief import RIVAL_LEVELS, Slide, make_debrief
from bandit_tui.features.classroom.screens.debrief import DebriefApp
from bandit_tui.game.engine.prices import explores
from bandit_tui.game.review.model.verdict import judge
from tests.app.test_snapshots import SIZES, TextFile, picture
from tests.driver import running
from tests.features.classroom.hosted import FOLDER, room_for, seat_and_play
from tests.games import store, store_class, stored_games
from tests.images import words_in


@pytest.mark.slow
def test_its_figures_are_those_of_the_reviews(cli):
    folder = store_class("class", 12)
    reviews = [cli("review --json", session.path).json for session in stored_games(folder)]
    store("class/unfinished.jsonl", [0], "late", "blind", rounds=40)
    found = make_debrief([folder])
    assert (found.results["won"], found.left_out) == (sum(review["margin"] > 0 for review in reviews), 1)
    for side, average in (("you", found.regret), ("rival", found.rival_regret)):
        regrets = [review[side]["pseudo_regret"] for review in reviews]
        assert average.means[-1] == pytest.approx(np.mean(regrets))
        assert average.standard_errors[-1] == pytest.approx(np.std(regrets, ddof=1) / 12**0.5)
    assert found.exploring.rival[:5].tolist() == [1] * 5
    assert found.mistake.example.kind is found.mistake.kind
    assert found.mistake.students >= 3


@pytest.mark.parametrize(
    ("counts", "means", "pull", "is_exploring"),
    [
        ([0, 9], [0.5, 0.9], 0, True),  # untried
        ([2, 9], [0.5, 0.2], 0, True),
        ([2, 9], [0.5, 0.2], 1, False),
        ([2, 9], [0.2, 0.5], 0, False),  # less known, but it looks best
        ([2, 9], [0.2, 0.5], 1, False),  # sitting on a poor machine
    ],
)
def test_what_counts_as_exploring(counts, means, pull, is_exploring):
    assert explores(np.array([counts]), np.array([means]), np.array([pull])).tolist() == [is_exploring]


@pytest.mark.parametrize("family", ["bernoulli", "uniform"])
def test_sitting_on_the_worse_machine_is_no_exploring(family):
    store("a.jsonl", [0, 1] + [1] * 38, "a", "blind", rounds=40, family=family, means=(0, 1))
    assert make_debrief([Path("a.jsonl")]).exploring.students.tolist() == [1, 1] + [0] * 38


def test_leaving_a_machine_that_seldom_pays_for_one_that_lost_once_is_no_exploring():
    path = store("a.jsonl", [1] + [0] * 38 + [1], "a", "blind", rounds=40, means=(0.85, 1))
    debrief = make_debrief([path])
    assert 30 < debrief.verdicts[0].session.game.tally("you").sums[0] < 38  # so its average is the better one
    assert debrief.exploring.students[-1] == 0


def test_the_engine_does_not_explore_in_the_last_round():
    engine = make_debrief([store_class("class", 30)]).exploring.engine
    assert (engine[0], engine[-1]) == (1, 0)


@pytest.mark.parametrize(
    ("students", "game"),
    [(1, {}), (3, {"family": "gaussian"}), (3, {"family": "uniform"}), (2, {"rounds": 1}), (3, {"arms": 50})],
    ids=str,
)
@pytest.mark.slow
def test_any_class_is_printed_and_plotted_without_names(students, game, cli):
    printed = cli("debrief --plot a.svg", store_class("class", students, **game)).words
    assert f"of {students} beat UCB" in printed
    assert "Pulls that explore" in words_in("a.svg")
    assert "Student" not in printed + words_in("a.svg")


def test_a_class_without_a_finished_game_is_refused(cli):
    assert "no finished game" in cli("debrief", store(Path("a.jsonl"))).refusal


@pytest.mark.parametrize("size", SIZES, ids=lambda size: f"{size[0]}x{size[1]}")
@pytest.mark.parametrize("keys", ["left right", "tab", "tab tab", "w", "left left", "enter", "enter enter"])
async def test_screen(keys, size, snapshot):
    async with running(DebriefApp(make_debrief([store_class("class", 24)])), size) as ui:
        await ui.press(*keys.split())
        assert ("Student" in ui.text) == (keys == "w")
        assert picture(ui) == snapshot(extension_class=TextFile)


def test_luck_and_choices_are_found_without_drawing():
    found = make_debrief([store_class("class", 24)])
    assert (found.luck.unlucky, found.luck.lucky) == (4, 0)
    assert (found.luck.luck, found.luck.choices) == pytest.approx((1.7, 2.4), abs=0.05)


def test_names_and_the_answer_lead_to_the_view_that_has_them():
    assert Slide().with_names_toggled() == Slide("Score", names=True)
    assert Slide("Luck", names=True).with_names_toggled() == Slide("Luck")
    assert Slide("Mistake").with_names_toggled() == Slide("Mistake", names=True)
    assert Slide().with_answer_toggled() == Slide("Mistake") == Slide().turned(-1)
    assert Slide("Mistake").with_answer_toggled().answer


def test_a_sets_figures_are_those_of_its_tables():
    with room_for() as room:
        sessions = [seat_and_play(room, str(number), [number] * 15).session for number in range(3)]
    found = make_debrief([FOLDER])
    tables = [session.tables for session in sessions]
    for side, average in (("you", found.regret), ("rival", found.rival_regret)):
        totals = [sum(table.game.score(side).pseudo_regret for table in each) for each in tables]
        assert (len(average.means), average.means[-1]) == (16, pytest.approx(np.mean(totals)))
    scores = [judge(session).score for session in sessions]
    leads = [sum(table.game.total_loss("rival") - table.game.total_loss("you") for table in each) for each in tables]
    assert (found.scores, found.results["won"]) == (scores, sum(lead > 0 for lead in leads))
    pairs = [(a, b) for a in range(3) for b in range(3) if scores[a] > scores[b]]
    assert found.share_of_upsets == pytest.approx(np.mean([leads[a] < leads[b] for a, b in pairs]))
    assert found.mistake.example.grade > 0


def test_a_class_on_one_seed_is_set_beside_the_rivals_score_on_that_seed(cli):
    for student in range(2):
        store(f"class/{student}.jsonl", [student] * 40, f"student {student}", "blind", rounds=40, seed=4866)
    rivals = round(judge(stored_games(Path("class"))[0]).usual_score)
    words = cli("debrief class").words
    assert f"In the same games, UCB got {rivals}." in words
    assert "All played the same seed." in words
    assert all(f"{level.name} {level.value}" in words for level in RIVAL_LEVELS)
