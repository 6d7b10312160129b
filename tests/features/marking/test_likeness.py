"""`plays_like`: right play passes in all its variants, and each known slip is caught and named."""

import math
import re
from functools import partial

import numpy as np
import pytest
from msgspec.structs import replace

from bandit_tui.core.deal import deal_losses, deal_machines, deal_opening
from bandit_tui.core.observed import paid
from bandit_tui.core.policies.catalog import CATALOG
from bandit_tui.core.rollout import rollout
from bandit_tui.core.runs.side_by_side import Runs
from bandit_tui.features.marking.model.likeness import check, frequencies, moves
from bandit_tui.features.marking.model.likeness.moves import PlayedGame
from bandit_tui.features.marking.model.likeness.slips import Diagnosis, Slip
from bandit_tui.features.marking.words import difference_feedback, difference_reason
from tests.games import settings_of

UCB1 = "ucb:alpha=4"
EPSILON = "epsilon-greedy"
FIRST_SEED = 987_654_321_000


def games_of(student, games=60, first_seed=FIRST_SEED, **options):
    """Play games side by side. `student(n, s, t, rng)` scores the machines from their pulls and summed rewards."""
    settings = settings_of(**{"arms": 5, "rounds": 100} | options)
    seeds = np.arange(first_seed, first_seed + games, dtype=np.int64)
    runs, rng = Runs(settings, seeds), np.random.default_rng(first_seed)
    pulls, losses = np.zeros((games, settings.rounds), np.int64), np.zeros((games, settings.rounds))
    for played in range(settings.rounds):
        if played in settings.move_starts:
            seen = runs.seen(played + 1)
            with np.errstate(all="ignore"):
                rewards = settings.rules.reward_offset * seen.counts - seen.sums
                choice = student(seen.counts, rewards, seen.t, rng).argmax(axis=1)
        pulls[:, played] = choice
        losses[:, played] = runs.pull(choice, played + 1)[2].round(6)
    each = [replace(settings, seed=seed) for seed in seeds.tolist()]
    return [PlayedGame(one, pulls[i], losses[i], deal_opening(one)) for i, one in enumerate(each)]


def check_likeness(reference, games, tolerance=None):
    return check.check_likeness([reference], games, tolerance)[1]


def difference_of(spec, student, **options):
    games = games_of(student, **options)
    return check_likeness(games[0].settings.policy(spec), games)


def first(student):
    """Try each machine first, in a random order."""
    return lambda n, s, t, rng: np.where(n == 0, 1e9 + rng.random(n.shape), student(n, s, t, rng))


def ucb(bonus):
    return first(lambda n, s, t, rng: s / n + bonus(n, t))


def ucb1(n, s, t, rng):
    return s / n + np.sqrt(2 * np.log(t) / n)


def greedy(n, s, t, rng):
    return s / np.maximum(n, 1)


def random_ties(student):
    return lambda n, s, t, rng: student(n, s, t, rng) + 1e-9 * rng.random(n.shape)


def at_random(n, s, t, rng):
    return rng.random(n.shape)


def exploring(epsilon, student=greedy, explore=at_random):
    return lambda n, s, t, rng: np.where(
        rng.random((len(n), 1)) < epsilon, explore(n, s, t, rng), student(n, s, t, rng)
    )


def beta(parameters):
    return lambda n, s, t, rng: rng.beta(*parameters(s, n - s))


def kl_by_bisection(n, s, t, rng, steps=10, budget=np.log):
    p = (s / n).clip(1e-12, 1 - 1e-12)
    low, high = p, np.ones_like(p)
    for _ in range(steps):
        q = (low + high) / 2
        fits = n * (p * np.log(p / q) + (1 - p) * np.log((1 - p) / (1 - q))) <= budget(t)
        low, high = np.where(fits, q, low), np.where(fits, high, q)
    return low


def explores_in_blocks(after):
    return lambda n, s, t, rng: 1.0 * (n < 4) if t <= 20 else after(n, s, t, rng)


def commits(n, s, t, rng):
    return s / n if t == 21 else n


