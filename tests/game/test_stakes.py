"""Games with stakes and openings, and their exact prices."""

import json
import math
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandit_tui import play
from bandit_tui.core import draws
from bandit_tui.core.deal import deal_means, deal_opening
from bandit_tui.game.engine.exact import is_solvable
from bandit_tui.game.engine.stakes import TradeOff, table_score, tally_of_records, weigh
from bandit_tui.game.review.model.verdict import judge_table
from bandit_tui.game.review.words.moves import heading
from bandit_tui.game.session.game_session import GameSession, Player
from bandit_tui.game.session.live_game import LiveGame
from bandit_tui.game.sets.dealing import rated_set
from bandit_tui.kit.text import plain
from bandit_tui.storage.reader import read_session
from bandit_tui.storage.session import Session, new_header
from tests.games import edit, session_of, settings_of, write
from tests.shell import words_of

STAKES = (5, 8, 100, 387)
RECORDS = ((8, 8), (0, 1), (1, 3))


@pytest.mark.parametrize(
    ("records", "stakes", "value", "prices", "edge"),
    [
        ([(6, 4), (0, 0)], (1, 10), 4.25, [0.3333, 0], 0.7917),
        ([(6, 4), (0, 0)], (10, 1), 4.5737, [0, 0.7672], 0.4679),
        ([(6, 4), (0, 0)], (3, 3, 40), 16.4321, [0.4973, 0], 4.6512),
        ([(13, 7), (0, 0), (1, 0), (1, 1)], (8, 4, 2, 1, 1), 4.7459, [0.5551, 1.3746, 0, 1.5489], 2.042),
        ([(12, 8), (0, 1), (1, 2)], (1, 2, 3, 5, 9, 20, 160), 77.26, [0.2047, 0, 0.0417], 34.4571),
        (RECORDS, STAKES, 228.9093, [3.4229, 0, 0.8035], 76.6463),
        ([(0, 0)] * 3, (1, 2, 3, 4, 5, 10, 75, 900), 267.832, [0, 0, 0], 232.168),
        ([(0, 0)] * 2, (1,) * 40, 14.553123, [0, 0], 5.446877),
        ([(0, 0)] * 3, (1,) * 20, 6.534169, [0, 0, 0], 3.465831),
    ],
)
def test_reference_positions(records, stakes, value, prices, edge):
    weighing = weigh(tally_of_records(records), stakes)
    assert is_solvable(len(records), stakes)
    assert [weighing.totals.min(), *weighing.prices, weighing.edge] == pytest.approx([value, *prices, edge], abs=6e-5)


def test_a_price_is_what_a_move_costs_now_less_what_it_teaches():
    weighing = weigh(tally_of_records(RECORDS), STAKES)
    assert weighing.costs_now == pytest.approx([0, 0.833, 0.833], abs=6e-4)
    assert weighing.worths == pytest.approx([17.668, 21.924, 21.121], abs=6e-4)


def test_the_score_halves_with_each_par_and_forgives_good_moves():
    par = weigh(tally_of_records([(12, 8), (0, 1), (1, 2)]), (1, 2, 3, 5, 9, 20, 160)).par
    assert table_score([0.1, 0.5, 1.5], par) == pytest.approx(44.72, abs=0.005)


def chance_of(more_losses, stake, wins, losses):
    def log_beta(a, b):
        return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)

    after = log_beta(1 + losses + more_losses, 1 + wins + stake - more_losses)
    return math.exp(math.log(math.comb(stake, more_losses)) + after - log_beta(1 + losses, 1 + wins))


@cache
def by_the_definition(records, stakes):
    totals = []
    for machine, (wins, losses) in enumerate(records):
        total = stakes[0] * (1 + losses) / (2 + wins + losses)
        for more in range(stakes[0] + 1) if stakes[1:] else ():
            after = (*records[:machine], (wins + stakes[0] - more, losses + more), *records[machine + 1 :])
            total += chance_of(more, stakes[0], wins, losses) * min(by_the_definition(after, stakes[1:]))
        totals.append(total)
    return totals


@given(
    st.lists(st.tuples(*[st.sampled_from([0, 1, 3, 12, 400])] * 2), min_size=2, max_size=4).map(tuple),
    st.lists(st.sampled_from([1, 2, 7]), min_size=1, max_size=4).map(tuple),
)
def test_the_engine_agrees_with_the_definition(records, stakes):
    assert weigh(tally_of_records(records), stakes).totals == pytest.approx(by_the_definition(records, stakes))


def test_the_last_two_stakes_may_have_any_length():
    weighing = weigh(tally_of_records(RECORDS), (5, 3_000, 96_995))
    assert is_solvable(3, (5, 8, 50_000, 49_987))
    assert 0 < weighing.totals.min() < 50_000
    assert weigh(tally_of_records(RECORDS), (900, 99_100)).totals == pytest.approx(
        by_the_definition(RECORDS, (900, 99_100))
    )


