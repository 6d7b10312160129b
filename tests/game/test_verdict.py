"""The verdict and the reasons, in words."""

import re

import numpy as np
import pytest
from msgspec.structs import replace

from bandit_tui.game.result.views import result_page
from bandit_tui.game.review.model.move import Kind
from bandit_tui.game.review.model.review import Review
from bandit_tui.game.review.model.verdict import judge, judge_table
from bandit_tui.game.review.views import review_page
from bandit_tui.game.review.words.moves import reason, why_ucb_agrees
from bandit_tui.game.review.words.verdict import headline, verdict_paragraphs
from bandit_tui.kit.layout import width_of
from bandit_tui.kit.text import plain
from tests.games import edit, game_of, session_of, store


def words(session):
    verdict = judge(session)
    return " ".join(plain(paragraph) for paragraph in verdict_paragraphs(verdict))


@pytest.mark.parametrize(
    ("machine", "sentences"),
    [
        (
            2,
            [
                "You beat UCB: your pulls cost 39, and UCB's cost 51.",
                "That explains all of your lead",
                "score is 98 of 100, where UCB gets 72",
            ],
        ),
        (
            4,
            [
                "UCB beat you: your pulls cost 76, and UCB's cost 51.",
                "That explains all of UCB's lead",
                "there was reason to leave",
            ],
        ),
    ],
)
def test_it_says_who_won_and_who_chose_better(machine, sentences):
    text = words(session_of([machine] * 100))
    assert [sentence for sentence in sentences if sentence not in text] == []


def test_the_reason_for_a_result_is_true_of_its_game():
    met = set()
    for seed in range(80):
        session = session_of("thompson", seed=seed, rounds=12)
        game = session.game
        text = words(session)
        yours, rivals = game.score("you"), game.score("rival")
        lead = rivals.total_loss - yours.total_loss
        deserved = rivals.pseudo_regret - yours.pseudo_regret
        on_the_best = game.paid("you")[game.pulls["you"] == game.means.argmin()]
        is_level = f"{yours.pseudo_regret:.1f}" == f"{rivals.pseudo_regret:.1f}"
        claims = {
            "all of the autopilot's lead": 0 < lead <= deserved,
            "all of UCB's lead": 0 > lead >= deserved,
            f"explains {abs(deserved):.1f} of": lead != 0 and 0 < deserved / lead < 1 and not is_level,
            "win was luck": lead != 0 and (deserved / lead <= 0 or is_level),
        }
        assert {phrase: phrase in text for phrase in claims} == claims
        assert f"the autopilot {yours.pseudo_regret:.1f}, and UCB {rivals.pseudo_regret:.1f}." in text
        if "misled" in text:
            assert on_the_best.mean() > game.means.min() and deserved < 0
        met |= {place for place, phrase in enumerate((*claims, "misled")) if phrase in text}
    assert len(met) == 5


def test_one_lucky_machine_is_not_called_skill():
    text = words(session_of([0] * 100, "blind", seed=109))
    assert "score is 90" in text
    assert re.search("happened to give (almost )?no reason to leave", text)
    assert "skill" not in text.lower()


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
    assert "cost you 0.0" in text
    assert "at most 200 rounds" in text
    assert "score" not in text


def test_a_score_on_listed_means_says_what_it_assumes():
    assert "assumes means that are dealt" in words(session_of([0] * 100, means=(0.1, 0.2, 0.3)))
    assert "assumes" not in words(session_of([0] * 100))


def test_a_total_is_never_a_negative_cost():
    text = words(session_of([0] * 30, family="gaussian", means=(-2, 0), rounds=30))
    assert re.search(r"your pulls gained \d+\.\d, and UCB's gained", text)


def test_a_narrow_win_shows_two_different_totals():
    game = game_of([0, 0], family="gaussian", means=(0, 0), rounds=2)
    close = replace(game, losses=np.array([[1.5, 1.5], [1.001, 1.002]]))
    assert plain(headline(close)) == "You beat UCB: your pulls cost 2.501, and UCB's cost 2.502."


def test_the_summary_calls_the_machine_best_that_loses_least(cli):
    rows = cli("--seed 1 --means 0.6,0.2,0.4 --pulls 1").out.splitlines()
    assert [row.split()[0] for row in rows if " best " in row] == ["2"]


def test_the_result_is_the_regret_decomposition_in_the_machines_columns():
    session = session_of([0] * 7 + [2] * 3, means=(0.6, 0.2, 0.45), rounds=10)
    rows = [plain(row) for row in result_page(judge_table(session), [], [], (80, 22))]
    read = {row[:10].strip(): re.findall(r"[\d.]+", row[10:]) for row in rows}
    rival = session.game.tally("rival").counts
    assert (read["true loss"], read["gap Δ"]) == (["0.600", "0.200", "0.450"], ["0.400", "0", "0.250"])
    assert list(map(float, read["pulls n"])) == [7, rival[0], 0, rival[1], 3, rival[2]]
    terms = [2.8, 0.4 * rival[0], 0, 0, 0.75, 0.25 * rival[2]]
    assert list(map(float, read["gap×pulls"])) == pytest.approx(terms, abs=0.0501)
    marked = next(row for row in rows if "─ best ─" in row)
    assert marked[: marked.index("best")].count("╰") == 2


