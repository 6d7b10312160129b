"""The end screen, the coach, and the words of a first game."""

import threading

import pytest

from bandit_tui.game.review.model import move
from bandit_tui.game.review.model.verdict import judge
from bandit_tui.game.review.words.verdict import verdict_paragraphs
from bandit_tui.kit.text import plain
from tests.driver import playing
from tests.games import game_of, store, stored_games


@pytest.mark.slow
async def test_one_verdict_stands_on_the_end_screen_in_print_and_in_the_list(cli, home):
    async with playing(seed=109) as ui:
        await ui.press("f")
        verdict = " ".join(plain(paragraph) for paragraph in verdict_paragraphs(judge(stored_games(home)[0])))
        assert "score is 96 of 100, where UCB gets 80" in verdict
        await ui.until(verdict)
        await ui.press("s")
        await ui.until(verdict)
    assert cli("review").words.startswith(verdict)
    assert "won by 16 96 of 100" in cli("sessions").words


@pytest.mark.parametrize(
    "game", [{"means": (0.9, 0.1, 0.1)}, {"stakes": (5, 8, 100, 387), "records": ((0, 9), (0, 1), (8, 8))}]
)
def test_a_game_has_one_score_wherever_it_is_shown_and_json_keeps_its_accuracy(game, cli, home):
    path = store(home / "poor.jsonl", [0] * sum(game.get("stakes", [100])), **game)
    assert cli("review --json").json["you"]["accuracy"] < -10
    assert "score is 0 of 100" in cli("review").words
    assert " 0 of 100" in cli("sessions").words
    assert "mean score was 0 of 100" in cli("debrief", home).words
    assert " 0 poor.jsonl" in cli("standings", path).words
    assert "accuracy" not in (cli("review").words + cli("sessions").words + cli("standings", path).words).lower()


@pytest.mark.slow
async def test_the_result_leads_to_the_proof_and_the_lab_keeps_its_language():
    async with playing(rewards=True) as ui:
        await ui.press("1", "f")
        await ui.choose("Regret bound")
        assert ui.screen == "Proof"
        await ui.press("escape", "t")
        assert "average reward" in ui.text


@pytest.mark.parametrize("keys", ["", "f", "f e", "escape", "s", "n"])
async def test_help_in_a_game_of_rewards_says_that_the_higher_total_wins(keys):
    async with playing(rewards=True) as ui:
        await ui.press("1", *keys.split(), "?")
        assert "the higher total wins" in ui.text


async def test_a_flagged_move_that_ucb_would_make_too_is_said_to_be_its_insurance():
    async with playing(seed=3) as ui:
        await ui.hold(str(pull + 1) for pull in game_of("ucb", seed=3).pulls["you"])
        await ui.press("e")
        await ui.until(" too, as insurance for a longer game.")


async def test_good_choices_with_more_pseudo_regret_are_explained(home):
    async with playing(seed=853433) as ui:
        await ui.press(*"12345", "f")
        await ui.until("score is 99")
        game = stored_games(home)[0].game
        assert game.score("you").pseudo_regret > game.score("rival").pseudo_regret
        assert "The best machine misled you" in ui.text


async def test_after_several_games_only_a_few_lines_are_printed():
    async with playing() as ui:
        for _ in range(4):
            await ui.press("1", "n", "enter")
        await ui.press("1")
    assert len(ui.app.exit_messages) == 3
    assert ui.app.exit_messages[-1].startswith("4 earlier games saved too")


@pytest.mark.parametrize("size", [(60, 20), (80, 24), (200, 55)])
async def test_the_result_offers_a_few_keys_and_keeps_them_in_view(size):
    async with playing(arms=50, size=size) as ui:
        await ui.press("f")
        await ui.finish_work()
        assert ui.rows[-1].startswith(" Enter Long run  e Review")
        assert "…" not in ui.text
        first_page = ui.text
        await ui.press("right")
        assert ("$" in first_page, "$" in ui.text) == (True, False)


@pytest.mark.slow
async def test_a_retry_ends_beside_its_first_attempt():
    async with playing() as ui:
        await ui.press("5", "f")
        await ui.choose("Again")
        await ui.press("3", "f")
        await ui.until("First attempt: cost 76, score 0")
        assert "This one: cost 39, score 98." in ui.text


