import numpy as np
import pytest
from msgspec.structs import replace

from bandit_tui.render.lines import plain
from bandit_tui.render.verdicts import headline, luck_or_skill
from tests.games import game_of, store


@pytest.mark.parametrize(
    ("yours", "your_loss", "rivals_loss", "result", "verdict"),
    [
        (0, 0, 1.5, "You win!", "Mostly skill: you chose better by 1.0"),
        (0, 0, 5, "You win!", "Mostly luck: you chose better by 1.0"),
        (0, 0, 1, "You win!", "All skill"),
        (0, 0.5, 1, "You win!", "Skill beat luck: you chose"),
        (0, 1, 1, "A tie.", "Luck evened it out"),
        (0, 3, 1, "UCB wins.", "Luck beat skill: you chose"),
        (1, 1, 1, "A tie.", "Nothing between you"),
        (2, 0, 1, "You win!", "All luck"),
        (3, 0, 1, "You win!", "Luck beat skill: UCB chose"),
    ],
)
def test_the_verdict_follows_from_the_numbers(yours, your_loss, rivals_loss, result, verdict):
    losses = np.array([[your_loss, rivals_loss, your_loss, your_loss]], float)
    game = game_of([yours], family="gaussian", means=(0, 1, 1, 2), rounds=1)
    game = replace(game, losses=losses, pulls=game.pulls | {"rival": np.array([1])})
    assert plain(headline(game)).startswith(result)
    assert luck_or_skill(game).startswith(verdict)


def test_the_summary_calls_the_machine_best_that_loses_least(cli):
    rows = cli("--seed 1 --means 0.6,0.2,0.4 --pulls 1").out.splitlines()
    assert [row.split()[0] for row in rows if "best" in row] == ["2"]


@pytest.mark.parametrize(("machine", "words"), [(0, "Excellent play"), (1, "Far below UCB's level")])
def test_the_review_praises_the_better_machine_and_blames_the_worse(machine, words, cli):
    assert words in cli("review", store("game.jsonl", [machine] * 100, means=(0.1, 0.9))).words
