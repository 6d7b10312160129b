"""The API as a notebook uses it: machines of one's own, sweeps, figures, stored games, and what a result shows."""

import csv
import io
import json
import pickle
import sys

import numpy as np
import pytest
from jupyter_client.manager import start_new_kernel
from matplotlib import pyplot
from matplotlib.text import Text

import bandit_tui
from tests.games import ROOT, store, write

MACHINES = [
    {"family": "gaussian", "mean": np.float64(2), "sd": 1},
    {"family": "discrete", "values": [0, 1], "weights": np.array([1, 3])},
]
SCENARIO = """
rewards = {rewards}
machines_in = "{numbers}"
machines = [{{family = "gaussian", mean = 2, sd = 1}}, {{family = "discrete", values = [0, 1], weights = [1, 3]}}]
"""


class Fixed:
    def __init__(self, arms, arm=0):
        self.arm = arm

    def select(self):
        return self.arm

    def update(self, arm, loss):
        pass


@pytest.mark.parametrize("rewards", [False, True])
def test_machines_of_ones_own_play_as_in_a_scenario(rewards):
    write("own.toml", SCENARIO.format(rewards=str(rewards).lower(), numbers="rewards" if rewards else "losses"))
    (listed,) = bandit_tui.simulate(machines=MACHINES, rewards=rewards, runs=5)["policies"]
    (from_file,) = bandit_tui.simulate(scenario="own.toml", runs=5)["policies"]
    assert listed == from_file | {"worst_command": None}
    game = bandit_tui.play("ucb", machines=MACHINES, rewards=rewards, seed=1)
    assert game["you"] == bandit_tui.play("ucb", scenario="own.toml", seed=1)["you"]


@pytest.mark.parametrize(
    "bad",
    [
        {"machines": [{"family": "gaussian", "mean": 0, "sd": -1}, MACHINES[0]]},
        {"machines": [{"family": "coin"}]},
        {"machines": []},
        {"machines": [0.3, 0.5]},
        {"sweep": {"alpha": 3}},
        {"sweep": "alpha=1,2"},
        {"sweep": {"alpha": ["one"]}},
        {"sweep": {"alpha": []}},
    ],
)
def test_bad_machines_and_sweeps_raise_the_packages_error(bad):
    with pytest.raises(bandit_tui.BanditError):
        bandit_tui.simulate(runs=2, **bad)


def test_a_sweep_is_the_commands(cli):
    result = bandit_tui.simulate("etc", sweep={"m": np.array([1, 2])}, runs=4)
    assert json.loads(json.dumps(result)) == cli("simulate --policy etc --sweep m=1,2 --runs 4 --json").json


def test_a_class_is_swept_and_its_figure_is_matplotlibs():
    result = bandit_tui.simulate(
        Fixed, means=[0, 0.5, 1], shuffle=False, rounds=10, runs=2, sweep={"arm": range(3)}, per_run=True
    )
    assert result["per_run"]["value"].tolist() == [0, 0, 1, 1, 2, 2]
    figure = result.figure()
    assert figure.axes[0].lines[0].get_xydata().tolist() == [[0, 0], [1, 5], [2, 10]]
    pyplot.close(figure)


def test_a_result_is_still_a_dict_and_pickles_as_a_plain_one():
    result = bandit_tui.simulate(lambda seen: seen.counts, runs=2)
    again = pickle.loads(pickle.dumps(result))
    assert (type(again), again, repr(again)) == (dict, result, repr(result))


def test_stored_games_are_read_into_the_rows_of_export(cli, tmp_path):
    folder = tmp_path / "class"
    folder.mkdir()
    store(folder / "a.jsonl", pulls=[0, 1, 1])
    (folder / "notes.jsonl").write_bytes(b"no game")
    with pytest.warns(UserWarning, match="notes.jsonl"):
        rows = bandit_tui.read_games(folder)
    exported = list(csv.DictReader(io.StringIO(cli("export", str(folder)).out)))
    assert [
        {name: "" if cell is None else str(cell).replace("-inf", "-Inf") for name, cell in row.items()} for row in rows
    ] == exported
    assert [row["pull"] for row in rows if row["side"] == "you"] == [1, 2, 2]
    assert rows[0]["loss_1"] is None
    assert bandit_tui.read_games(folder / "a.jsonl", reveal=True)[0]["loss_1"] == rows[0]["loss"]
    assert bandit_tui.read_games() == []


def test_without_matplotlib_a_result_shows_its_table_and_says_what_a_chart_needs(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    result = bandit_tui.simulate(runs=2)
    assert "<td>ucb</td>" in result._repr_html_()
    with pytest.raises(bandit_tui.BanditError, match="pip install matplotlib"):
        result.figure()


@pytest.mark.filterwarnings("ignore:Proactor event loop")  # from zmq, on Windows
@pytest.mark.slow
def test_a_real_kernel_shows_a_table_and_a_chart(monkeypatch):
    monkeypatch.delenv("MPLBACKEND")
    cells = [
        f"import sys; sys.path.insert(0, {str(ROOT)!r}); import bandit_tui\n"
        "def mine(seen): return seen.counts\n"
        "mine.__name__ = '<b>mine'\n"
        "result = bandit_tui.simulate(['ucb', mine], runs=20); result",
        "bandit_tui.play('thompson', seed=1)",
        "result.figure('best');",
    ]
    messages = []
    manager, client = start_new_kernel()
    try:
        for cell in cells:
            reply = client.execute_interactive(cell, output_hook=messages.append, timeout=120)
            assert reply["content"]["status"] == "ok", reply["content"]
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    simulation, game, figure = (message["content"]["data"] for message in messages if "data" in message["content"])
    assert "<td>&lt;b&gt;mine</td>" in simulation["text/html"]
    assert len(simulation["text/plain"].splitlines()) == 3
    assert all('<img src="data:image/png' in shown["text/html"] for shown in (simulation, game))
    assert "image/png" in figure


@pytest.mark.parametrize(("player", "name"), [("thompson", "Auto"), ([0, 1, 2], "You")])
def test_a_games_table_and_its_chart_give_the_player_one_name(player, name):
    result = bandit_tui.play(player, seed=1, rounds=10)
    assert f"<td>{name}</td>" in result._repr_html_()
    assert name in [text.get_text() for text in result.figure().findobj(Text)]