async def test_a_scenarios_lesson_is_there_at_the_start_and_at_the_end(home):
    async with playing(scenario="greedy-trap", seed=1) as ui:
        assert "Greedy then never goes back" in ui.text
        await ui.press("f")
        await ui.until("In this very game Greedy")
        text = ui.text
    assert "Greedy then never goes back" in text
    greedy = game_of("greedy", scenario="greedy-trap", seed=1)
    best_pulls = greedy.tally("you").counts[greedy.means.argmin()]
    assert f"in {best_pulls:.0f} of 300 rounds, and its pulls cost {greedy.total_loss('you'):.1f}" in text


async def test_the_coach_prices_the_last_move_and_marks_the_game(home):
    async with playing() as ui:
        await ui.press(*"12341", "o")
        await ui.until("Coach: Round 5: machine 1 was a blunder, with a price of 0.31. You left machine 4")
        assert "Records before it: machine 1 (0 free of 1), machine 4 (1 free of 1)." in ui.text
        await ui.press("4")
        await ui.until("Coach: Round 6: machine 4 was a best move")
        await ui.press("o")
        assert "Coach:" not in ui.text
    assert "coached" in stored_games(home)[0].marks


async def test_the_coach_says_when_the_marker_was_wrong():
    async with playing(coached=True, means=(0, 0.5)) as ui:
        await ui.press("1", "1", "1", "2")
        await ui.until(
            "Machine 1 was the better bet. UCB would have pulled machine 2 too, as insurance for a longer game."
        )


async def test_keys_play_on_while_the_coach_thinks(monkeypatch):
    may_answer = threading.Event()
    price_last_move = move.price_last_move
    monkeypatch.setattr(move, "price_last_move", lambda *given: may_answer.wait(60) and price_last_move(*given))
    async with playing(coached=True) as ui:
        await ui.press("1", "2", "3")
        assert "round 4/100" in ui.text
        may_answer.set()
        await ui.until("Coach: Round 3")


async def test_a_game_without_prices_has_no_coach_and_is_not_marked(cli, home):
    async with playing(rounds=300) as ui:
        await ui.press("1", "o")
        assert "at most 200 rounds" in ui.text
    assert "coached" not in stored_games(home)[0].marks
    assert "at most 200 rounds" in cli("--coach --rounds 300").refusal
    assert "contradict" in cli("--coach --no-hints").refusal


@pytest.mark.parametrize("size", [(80, 24), (200, 55)])
async def test_without_hints_there_is_no_index_marker_formula_or_coach(size, home):
    async with playing(no_hints=True, first_ever=True, alpha=1, size=size) as ui:
        seen = ui.text
        for key in "1234512345o?":
            await ui.press(key)
            seen += ui.text
    assert [hint for hint in ("▸ 1", "▸ UCB", "index", "σ", "├─", "Coach", "bonus", "tried it") if hint in seen] == []
    assert stored_games(home)[0].header.no_hints is True


async def test_a_first_game_explains_one_thing_at_a_time_in_one_whole_line():
    async with playing(first_ever=True) as ui:
        assert "UCB (Upper Confidence Bound)" in ui.text
        assert "A pull is either free ($) or costs 1" in ui.text
        tips = []
        for key in "12345123451234512345":
            await ui.press(key)
            tips.append(ui.rows[1].strip())
    assert all(tip.endswith(".") for tip in tips[:18])
    assert len(set(tips[:18])) == 9
    assert "A pin's tip is the index, a best case: the average minus a bonus for doubt." in tips
    assert tips[-1].startswith("Find the machine")


async def test_someone_who_holds_one_key_is_offered_f():
    async with playing() as ui:
        await ui.hold("1" + "3" * 7)
        assert "Staying" not in ui.text
        await ui.hold("3")
        assert "Staying with machine 3? f pulls it for the last 91 rounds." in ui.text
        await ui.click("pulls it for")
        assert ui.screen == "Result"


async def test_the_board_of_a_watched_game_does_not_say_that_you_lead():
    async with playing(rival="uniform", means=(0, 1)) as ui:
        await ui.press(*"uuuuuuuu")
        assert "Autopilot leads" in ui.text


@pytest.mark.parametrize("pulls", ["", "123"])
async def test_turning_the_coach_on_says_at_once_that_the_game_will_not_count_and_brings_the_advice(pulls):
    async with playing(size=(120, 40)) as ui:
        await ui.hold(pulls)
        assert "to you" not in ui.text
        await ui.press("o")
        await ui.finish_work()
        assert "this game will not count for your record" in ui.text
        await ui.press("1")
        assert "UCB to you: Machine" in ui.text
        await ui.press("o")
        assert "to you" not in ui.text
