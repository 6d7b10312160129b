import compileall
import gc
import json
import os
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from bandit_tui.app.main import run
from tests.games import ROOT
from tests.shell import words_of

# The same examples on every run. `--hypothesis-profile=thorough` searches afresh, and for longer.
_COMMON = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", derandomize=True, max_examples=60, **_COMMON)
settings.register_profile("thorough", derandomize=False, max_examples=5_000, **_COMMON)
settings.load_profile("quick")


def pytest_configure(config):
    # Hundreds of tests start a Python. Where bytecode is not cached, each would compile the package anew.
    if not hasattr(config, "workerinput"):
        compileall.compile_dir(ROOT / "bandit_tui", quiet=1)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or each would start threads that only spin
    os.environ["MPLBACKEND"] = "agg"  # a figure opens no window


def pytest_collection_finish():
    """Spare the garbage collector from searching the libraries and the tests themselves again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has an empty working folder, and a sessions folder that does not exist yet."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("BANDIT_TUI_HOME", str(tmp_path / "home"))
    for name in ("NO_COLOR", "FORCE_COLOR", "TEXTUAL_THEME"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "home"


@dataclass(frozen=True)
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out, parse_constant=lambda name: pytest.fail(f"{name} is not strict JSON"))

    @property
    def words(self):
        """The output, unwrapped."""
        assert self.code == 0, self.err
        return " ".join(self.out.split())

    @property
    def refusal(self):
        assert (self.code, self.out) == (2, "")
        return self.err


@pytest.fixture
def cli(capsys):
    """Runs a command line in this process, with no terminal."""

    def call(command, *more):
        capsys.readouterr()

        code = run([*words_of(command.removeprefix("bandit-tui")), *map(str, more)])
        return Ran(code, *capsys.readouterr())

    return call