kl = partial(kl_by_bisection, steps=20)
thompson = beta(lambda wins, losses: (1 + wins, 1 + losses))
GAUSSIAN = {"family": "gaussian", "noise": 0.5}
RIGHT = {
    "random ties": (UCB1, first(random_ties(ucb1)), {}),
    "ln(t - 1)": (UCB1, ucb(lambda n, t: np.sqrt(2 * np.log(t - 1) / n)), {}),
    "1.414": (UCB1, ucb(lambda n, t: 1.414 * np.sqrt(np.log(t) / n)), {}),
    "float32": (UCB1, first(lambda n, s, t, rng: ucb1(np.float32(n), np.float32(s), np.float32(t), rng)), GAUSSIAN),
    "stakes": (UCB1, first(ucb1), {"stakes": (1, 4, 5, 10) * 5}),
    "opening": (UCB1, first(ucb1), {"opening": (3, 0, 1, 0, 9)}),
    "bisection": ("kl-ucb", first(kl_by_bisection), {}),
    "an untried machine ties": ("kl-ucb", lambda n, *more: np.where((n == 0) | (n == more[0]), 1, kl(n, *more)), {}),
    "ln ln t": ("kl-ucb:c=3", first(partial(kl, budget=lambda t: np.log(t) + 3 * np.log(np.log(t)))), {}),
    "blocks": ("etc:m=4", explores_in_blocks(random_ties(commits)), {}),
    "thompson": ("thompson", thompson, {}),
    "thompson, each first": ("thompson", first(thompson), {}),
    "thompson, stakes": ("thompson", thompson, {"stakes": (1, 4, 5, 10) * 5, "records": ((2, 1), (0, 0)), "arms": 2}),
    "normal": ("thompson", first(lambda n, s, t, rng: s / n + rng.normal(size=n.shape) / 2 / n**0.5), GAUSSIAN),
    "from zero": (EPSILON, exploring(0.1), {}),
    "from zero, gaussian": (EPSILON, exploring(0.1, random_ties(greedy)), GAUSSIAN),
    "from a loss of zero": (EPSILON, exploring(0.1, lambda n, s, t, rng: -greedy(n, n - s, t, rng)), {}),
    "each first": (EPSILON, first(exploring(0.1, random_ties(greedy))), {}),
    "coin first": (EPSILON, exploring(0.1, first(greedy)), {}),
    "averager": ("sample-average:epsilon=0.1,start-reward=0", exploring(0.1), {}),
    "epsilon 0": ("epsilon-greedy:epsilon=0", random_ties(greedy), {}),
    "uniform": ("uniform", at_random, {}),
}
WRONG = {
    "template": (UCB1, lambda n, s, t, rng: 0 * n, Slip.SAME_MACHINE),
    "ln 0": (UCB1, first(lambda n, s, t, rng: 0 * n), Slip.STUCK_AFTER_FIRST_PULLS),
    "skips the last": (UCB1, lambda *known: first(ucb1)(*known)[:, :-1], Slip.MACHINE_NEVER_TRIED),
    "t = 1": (UCB1, ucb(lambda n, t: np.sqrt(2 * np.log(1) / n)), Slip.NO_BONUS),
    "t = 2": (UCB1, ucb(lambda n, t: np.sqrt(2 * np.log(2) / n)), Slip.STOPPED_CLOCK),
    "t + 1": (UCB1, ucb(lambda n, t: np.sqrt(2 * np.log(t + 1) / n)), Slip.CLOCK_AHEAD),
    "sign": (UCB1, ucb(lambda n, t: -np.sqrt(2 * np.log(t) / n)), Slip.WRONG_SIGN),
    "log10": (UCB1, ucb(lambda n, t: np.sqrt(2 * np.log10(t) / n)), Slip.LOG_10),
    "log2": (UCB1, ucb(lambda n, t: np.sqrt(2 * np.log2(t - 1) / n)), Slip.LOG_2),
    "constant": (UCB1, ucb(lambda n, t: np.sqrt(np.log(t) / n)), Slip.OTHER_CONSTANT),
    "no root": (UCB1, ucb(lambda n, t: 2 * np.log(t) / n), Slip.NO_ROOT),
    "flipped": (UCB1, first(lambda n, s, t, rng: ucb1(n, n - s, t, rng)), Slip.LOSSES_FOR_REWARDS),
    "argmin": (UCB1, first(lambda *known: -ucb1(*known)), Slip.WORST_INDEX),
    "sums": (UCB1, first(lambda n, s, t, rng: ucb1(n, s * n, t, rng)), Slip.SUMS_NOT_DIVIDED),
    "no rewards": (UCB1, first(lambda n, s, t, rng: ucb1(n, 0 * s, t, rng)), Slip.NO_UPDATE),
    "counts from 1": (UCB1, lambda n, s, t, rng: ucb1(n + 1, s, t, rng), Slip.COUNTS_FROM_ONE),
    "and t is their sum": (UCB1, first(lambda n, s, t, rng: ucb1(n + 1, s, t + 4, rng)), Slip.COUNTS_FROM_ONE),
    "kl, no rewards": ("kl-ucb", first(lambda n, s, t, rng: kl(n, 0 * s, t, rng)), Slip.NO_UPDATE),
    "kl, which does learn": ("kl-ucb", first(partial(kl, budget=lambda t: 3 * np.log(t))), None),
    "another policy": (UCB1, first(thompson), None),
    "late slip": (UCB1, first(lambda n, s, t, rng: (greedy if t > 50 else ucb1)(n, s, t, rng)), None),
    "no bonus": ("moss", first(greedy), Slip.NO_BONUS),
    "from zero": ("greedy", random_ties(greedy), Slip.NO_FIRST_PULLS),
    "no commitment": ("etc:m=4", explores_in_blocks(greedy), Slip.NO_COMMITMENT),
    "other m": ("etc:m=5", explores_in_blocks(commits), None),
    "swapped": ("thompson", beta(lambda wins, losses: (1 + losses, 1 + wins)), Slip.SWAPPED_BETA),
    "no update": ("thompson", at_random, Slip.NO_UPDATE),
    "only wins": ("thompson", beta(lambda wins, losses: (1 + wins, 1)), Slip.ONLY_WINS_COUNTED),
    "only losses": ("thompson", beta(lambda wins, losses: (1, 1 + losses)), Slip.ONLY_LOSSES_COUNTED),
    "pulls": ("thompson", beta(lambda wins, losses: (1 + wins, 1 + wins + losses)), Slip.PULLS_FOR_LOSSES),
    "tiny prior": ("thompson", beta(lambda wins, losses: (1e-6 + wins, 1e-6 + losses)), Slip.NO_PRIOR),
    "floor": ("thompson", beta(lambda wins, losses: (wins.clip(1), losses.clip(1))), Slip.NO_PRIOR),
    "prior of 2": ("thompson", beta(lambda wins, losses: (2 + wins, 2 + losses)), Slip.OTHER_PRIOR),
    "prior of 5": ("thompson", beta(lambda wins, losses: (5 + wins, 5 + losses)), Slip.OTHER_PRIOR),
    "prior of a half": ("thompson", beta(lambda wins, losses: (0.5 + wins, 0.5 + losses)), Slip.OTHER_PRIOR),
    "too sure": ("thompson", beta(lambda wins, losses: (1 + 30 * wins, 1 + 30 * losses)), None),
    "greedy": ("thompson", first(greedy), Slip.NO_DRAW),
    "posterior mean": ("thompson", lambda n, s, t, rng: (1 + s) / (2 + n), Slip.NO_DRAW),
    "no epsilon": (EPSILON, first(greedy), Slip.NO_EXPLORATION),
    "no epsilon, from zero": (EPSILON, random_ties(greedy), Slip.NO_EXPLORATION),
    "double epsilon": (EPSILON, exploring(0.2), Slip.OTHER_EPSILON),
    "half epsilon": (EPSILON, first(exploring(0.05)), Slip.OTHER_EPSILON),
    "no averages": (EPSILON, exploring(0.1, lambda n, s, t, rng: 0 * n), Slip.NO_UPDATE),
    "seeks losses": (EPSILON, exploring(0.1, lambda n, s, t, rng: greedy(n, n - s, t, rng)), Slip.LOSSES_FOR_REWARDS),
    "short randint": (EPSILON, first(exploring(0.1, explore=lambda *known: at_random(*known) * [1, 1, 1, 1, 0])), None),
    "start": ("sample-average:epsilon=0.1", exploring(0.1), Slip.OTHER_START),
    "in turn": ("uniform", lambda n, s, t, rng: random_ties(lambda *_: -n)(n, s, t, rng), None),
}


