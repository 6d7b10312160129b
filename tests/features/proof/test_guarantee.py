from bandit_tui.features.proof.views.guarantee import guarantee_page
from bandit_tui.kit.text import plain
from tests.games import game_of


def test_a_lai_robbins_figure_above_the_worst_regret_says_so(cli):
    page = " ".join(plain(line) for line in guarantee_page(game_of(), 200))
    assert "is 47.0, more than the worst possible regret (43.3)" in page
    assert "more than the worst possible" in cli("simulate --runs 2 --means 0.49,0.5").words
    assert "more than the worst possible" not in cli("simulate --runs 2 --means 0.1,0.9").words
