"""The verdict and the reasons, in words."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from bandit_tui.game.result.views import result_page
from bandit_tui.game.review.model.move import Kind
from bandit_tui.game.review.model.verdict import judge
from bandit_tui.game.review.views.ledger import regret_page
from bandit_tui.game.review.views.pages import costliest_page, moves_page
from bandit_tui.game.review.words.moves import reason, why_ucb_differs
from bandit_tui.game.review.words.verdict import headline, verdict_details, verdict_paragraphs
from bandit_tui.game.session.view import view_of
from bandit_tui.kit.layout import width_of
from bandit_tui.kit.text import plain
from tests.games import edit, game_of, session_of, store


def words(session):
    verdict = judge(session)
    return " ".join(plain(paragraph) for paragraph in [*verdict_paragraphs(verdict), *verdict_details(verdict)])


@pytest.mark.parametrize(
    ("machine", "sentences"),
    [
        (
            2,
            [
                "You beat UCB: your pulls cost 39, and UCB's cost 51.",
                "You chose better than UCB",
                "accuracy was 98 and UCB's 72",
            ],
        ),
        (
            4,
            [
                "UCB beat you: your pulls cost 76, and UCB's cost 51.",
                "UCB chose better than you",
                "there was reason to leave",
            ],
        ),
    ],
)
def test_it_says_who_won_and_who_chose_better(machine, sentences):
    text = words(session_of([machine] * 100))
    assert [sentence for sentence in sentences if sentence not in text] == []


@pytest.mark.parametrize("seed", range(8))
def test_choices_and_luck_as_shown_add_up_to_the_lead_and_agree_with_the_words(seed):
    session = session_of("thompson", seed=seed, rounds=40)
    text = words(session)
    found = re.search(r"is (\S+) from choices and (\S+) from luck", text.replace("−", "-"))
    choices, luck = float(found[1]), float(found[2])
    assert choices + luck == pytest.approx(session.game.total_loss("rival") - session.game.total_loss("you"))
    assert ("The autopilot chose better" in text, "luck favoured UCB" in text) == (choices > 0, luck < 0)


def test_a_machine_is_said_to_have_started_badly_only_if_it_did():
    claims = 0
    for seed in range(60):
        session = session_of("greedy", "blind", seed=seed, rounds=40)
        game = session.game
        if found := re.search(r"machine (\d), started badly \((\d+) free of (\d+)", words(session)):
            machine, free, pulls = map(int, found.groups())
            first_losses = game.paid("you")[game.pulls["you"] == machine - 1][:pulls]
            assert game.gaps[machine - 1] == 0
            assert first_losses.sum() == pulls - free > pulls * game.means.min()
            assert game.score("you").pseudo_regret > game.score("rival").pseudo_regret
            claims += 1
    assert claims >= 3


def test_one_lucky_machine_is_not_called_skill():
    text = words(session_of([0] * 100, "blind", seed=109))
    assert "accuracy was 90" in text
    assert re.search("happened to give (almost )?no reason to leave", text)
    assert "skill" not in text.lower()


def test_copying_ucb_is_said():
    text = words(session_of(game_of("ucb").pulls["you"].tolist(), "blind"))
    assert "You made exactly UCB's moves, so both have accuracy 72." in text
    assert "from choices" not in text  # there is no lead to split


def test_a_watched_game_is_not_yours(cli, home):
    home.mkdir()
    cli("--seed 102 --autopilot thompson --json --save", home / "game.jsonl")
    review = cli("review").words
    assert review.startswith("The autopilot beat UCB")
    assert "This game does not count for your record: the autopilot (thompson) made every move." in review
    assert "watched" in cli("sessions").words
    assert "won" not in cli("sessions").words


@pytest.mark.parametrize(
    ("line", "changes", "cause"),
    [
        (5, {"by": "ucb"}, "the autopilot (ucb) made 1 move"),
        (5, {"by": "script"}, "a script made 1 move"),
        (5, {"show": "all"}, "the true means were in view"),
        (0, {"show": "all"}, "the true means were in view"),
        (0, {"coached": True}, "the coach helped"),
        (0, {"retry_of": {"session": "x", "round": 0}}, "you had seen this game before"),
    ],
)
def test_help_of_any_kind_gets_no_credit(line, changes, cause, cli):
    path = store("game.jsonl", rounds=24)
    assert "does not count" not in cli("review", path).words
    assert f"This game does not count for your record: {cause}." in cli("review", edit(path, line, **changes)).words


def test_a_game_without_prices_gets_the_hindsight_figures_and_the_reason():
    text = words(session_of([0] * 201, means=(0.2, 0.7), rounds=201))
    assert "Pulling worse machines cost you 0.0" in text
    assert "at most 200 rounds" in text
    assert "accuracy" not in text


def test_what_the_prices_assume_is_said():
    assert "means were listed" in words(session_of(means=(0.1, 0.2, 0.3, 0.4, 0.5)))
    assert "UCB's pulls, which were in view" in words(session_of())
    assert "in view" not in words(session_of(show="blind"))


def test_a_total_is_never_a_negative_cost():
    text = words(session_of([0] * 30, family="gaussian", means=(-2, 0), rounds=30))
    assert re.search(r"your pulls gained \d+\.\d, and UCB's gained", text)


def test_a_narrow_win_shows_two_different_totals():
    game = game_of([0, 0], family="gaussian", means=(0, 0), rounds=2)
    close = replace(game, losses=np.array([[1.5, 1.5], [1.001, 1.002]]))
    assert plain(headline(close)) == "You beat UCB: your pulls cost 2.501, and UCB's cost 2.502."


def test_the_summary_calls_the_machine_best_that_loses_least(cli):
    rows = cli("--seed 1 --means 0.6,0.2,0.4 --pulls 1").out.splitlines()
    assert [row.split()[0] for row in rows if "best 0" in row] == ["2"]


def test_the_end_screen_calls_the_machine_best_that_loses_least():
    page = result_page(judge(session_of([0] * 10, means=(0.6, 0.2, 0.4), rounds=10)), None, [], [], 78, 21)
    assert next(row for row in map(plain, page) if row.startswith("Machine")).split() == [
        "Machine",
        "1",
        "best",
        "2",
        "3",
    ]


@pytest.mark.parametrize(
    ("pulls", "game", "sentence"),
    [
        (
            [0, 0, 0, 0, 0, 1],
            {"means": (0, 1), "rounds": 8},
            "You explored machine 2 (untried, so 50:50) with only 3 rounds left",
        ),
        (
            [0, 0, 0],
            {"means": (1, 0.5)},
            "You stayed on machine 1 (0 free of 2), though machine 2 (untried, so 50:50) looked",
        ),
        ([0, 0, 0, 1], {"means": (0, 1)}, "You left machine 1 (3 free of 3) for machine 2 (untried, so 50:50)"),
        ([0, 0, 0, 1], {"means": (1, 0), "rewards": True}, "You left machine 1 (paid 3 of 3)"),
        ([0], {}, "No machine had been tried yet"),
    ],
)
def test_a_move_gets_its_reason(pulls, game, sentence):
    assert sentence in reason(judge(session_of(pulls, "blind", **game)).moves[-1])


def sticky_pulls(seed):
    """Like a person's: mostly the same machine again."""
    chance = np.random.default_rng(seed)
    pulls = [0]
    for _ in range(59):
        pulls.append(pulls[-1] if chance.random() < 0.8 else int(chance.integers(3)))
    return pulls