@pytest.mark.parametrize("name", CATALOG)
def test_every_policy_plays_like_itself(name):
    games = []
    for seed in range(20):
        settings = settings_of(seed=seed, arms=3, rounds=40)
        losses = deal_losses(seed, deal_machines(settings), settings.rounds)
        pulls = rollout(settings.policy(name), settings, losses)
        games.append(PlayedGame(settings, pulls, paid(losses, pulls), None))
    assert check_likeness(settings.policy(name), games) is None
    stuck = [replace(game, pulls=0 * game.pulls) for game in games]
    assert check_likeness(settings.policy(name), stuck).diagnosis == Diagnosis(Slip.SAME_MACHINE, 0)


@pytest.mark.parametrize("case", RIGHT)
def test_a_right_variant_passes(case):
    spec, student, options = RIGHT[case]
    assert difference_of(spec, student, **options) is None


@pytest.mark.parametrize("case", WRONG)
def test_a_slip_is_caught_and_named_only_if_all_the_play_fits_it(case):
    spec, student, slip = WRONG[case]
    games = games_of(student, games=200 if slip in (Slip.NO_PRIOR, Slip.OTHER_PRIOR) else 100)
    difference = check_likeness(games[0].settings.policy(spec), games)
    assert (difference.diagnosis and difference.diagnosis.slip) == slip

    lines = difference_feedback(difference) + difference_feedback(difference, in_rewards=True)
    assert max(map(len, lines)) <= 100
    text = " ".join([*lines, difference_reason(difference)])
    assert str(FIRST_SEED)[:6] not in text
    assert not re.search(r"[{}]|\b(nan|inf|None)\b", text)


