import pytest

from bandit_tui.features.proof.model.state import DIALS, ProofState
from bandit_tui.features.proof.views.pages import proof_view
from bandit_tui.kit.text import plain
from tests.games import game_of, settings_of


def page_of(state, width=200, height=40):
    return " ".join(" ".join(map(plain, proof_view("guarantee", state, width, height))).split())


def test_a_lai_robbins_figure_above_the_worst_regret_says_so(cli):
    assert "is 47.0, more than the worst possible regret (43.3)" in page_of(ProofState.of(game=game_of()))
    assert "more than the worst possible" in cli("simulate --runs 2 --means 0.49,0.5").words
    assert "more than the worst possible" not in cli("simulate --runs 2 --means 0.1,0.9").words


@pytest.mark.parametrize("options", [{}, {"means": (0.1, 0.5, 0.7, 0.9), "shuffle": True}])
def test_the_games_pulls_stand_beside_the_bound_only_while_the_dials_are_untouched(options):
    game = game_of("ucb", **options)
    state = ProofState.of(game.settings, None, game)
    assert state.truth.gaps.tolist() == game.gaps.tolist()
    best = int(game.gaps.argmin())
    assert f"{best + 1} 0.00 best {game.tally('rival').counts[best]:.0f} " in page_of(state)
    turned = DIALS["alpha"].turned(state, 1)
    assert "UCB's pulls" not in page_of(turned)
    assert "In your game" in page_of(DIALS["alpha"].turned(turned, -1))


def test_a_rival_with_a_guarantee_of_its_own_is_named_and_one_without_is_left_out():
    assert "for your rival, with α = 4" in page_of(ProofState.of(game=game_of(rival="ucb:alpha=4")))
    assert "your" not in page_of(ProofState.of(game=game_of(rival="greedy")))


def test_a_guarantee_that_does_not_hold_says_why():
    assert "Here it is not: α = 2 is not above 2" in page_of(ProofState.of(game=game_of(alpha=2)))


@pytest.mark.parametrize("size", [(58, 17), (78, 21)])
def test_the_table_of_fifty_machines_follows_the_machine_dial(size):
    state = ProofState.of(game=game_of(arms=50))
    for _ in range(49):
        state = DIALS["machine"].turned(state, 1)
        page = page_of(state, *size)
        assert f" {state.machine + 1} {state.gap:.2f} " in page
        assert "only as ln T." in page


@pytest.mark.parametrize(
    "options",
    [
        {"stakes": (10, 90)},
        {"opening": (9, 0, 2), "means": (0.1, 0.5, 0.7), "shuffle": True},
        {"records": ((8, 8), (0, 1), (1, 3)), "rival": "ucb:alpha=4"},
    ],
)
def test_a_game_with_stakes_or_an_opening_lends_only_its_machines(options):
    game = game_of([], **options)
    state = ProofState.of(game.settings, None, game)
    plain_settings = settings_of(means=tuple(game.means.tolist()), rival=game.settings.rival)
    assert state.settings == plain_settings
    page = page_of(state)
    assert "UCB's pulls" not in page
    assert "In your game" not in page
    assert "Unlike your game" in page
