"""The scenes of the web page, apart from any class or browser."""

import inspect
import re

import msgspec
import pytest

from bandit_tui.game.review.model.verdict import judge
from bandit_tui.game.session.view import view_of
from bandit_tui.game.web.model import scene
from bandit_tui.game.web.model.panels import live_panels
from bandit_tui.game.web.model.result import table_scene
from bandit_tui.kit.text import plain
from tests.games import ROOT, game_of, session_of


def test_the_pages_types_are_those_of_the_scene():
    text = (ROOT / "bandit_tui" / "game" / "web" / "page" / "scene.d.ts").read_text(encoding="utf-8")
    declared = {
        name: set(re.findall(r"^  (\w+):", body, re.MULTILINE)) - {"kind"}
        for name, body in re.findall(r"interface (\w+) \{(.*?)^}", text, re.DOTALL | re.MULTILINE)
    }
    structs = [each for _, each in inspect.getmembers(scene, inspect.isclass) if each.__module__ == scene.__name__]
    for struct in structs:
        assert set(struct.__struct_fields__) == declared.get(struct.__name__, set()), struct


@pytest.mark.parametrize("rewards", [False, True])
def test_the_live_panels_show_the_games_own_numbers(rewards):
    game = game_of(rewards=rewards)
    yours, rivals, chart = live_panels(view_of(game, "open"), advises=False)
    for side, panel in (("you", yours), ("rival", rivals)):
        seen = game.observed(side)
        index = game.policy(side).index(seen)[0]
        shown = [[float(plain(cell).replace("−", "-")) for cell in row[1:4]] for row in panel.parts[0].rows]
        for machine, numbers in enumerate(shown):
            in_losses = (seen.means[0, machine], index[machine])
            expected = [seen.counts[0, machine], *(1 - value if rewards else value for value in in_losses)]
            assert numbers == pytest.approx(expected, abs=0.005)
    assert "next" not in msgspec.json.encode(yours).decode()
    regrets = [f"{name} {game.score(side).regret:.1f}" for name, side in (("You", "you"), ("UCB", "rival"))]
    assert [trace.label for trace in chart.traces] == regrets


def test_a_result_has_the_true_means_and_a_long_games_curves_are_thinned():
    session = session_of("greedy", rounds=5_000, means=(0.25, 0.5))
    *_, means, chart = table_scene(judge(session), "key").parts
    assert [[plain(cell) for cell in row[:2]] for row in means.rows] == [["1 best", "75%"], ["2", "50%"]]
    assert [len(trace.points) for trace in chart.traces] == [200, 200]
    assert max(trace.points[-1] for trace in chart.traces) == (1, 1)
