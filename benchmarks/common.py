"""What the benchmarks share: a scratch folder, stored games, and a line per figure."""

import compileall
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bandit_tui
from bandit_tui.core.options import Options, make_settings
from bandit_tui.game.session.live_game import LiveGame
from bandit_tui.storage.files import write_new_file
from bandit_tui.storage.session import Session, encode_session, new_header


@contextmanager
def scratch_home() -> Iterator[Path]:
    compileall.compile_dir(Path(bandit_tui.__file__).parent, quiet=1)  # as pip does when it installs
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BANDIT_TUI_HOME"] = folder
        yield Path(folder)


def store_game(path: Path, played: int, player: str = "benchmark", **options: Any) -> Path:
    """The first `played` rounds of a game, as Thompson plays them."""
    live = LiveGame(make_settings(Options(**({"seed": 1} | options))))
    policy = live.settings.policy("thompson")
    for _ in range(played):
        live.pull(live.advice(policy))
    write_new_file(path, encode_session(Session(new_header(live.game, player, "open"), live.game)))
    return path


def report(name: str, value: float, baseline: float, unit: str = "ms") -> None:
    """Times come in seconds."""
    scale = 1e3 if unit == "ms" else 1
    print(f"{name:58}{value * scale:9.2f} {unit:2} / {baseline * scale:7.2f} {unit:2} = {value / baseline:6.2f}×")