def test_every_kind_of_reason_occurs_and_what_it_claims_is_true():
    met = set()
    for seed in range(40):
        pulls = sticky_pulls(seed)
        session = session_of(pulls, "blind", seed=seed, means=[(0.6, 0.65, 0.7), (0.5, 0.2, 0.8)][seed % 2], rounds=60)
        for move in judge(session).moves:
            met.add(move.kind)
            check_claims(reason(move), move, pulls[: move.row], session.game.paid("you")[: move.row].tolist())
    assert met == set(Kind)


def check_claims(sentence, move, earlier, losses):
    results = [[loss for pull, loss in zip(earlier, losses, strict=True) if pull == i] for i in range(3)]
    looks = [(1 + sum(seen)) / (2 + len(seen)) for seen in results]
    for number, free, pulls in re.findall(r"machine (\d) \((\d+) free of (\d+)", sentence):
        assert (results[int(number) - 1].count(0), len(results[int(number) - 1])) == (int(free), int(pulls))
    for left in re.findall(r"(\d+) rounds? left", sentence):
        assert int(left) == 60 - len(earlier)
    claims = {
        "You left": lambda: earlier[-1] == move.best_pull != move.pull,
        "You stayed": lambda: earlier[-1] == move.pull and looks[move.best_pull] < looks[move.pull],
        "You explored": lambda: len(results[move.pull]) < len(results[move.best_pull]),
        "You gave up": lambda: results[move.best_pull] == [1],
        "after one bad pull, for": lambda: results[move.best_pull][-2:] == [0, 1],
        "which looked worse": lambda: looks[move.pull] > looks[move.best_pull],
        "played safe": lambda: len(results[move.pull]) > len(results[move.best_pull]),
        "No machine looked better": lambda: looks[move.pull] == min(looks),
        "worth a try": lambda: looks[move.pull] > min(looks) and move.price < 0.005,
    }
    assert all(holds() for phrase, holds in claims.items() if phrase in sentence), sentence


def test_a_flagged_move_of_ucbs_says_why_they_differ():
    for move in judge(session_of("ucb", "blind")).moves:
        assert why_ucb_differs(move).startswith("UCB would have done the same") == (move.grade > 0)


def test_a_rival_that_is_another_ucb_is_told_apart_from_the_games_own(cli):
    moves = judge(session_of("ucb", "blind", rival="ucb:alpha=0.1")).moves
    assert any(why_ucb_differs(move).startswith("UCB (α = 2.5, σ = 0.5) would") for move in moves)
    review = cli("review", store("game.jsonl", [0] * 100, rival="ucb:alpha=0.1")).words
    assert len(re.findall("UCB's cost", review)) == 1


def test_the_printed_review_makes_one_remark_of_a_run(cli):
    review = cli("review", store("game.jsonl", [4] * 100, show="blind")).words
    assert review.count("you stayed on machine 5") == 1
    assert " moves on machine 5, priced at" in review


@given(
    size=st.sampled_from([(58, 17), (78, 21), (118, 37), (198, 52)]),
    arms=st.sampled_from([2, 5, 10, 50]),
    rounds=st.sampled_from([1, 12, 40]),
    game=st.sampled_from([{}, {"rewards": True, "rival": "thompson"}, {"family": "gaussian"}, {"family": "uniform"}]),
)
def test_every_page_fits_its_width(size, arms, rounds, game):
    verdict = judge(session_of([t * t % arms for t in range(rounds)], arms=arms, rounds=rounds, **game))
    width, height = size
    lines = [
        *result_page(verdict, verdict, [], [], width, height),
        *regret_page(verdict.game, view_of(verdict.game, "all"), False, width, height),
        *costliest_page(verdict, width),
        *moves_page(verdict, rounds - 1, width, height),
    ]
    assert max(map(width_of, lines)) <= width