def test_a_game_past_the_limit_on_positions_is_played_and_says_why_it_has_no_prices(cli):
    ran = cli("--seed 1 --arms 5 --stakes 30,31,32,33,34,35 --pulls 1,2,3,4,5,1 --save game.jsonl")
    assert "more than 400,000 positions" in ran.words
    assert cli("review --json game.jsonl").json["you"]["score"] is None


def test_stakes_change_neither_the_losses_nor_the_rival(cli):
    with_stakes = cli("--seed 3 --stakes 1,2,5,40 --pulls 1,2,3,2 --json").json
    single = cli("--seed 3 --rounds 48 --json --pulls", ",".join("1" + "22" + "3" * 5 + "2" * 40)).json
    assert with_stakes == single | {"stakes": [1, 2, 5, 40]}


def test_an_opening_is_known_to_both_and_costs_nothing(cli):
    report = cli("--seed 3 --means 0,1,0.5 --opening 20,1,3 --rounds 10 --pulls 2 --json").json
    assert report["opening"][:2] == [{"pulls": 20, "loss": 0}, {"pulls": 1, "loss": 1}]
    you = report["you"]
    assert (you["counts"], you["total_loss"], you["pseudo_regret"]) == ([20, 2, 3], 1, 1)
    assert you["index"][1] == pytest.approx(1 - 0.5 * math.sqrt(2 * 2.5 * math.log(26) / 2))
    assert sum(report["rival"]["counts"]) == 25


@pytest.mark.parametrize("seed", range(4))
def test_an_opening_follows_its_machine_through_a_shuffle(seed):
    report = play([], seed=seed, means=[0.1, 0.5, 0.9], opening=[1, 5, 9], shuffle=True)
    assert [entry["pulls"] for entry in report["opening"]] == [round(10 * mean) for mean in report["means"]]


def test_the_draws_of_openings_and_records_are_pinned():
    opening = deal_opening(settings_of(seed=1, family="uniform", means=(0.5, 0.5), opening=(0, 2)))
    assert opening.losses[1] == pytest.approx(draws.unit(draws.bits(1, 7, 1, np.array([1, 2]))))
    assert deal_means(settings_of(records=RECORDS), 1)[0].tolist() == [
        0.4716453552246094,
        0.7245845794677734,
        0.9014225006103516,
    ]


def test_means_from_records_follow_the_engines_beliefs():
    means = deal_means(settings_of(records=RECORDS), np.arange(40_000))
    assert means.mean(axis=0) == pytest.approx([1 / 2, 2 / 3, 2 / 3], abs=0.005)
    assert means.var(axis=0) == pytest.approx([1 / 76, 1 / 18, 2 / 63], rel=0.04)


def test_a_class_hears_the_opening_and_every_pull_and_chooses_once_for_each_move():
    calls = []

    class Listener:
        def __init__(self, arms, rounds):
            calls.append(rounds)

        def select(self):
            calls.append("select")
            return 1

        def update(self, arm, loss):
            calls.append((arm, loss))

    play(Listener, means=[0, 1], opening=[2, 1], stakes=[1, 2])
    assert calls == [6, (0, 0), (0, 0), (1, 1), "select", (1, 1), "select", (1, 1), (1, 1)]


@pytest.mark.parametrize("family", ["bernoulli", "gaussian"])
@pytest.mark.parametrize("policy", ["ucb", "thompson", "moss"])
def test_with_an_opening_an_autopilot_plays_as_the_same_rival_and_the_file_verifies(family, policy, cli):
    game = f"--seed 2 --family {family} --opening 9,0,3 --rounds 60 --rival {policy}"
    report = cli(game, "--autopilot", policy, "--json", "--save", "game.jsonl").json
    assert report["you"]["pulls"] == report["rival"]["pulls"]
    assert cli("verify game.jsonl").code == 0
    assert cli(read_session(Path("game.jsonl")).command_line, "--autopilot", policy, "--json").json == report


def test_a_game_with_an_opening_and_no_stakes_is_priced_from_its_record(cli):
    write("s.toml", "records = [[12, 8], [1, 1]]\nrounds = 60\nshow = 'blind'")
    cli("--scenario s.toml --pulls 1 --save game.jsonl")
    assert cli("review --json --reveal game.jsonl").json["moves"][0]["price"] == pytest.approx(0.0375, abs=0.002)


def test_the_review_has_an_entry_for_each_move(cli):
    write("s.toml", f"records = {json.dumps(RECORDS)}\nstakes = {list(STAKES)}\nshow = 'blind'")
    cli("--scenario s.toml --seed 1 --pulls 1,2,3,1 --save game.jsonl")
    report = cli("review --json game.jsonl").json
    moves = report["moves"]
    assert [(move["t"], move["stake"]) for move in moves] == [(1, 5), (6, 8), (14, 100), (114, 387)]
    assert (moves[0]["price"], moves[0]["grade"], moves[0]["best_pull"]) == (
        pytest.approx(3.4229, abs=1e-4),
        "mistake",
        2,
    )
    assert report["you"]["score"] == pytest.approx(
        table_score([move["price"] for move in moves], 76.6463 / 20), rel=1e-4
    )
    assert sum(move["cost"] for move in moves) == pytest.approx(report["you"]["pseudo_regret"])
    assert report["rival"]["total_price"] is None


