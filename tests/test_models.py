"""The models play whole games with no terminal, no files, no locks and no threads, as they must in a browser."""

import subprocess
import sys

import msgspec
import pytest

from bandit_tui.game.session.view import view_of
from tests.games import ROOT, game_of


def test_the_models_need_no_terminal_process_lock_or_thread(home):
    ran = subprocess.run([sys.executable, "-m", "tests.headless"], cwd=ROOT, capture_output=True, encoding="utf-8")
    assert (ran.returncode, ran.stderr) == (0, "")
    assert not home.exists()


def sent(view):
    return msgspec.json.encode(view, enc_hook=lambda array: array.tolist())


@pytest.mark.parametrize("rival", ["ucb", "thompson"])
def test_a_blind_view_tells_nothing_of_the_seed_or_of_the_other_machines(rival):
    one = game_of([0] * 9, seed=1, means=(1, 0.1, 0.2), rival=rival)
    other = game_of([0] * 9, seed=2, means=(1, 0.9, 0.7), rival=rival)
    assert sent(view_of(one, "blind")) == sent(view_of(other, "blind"))
    assert sent(view_of(one, "all")) != sent(view_of(other, "all"))


def test_an_open_view_holds_no_seed_and_no_mean_but_the_best():
    game = game_of([0, 1, 2], seed=987654321)
    worse_means = game.means[game.gaps > 0]  # the regret tells how good the best machine is
    text = sent(view_of(game, "open")).decode()
    assert [secret for secret in (987654321, *worse_means.round(5)) if str(secret)[:-1] in text] == []