@pytest.mark.parametrize(
    ("pulls", "game", "sentence"),
    [
        ([0, 0, 0, 0, 0, 1], {"means": (0, 1), "rounds": 8}, "You explored with only 3 rounds left"),
        ([0, 0, 0], {"means": (1, 0.5)}, "You stayed on machine 1, although machine 2 looked better."),
        ([0, 0, 0, 1], {"means": (0, 1)}, "You left machine 1 for machine 2"),
        ([0], {}, "No machine had been tried yet"),
    ],
)
def test_a_move_gets_its_reason(pulls, game, sentence):
    assert sentence in reason(judge_table(session_of(pulls, "blind", **game)).moves[-1])


def sticky_pulls(seed):
    """Like a person's: mostly the same machine again."""
    chance = np.random.default_rng(seed)
    pulls = [0]
    for _ in range(59):
        pulls.append(pulls[-1] if chance.random() < 0.8 else int(chance.integers(3)))
    return pulls


@pytest.mark.slow
def test_every_kind_of_reason_occurs_and_what_it_claims_is_true():
    met = set()
    for seed in range(40):
        pulls = sticky_pulls(seed)
        session = session_of(pulls, "blind", seed=seed, means=[(0.6, 0.65, 0.7), (0.5, 0.2, 0.8)][seed % 2], rounds=60)
        for move in judge_table(session).moves:
            met.add(move.kind)
            check_claims(reason(move), move, pulls[: move.row], session.game.paid("you")[: move.row].tolist())
    assert met == set(Kind)


def check_claims(sentence, move, earlier, losses):
    results = [[loss for pull, loss in zip(earlier, losses, strict=True) if pull == i] for i in range(3)]
    looks = [(1 + sum(seen)) / (2 + len(seen)) for seen in results]
    averages = [np.mean(seen) if seen else np.inf for seen in results]
    for left in re.findall(r"(\d+) rounds? left", sentence):
        assert int(left) == 60 - len(earlier)
    claims = {
        "You left": lambda: earlier[-1] == move.best_pull != move.pull,
        "You stayed": lambda: earlier[-1] == move.pull and looks[move.best_pull] < looks[move.pull],
        "You explored": lambda: len(results[move.pull]) < len(results[move.best_pull]),
        "You gave up": lambda: results[move.best_pull] == [1],
        "after one bad pull, although": lambda: results[move.best_pull][-2:] == [0, 1],
        "which promised less": lambda: looks[move.pull] > looks[move.best_pull],
        "it still looked better": lambda: looks[move.pull] > looks[move.best_pull],
        "short record": lambda: any(
            averages[i] < averages[j] and looks[i] > looks[j] for i in range(3) for j in range(3)
        ),
        "played safe": lambda: len(results[move.pull]) > len(results[move.best_pull]),
        "No machine looked better": lambda: looks[move.pull] == min(looks),
        "worth a try": lambda: looks[move.pull] > min(looks) and move.price < 0.005,
    }
    assert all(holds() for phrase, holds in claims.items() if phrase in sentence), sentence


def test_a_flagged_move_of_ucbs_says_why_they_differ():
    for move in judge_table(session_of("ucb", "blind")).moves:
        assert why_ucb_agrees(move).startswith(f"UCB would have pulled machine {move.pull + 1} too") == (move.grade > 0)


def test_a_rival_that_is_another_ucb_is_told_apart_from_the_games_own(cli):
    moves = judge_table(session_of("ucb", "blind", rival="ucb:alpha=0.1")).moves
    assert any(why_ucb_agrees(move).startswith("UCB (α = 2.5, σ = 0.5) would") for move in moves)
    review = cli("review", store("game.jsonl", [0] * 100, rival="ucb:alpha=0.1")).words
    assert len(re.findall("UCB's cost", review)) == 1


def test_the_printed_review_makes_one_remark_of_a_run(cli):
    review = cli("review", store("game.jsonl", [4] * 100, show="blind")).words
    assert review.count("You stayed on machine 5") == 1
    assert " pulls of machine 5 had a price of" in review


@pytest.mark.parametrize("arms", [2, 5, 10, 50])
@pytest.mark.parametrize("rounds", [1, 12, 40])
@pytest.mark.parametrize(
    "game", [{}, {"rewards": True, "rival": "thompson"}, {"family": "gaussian"}, {"family": "uniform"}], ids=str
)
def test_every_page_fits_its_screen(arms, rounds, game):
    verdict = judge(session_of([t * t % arms for t in range(rounds)], arms=arms, rounds=rounds, **game))
    review = Review(verdict.session)
    review.take_verdict(verdict)
    for width, height in ((60, 19), (80, 23), (120, 39), (200, 54)):
        page = review_page(review, False, width, height)
        lines = [*result_page(verdict.tables[0], [], [], (width, height)), *page]
        assert max(map(width_of, lines)) <= width
        assert len(page) <= height