def test_a_running_average_that_divides_by_the_round_is_named():
    means, before = np.zeros((60, 5)), np.zeros((2, 60, 5))

    def student(n, s, t, rng):
        means[:] += (n - before[0]) * (s - before[1] - means) / max(t - 1, 1)
        before[:] = n, s
        return ucb1(n, means * n, t, rng)

    assert difference_of(UCB1, first(student)).diagnosis == Diagnosis(Slip.AVERAGE_OVER_ROUNDS)


def test_constants_are_estimated():
    difference = difference_of(*WRONG["constant"][:2])
    assert difference.diagnosis.number == pytest.approx(math.sqrt(0.5), abs=0.002)
    assert "about 0.707" in " ".join(difference_feedback(difference))
    assert difference_of(EPSILON, exploring(0.9)).diagnosis.number == pytest.approx(0.9, abs=0.03)


@pytest.mark.parametrize(
    ("spec", "student", "said"),
    [
        ("kl-ucb", lambda n, s, t, rng: -n if t <= 15 else kl(n, s, t, rng), "it is right from round 16 on."),
        (UCB1, lambda n, s, t, rng: n if t == 2 else first(ucb1)(n, s, t, rng), "it differs only in round 2."),
        (UCB1, WRONG["late slip"][1], "it is right up to round 50."),
    ],
)
def test_the_rounds_that_differ_are_named(spec, student, said):
    assert difference_reason(difference_of(spec, student)).endswith(said)


def test_a_coarse_index_is_told_the_tolerance_that_it_would_pass_with():
    games = games_of(first(partial(kl, steps=6)))
    reference = games[0].settings.policy("kl-ucb")
    needed = float(re.search(r"off by ([\d.]+\d)", difference_reason(check_likeness(reference, games)))[1])
    assert check_likeness(reference, games, needed) is None
    assert check_likeness(reference, games, 0.8 * needed) is not None


def test_one_variant_must_fit_all_the_play_and_else_the_closest_is_shown():
    plain, other = games_of(first(ucb1), games=9), games_of(ucb(lambda n, t: np.sqrt(np.log(t) / n)), games=2)
    variants = [plain[0].settings.policy(spec) for spec in ("ucb:alpha=2", UCB1)]
    assert check.check_likeness(variants, plain) == (variants[1], None)
    closest, difference = check.check_likeness(variants, plain + other)
    assert (closest, difference.move.game) == (variants[1], 10)


def one_game(pulls, losses, spec=UCB1, **options):
    settings = settings_of(**{"arms": 2, "rounds": len(pulls)} | options)
    return check_likeness(settings.policy(spec), [PlayedGame(settings, np.array(pulls), np.array(losses), None)])


