import itertools
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from bandit_tui.core.machines.families.discrete import Bernoulli
from bandit_tui.core.policies.catalog import CATALOG
from bandit_tui.game.board.cabinet import small_reel, tall_reel
from bandit_tui.game.board.layout import board
from bandit_tui.game.board.model.machines import resting_symbols
from bandit_tui.game.board.state import SPIN_FRAMES, BoardState
from bandit_tui.game.board.words import reasoning
from bandit_tui.game.session.view import view_of
from bandit_tui.kit.layout import first_fit, width_of
from bandit_tui.kit.text import PullMachine, plain
from tests.games import OPENING, game_of

SIZES = [(60, 19), (80, 23), (120, 39), (200, 59)]  # the key bar takes the last row


def drawn(game, show="open", size=(80, 23), selected=0):
    return board(view_of(game, show), size, BoardState(selected))


def text_of(lines):
    return " ".join(" ".join(map(plain, lines)).split())


def test_the_board_shows_both_players_numbers():
    text = text_of(drawn(game_of()))
    for part in ("round 25/100", "3 17 0.29 −0.19", "▸ 4 1 0.00 −2.01", "▸ 3 7 0.29 −0.47", "0.29 − 0.76 = −0.47"):
        assert part in text


def test_rewards_mirror_the_numbers():
    text = text_of(drawn(game_of(rewards=True)))
    assert "▸ 3 7 0.71 1.47" in text
    assert "μ̂" in text
    assert "m̂" not in text


@pytest.mark.parametrize("size", SIZES)
def test_a_blind_board_depends_only_on_what_you_observed(size):
    game = game_of()
    seen = np.arange(5) == np.array(OPENING)[:, None]
    other = replace(
        game,
        machines=tuple(Bernoulli(mean) for mean in (0.9, 0.01, 0.6, 0.2, 0.5)),
        losses=np.where(seen, game.losses, 1 - game.losses),
        pulls=game.pulls | {"rival": (game.pulls["rival"] + 2) % 5},
    )
    assert drawn(game, "blind", size) == drawn(other, "blind", size)
    assert drawn(game, "open", size) != drawn(other, "open", size)


def test_an_open_board_does_not_name_the_best_machine():
    game = game_of()
    other = replace(game, machines=game.machines[::-1][1:] + game.machines[-1:])
    assert drawn(game) == drawn(other)
    assert drawn(game, "all") != drawn(other, "all")


@given(
    size=st.sampled_from(SIZES) | st.tuples(st.integers(60, 160), st.integers(19, 50)),
    show=st.sampled_from(["blind", "open", "all"]),
    arms=st.sampled_from([2, 5, 10, 50]),
    played=st.sampled_from([0, 1, 60]),
    options=st.sampled_from(
        [
            {},
            {"rival": "thompson", "rewards": True},
            {"rival": "epsilon-greedy", "family": "uniform"},
            {"rival": "etc", "family": "gaussian", "noise": 1e9},
            {"rival": "moss", "family": "gaussian", "noise": 1e-300},
            {"rival": "kl-ucb", "alpha": 1},
            {"rival": "gittins"},
        ]
    ),
)
def test_every_board_fits_its_screen(size, show, arms, played, options):
    lines = drawn(game_of([t * t % arms for t in range(played)], arms=arms, **options), show, size, arms - 1)
    assert len(lines) == size[1]
    assert max(map(width_of, lines)) <= size[0]
    assert any(span.target == PullMachine(arms - 1) for line in lines for span in line)


def test_a_void_guarantee_is_said():
    assert "guarantee does not hold" in text_of(drawn(game_of(alpha=2)))
    assert "guarantee does not hold" not in text_of(drawn(game_of()))


@pytest.mark.parametrize(("means", "word", "other_word"), [((0, 0.5), "free", "cost 1"), ((1, 0.5), "cost 1", "free")])
def test_a_machine_shows_what_its_pull_gave(means, word, other_word):
    text = text_of(drawn(game_of([0], means=means)))
    assert f"Both {word}" in text.replace(":", "")
    assert f"Both {other_word}" not in text.replace(":", "")