def test_a_move_that_a_crash_cut_short_is_completed_on_the_same_machine(cli):
    cli("--seed 1 --stakes 2,10,30 --pulls 1,4 --save game.jsonl")
    path = Path("game.jsonl")
    path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:6]))
    GameSession.resume(path).close()
    assert read_session(path).game.pulls["you"].tolist() == [0] * 2 + [3] * 10


def test_a_file_whose_pull_changes_within_a_move_is_refused(cli):
    cli("--seed 1 --stakes 2,10 --pulls 1,4 --save game.jsonl")
    assert (
        "line 6: the pull changes in the middle of a move" in cli("verify", edit(Path("game.jsonl"), 5, you=1)).refusal
    )


def test_a_retry_goes_back_to_the_start_of_a_move(cli):
    cli("--seed 1 --stakes 2,10,30 --pulls 1,4,4 --save game.jsonl")
    assert GameSession.retry(read_session(Path("game.jsonl")), 7, Player("zoe")).live.played == 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--stakes 1,2 --rounds 5", "add up to 3, but the game has 5 rounds"),
        ("--stakes 5,0", "each stake"),
        ("--stakes 5,-5", "each stake"),
        ("--stakes 1.5", "whole number"),
        ("--stakes 5,1,000", "two ways"),
        ("--stakes 60000,60000", "rounds must be"),
        ("--stakes ''", "add up to 0"),
        ("--opening 1,2 --arms 3", "each of the 3 machines, not 2"),
        ("--opening 1,-2", "opening must be"),
        ("--opening 1,99999", "to 10,000"),
        ("--opening 1,1 --rival etc", "cannot play with an opening"),
        ("--stakes 1,2 --pulls 1,1,1", "the game's 2 moves"),
    ],
)
def test_bad_stakes_and_openings_are_refused(options, cause, cli):
    assert cause in cli("--pulls 1", *words_of(options)).refusal


@pytest.mark.parametrize(
    ("scenario", "cause"),
    [
        ("records = [[1, 1], [2, 2]]\nopening = [1, 1]", "give one of them"),
        ("records = [[1, 1], [2, 2]]\nmeans = [0.1, 0.2]", "whose means are dealt"),
        ("records = [[1, 1], [2, 2]]\nfamily = 'gaussian'", "for Bernoulli machines"),
        ("records = [[1, 1], [2]]", "line 1"),
        ("records = [[1, 1], [2, -2]]", "each number in records"),
    ],
)
def test_bad_records_are_refused(scenario, cause, cli):
    assert cause in cli("--pulls 1 --scenario", write("s.toml", scenario)).refusal


def test_etc_can_be_the_rival_of_a_game_with_stakes_but_cannot_play_it(cli):
    assert cli("--stakes 1,2 --rival etc --pulls 1").code == 0
    assert "cannot choose moves with stakes" in cli("--stakes 1,2 --autopilot etc --json").refusal


def test_a_trade_off_splits_the_prices_as_the_engine_does():
    weighing = weigh(tally_of_records(RECORDS), STAKES)
    trade_off = TradeOff.of(weighing.seen, STAKES[0], sum(STAKES), weighing.prices)
    assert trade_off.costs == pytest.approx([0, 0.833, 0.833], abs=1e-3)
    assert trade_off.worths + 17.668 == pytest.approx([17.668, 21.924, 21.121], abs=2e-3)


def test_ucbs_rule_stands_beside_a_score_and_is_what_ucb_gets_in_your_place():
    game = {"stakes": STAKES, "records": RECORDS}
    yours = judge_table(session_of([1] * sum(STAKES), "blind", **game))
    assert yours.usual_score == judge_table(session_of("ucb", "blind", **game)).score != yours.score


@pytest.mark.slow
def test_only_a_move_that_went_against_the_best_looking_machine_is_praised():
    praised = []
    for seed in range(12):
        for table in rated_set(seed).set.tables:
            live = LiveGame(table.settings)
            while not live.finished:
                seen = live.game.tally("you") + live.game.opening.tally
                live.move(weigh(seen, table.settings.stakes[len(live.game.move_rows) :]).best_pull)
            for move in judge_table(Session(new_header(live.game, "zoe", "blind"), live.game)).moves:
                praised.append("well judged" in plain(heading(move)))
                assert not praised[-1] or (move.pull != move.best_looking and len(move.stakes) > 1)
    assert 0.03 < np.mean(praised) < 0.25