def test_the_feedback_shows_the_first_wrong_move():
    difference = one_game([1, 0, 0, 1], [0.0, 1.0, 1.0, 0.0])
    assert difference_reason(difference).startswith(
        "In round 3 of game 1 it pulled machine 0, where ucb:alpha=4 pulls machine 1"
    )
    # The bonus is √(2 ln 3) = 1.48230.
    assert difference_feedback(difference)[3:6] == [
        "  machine  pulls  total loss  average    bonus     index",
        "        0      1           1  1.00000  1.48230  -0.48230  <- your pull",
        "        1      1           0  0.00000  1.48230  -1.48230  <- expected",
    ]
    in_rewards = difference_feedback(difference, in_rewards=True)
    assert in_rewards[3:6] == [
        "  machine  pulls  total reward  average    bonus    index",
        "        0      1             0  0.00000  1.48230  1.48230  <- your pull",
        "        1      1             1  1.00000  1.48230  2.48230  <- expected",
    ]
    assert "numbered from 0" in " ".join(in_rewards) and "the highest index is pulled" in " ".join(in_rewards)
    assert difference_feedback(one_game([1, 0, 0, 1], [0.0, 1.0, 1.0, 0.0], rewards=True)) == in_rewards


def test_one_wrong_move_in_the_last_game_is_found_however_the_games_are_cut_up():
    games = games_of(first(ucb1), games=3, arms=50, rounds=1_200, **GAUSSIAN)
    pieces = [set(positions.games) for positions in moves.positions_of(games)]
    assert {1} in pieces and {1, 2} in pieces
    reference = games[0].settings.policy(UCB1)
    assert check_likeness(reference, games) is None
    right = games[-1].pulls[-1]
    games[-1].pulls[-1] = (right + 1) % 5
    move = check_likeness(reference, games).move
    assert (move.game, move.round, move.expected, sum(move.counts)) == (3, 1_200, (right,), 1_199)


def test_a_near_tie_passes_and_a_small_gap_does_not():
    assert one_game([0, 1, 1], [0.5, 0.500001, 0.0], "greedy", **GAUSSIAN) is None
    assert one_game([0, 1, 1], [0.5, 0.5001, 0.0], "greedy", **GAUSSIAN).move.expected == (0,)


def test_a_table_of_many_machines_is_cut_short():
    lines = difference_feedback(one_game([40, 40], [0.0, 0.0], arms=50))
    assert "  The table leaves out 29 machines." in lines
    assert any(line.split()[:2] == ["40", "1"] and line.endswith("your pull") for line in lines)


def test_a_discrepancy_counts_the_pulls_and_is_repeatable():
    difference = difference_of("uniform", lambda n, s, t, rng: 0 * n + [0, 0, 1, 0, 0], games=10)
    found = difference.discrepancy
    # In each game, round 1 goes to an untried machine, and so would 4 in 5 of the other 99.
    assert (found.kind, found.made, found.expected) == (frequencies.PullKind.UNTRIED, 10, pytest.approx(802))
    assert difference.move.chances == pytest.approx([0.2] * 5)
    assert difference_of(*WRONG["swapped"][:2]) == difference_of(*WRONG["swapped"][:2])


def test_what_a_drawing_policy_is_said_to_do_leaves_out_the_students_own_pulls():
    # With equal records, Thompson sampling pulls each of the 5 machines in a fifth of the games.
    found = difference_of(
        "thompson", lambda n, s, t, rng: 0 * n, games=500, rounds=1, records=((1, 1),) * 5
    ).discrepancy
    assert (found.machine, found.made, found.expected) == (0, 500, pytest.approx(100, abs=20))


@pytest.mark.parametrize("case", ["thompson", "from zero"])
@pytest.mark.slow
def test_right_play_fails_no_more_often_than_the_bound(case, monkeypatch):
    monkeypatch.setattr(frequencies, "FALSE_FAILURE_ODDS", 5)
    spec, student, _ = RIGHT[case]
    games = games_of(student, games=600, rounds=40)
    reference = games[0].settings.policy(spec)
    assert sum(check_likeness(reference, games[start::100]) is not None for start in range(100)) <= 10


@pytest.mark.parametrize("p", [0.01, 0.25, 0.9])
def test_the_evidence_against_right_play_averages_at_most_1(p):
    made = np.arange(201.0)
    chances = [math.comb(200, k) * p**k * (1 - p) ** (200 - k) for k in range(201)]
    # A rejection shows only the evidence of one kind of pull, and only if it is large. The mean needs all of it.
    evidence = np.exp(frequencies._log_evidence(made, 200 * p, 200 * p * (1 - p)))
    assert 0.5 < evidence @ chances <= 1
