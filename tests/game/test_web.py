"""The scenes of the web page, apart from any class or browser."""

import msgspec

from bandit_tui.game.board import model as comparison
from bandit_tui.game.review.model.verdict import judge_table
from bandit_tui.game.session.view import view_of
from bandit_tui.game.web.model.board import GoTo, machine_row, regret_chart
from bandit_tui.game.web.model.result import table_scene
from bandit_tui.kit.text import plain
from tests.games import OPENING, game_of, session_of


def test_the_page_carries_the_terminals_comparison_and_says_it_to_a_screen_reader():
    game = game_of()
    view = view_of(game, "open")
    row = machine_row(view, None)
    assert row.pins.comparison == comparison.compare(view)
    assert row.faces[2].record == (
        "You: 17 pulls, average loss 0.29, index −0.19. UCB: 7 pulls, average loss 0.29, index −0.47. UCB pulls it next"
    )
    assert row.faces[3].record.startswith("You: 1 pull, average loss 0.00, index −2.01. UCB:")
    assert "advi" not in msgspec.json.encode(row).decode()
    regrets = [f"{name} {game.score(side).regret:.1f}" for name, side in (("You", "you"), ("UCB", "rival"))]
    (chart,) = regret_chart(view)
    assert [trace.label for trace in chart.traces] == regrets
    assert [trace.stroke for trace in chart.traces] == ["thick", "solid"]


def test_the_page_says_why_regret_first_falls():
    glosses = [regret_chart(view_of(game_of(OPENING[:played]), "open"))[0].gloss for played in range(1, 9)]
    assert [played for played, gloss in enumerate(glosses, 1) if "Regret fell" in gloss] == [4, 5]


def test_a_result_has_the_true_means_and_a_long_games_curves_are_thinned():
    session = session_of("greedy", rounds=5_000, means=(0.25, 0.5))
    result = table_scene(judge_table(session), GoTo("game", "whole"))
    means, (chart,) = result.parts[-1], result.panels
    assert [[plain(cell) for cell in row[:2]] for row in means.rows[:2]] == [["1 best", "0.250"], ["2", "0.500"]]
    assert [len(trace.points) for trace in chart.traces] == [200, 200]
    assert max(trace.points[-1] for trace in chart.traces) == (1, 1)