@pytest.mark.parametrize("rewards", [False, True])
def test_the_machine_called_best_is_the_one_that_loses_least(rewards):
    game = game_of(rewards=rewards)
    footers = next(row for row in map(plain, drawn(game, "all")) if " best " in row and "╰" in row)
    called_best = ["best" in footer for footer in re.split("[╯╝]", footers)[:5]]
    assert called_best == (game.means == game.means.min()).tolist()


@pytest.mark.parametrize("game", [{}, {"rewards": True}, {"family": "gaussian"}])
def test_no_bar_is_clipped_in_the_early_rounds(game):
    for played in range(1, 25):
        rows = [plain(line) for line in drawn(game_of(OPENING[:played], **game))][9:14]
        assert not re.search("◂|─▸", "".join(rows))
        assert re.search("[├┤]", "".join(rows))


@pytest.mark.parametrize("game", [{}, {"rewards": True}, {"family": "gaussian", "rival": "thompson"}])
def test_at_80_by_24_the_marker_has_a_label_and_the_words_come_before_the_symbols(game):
    words, symbols = (plain(line) for line in drawn(game_of(**game))[7:9])
    assert re.search(r"pulls +average +index +▸ (UCB advice|by UCB) .* ▸ next", words)
    assert re.search(r"(n +loss m̂ +B|Ti reward μ̂ +UCB) ", symbols)


def test_ucbs_reason_is_true_in_every_round():
    whole = game_of("ucb")
    for played in range(5, 100):
        seen = whole.prefix(played).observed("rival")
        machine = whole.pulls["rival"][played]
        text = text_of(drawn(whole.prefix(played)))
        is_best = seen.means[0] == seen.means.min()
        index = whole.settings.ucb.index(seen)[0]
        if (index == index.min()).sum() > 1:
            assert f"Machine {machine + 1} is the first of those with the best index" in text
        elif is_best[machine] and seen.counts[0, machine] < seen.counts[0, is_best].max():
            assert f"Machine {machine + 1} ties for the best average, with fewer pulls" in text
        elif is_best[machine]:
            assert f"Machine {machine + 1} has the best average and the best index" in text
        else:
            assert f"Machine {machine + 1} looks worse, but I tried it only" in text
            assert seen.counts[0, machine] < seen.counts[0, seen.means.argmin()]


@pytest.mark.parametrize("rival", CATALOG)
def test_every_rival_gives_its_reason_and_is_introduced(rival):
    for played in (3, 24, 50, 60):
        view = view_of(game_of([0] * played, rival=rival), "open")
        sentence = first_fit(78, *reasoning(view)[0])
        assert str(view.rival.next_pull + 1) in plain(sentence)
        assert " is next." not in plain(sentence)
    assert CATALOG[rival].summary in text_of(drawn(game_of([], rival=rival)))


@pytest.mark.parametrize("zoom", [0, 1])
def test_a_reel_shows_a_dollar_only_for_a_free_pull(zoom):
    for machine, pulls, frame in itertools.product(range(5), range(6), range(SPIN_FRAMES + 1)):
        symbols = resting_symbols(machine, pulls, won=False)
        assert len(set(symbols)) > 1
        for reel, symbol in enumerate(symbols):
            drawn = tall_reel(symbol, reel, frame, zoom) if zoom else [small_reel(symbol, reel, frame)]
            assert not any("good" in span.style for span in drawn)  # the style of $
    assert "$ │ $ │ $" in "".join(
        map(plain, board(view_of(game_of([0], means=(0, 1)), "open"), (80, 24), BoardState()))
    )


def test_tied_machines_are_not_said_to_look_best():
    (wordings, _) = reasoning(view_of(game_of(range(5), means=(1,) * 5), "open"))
    assert "is the first of those with the best index" in plain(wordings[0])


@pytest.mark.parametrize("rewards", [False, True])
def test_a_sum_on_the_board_is_called_equal_only_if_it_adds_up_as_shown(rewards):
    signs = set()
    for played in range(5, 60):
        view = view_of(game_of([0] * played, rewards=rewards), "open")
        text = "\n".join(map(plain, board(view, (120, 40), BoardState()))).replace("−", "-")
        for mean, operator, bonus, sign, index in re.findall(r"(\d\.\d\d) ([-+]) (\d\.\d\d) ([=≈]) (-?\d\.\d\d)", text):
            assert (round(float(mean) + float(operator + bonus), 2) == float(index)) == (sign == "=")
            signs.add(sign)
    assert signs == {"=", "≈"}
