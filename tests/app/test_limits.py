"""Input past a limit is refused without being taken in: on Linux, the command runs under a 1 GB cap."""

import os
import subprocess
import sys

import pytest

from benchmarks.terminal import BANDIT_TUI
from tests.games import store, write

if sys.platform == "linux":
    import resource

    def cap_memory():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
else:  # Windows has no such limit, and macOS refuses one this low
    cap_memory = None


def refusal(*arguments):
    ran = subprocess.run(
        [*BANDIT_TUI, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each of its threads reserves address space
        preexec_fn=cap_memory,
    )
    assert ran.returncode == 2
    assert ran.stdout == ""
    assert len(ran.stderr) < 400
    return ran.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("simulate --runs 1000001", "1,000,000"),
        ("simulate --rounds 10000001", "10,000,000"),
        ("simulate --arms 1000000000", "1,000"),
        ("tails --n 10001", "10,000"),
        pytest.param(
            "verify /dev/zero", "/dev/zero", marks=pytest.mark.skipif(os.name != "posix", reason="no such device")
        ),
    ],
)
def test_options(arguments, cause):
    assert cause in refusal(*arguments.split())


def test_a_huge_session():
    path = store("game.jsonl")
    os.truncate(path, 257 * 2**20)
    assert "256 MB" in refusal("verify", path)


@pytest.mark.parametrize(
    ("tail", "cause"),
    [('{"x":' + "[" * 10**6, "nested too deeply"), ("x" * 5 * 2**20, "4 MB"), ("\n" * 10**6, "1,000,000 lines")],
    ids=["deep", "wide", "long"],
)
def test_sessions(tail, cause):
    path = store("game.jsonl")
    write(path, path.read_text(encoding="utf-8") + tail + "\n")
    assert cause in refusal("verify", path)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("#" * (2**20 + 1), "1 MB"), ("means = " + "[" * 10**5, "too deeply"), ("a." * 10**5 + "a = 1", "too deeply")],
    ids=["large", "deep array", "deep key"],
)
def test_scenarios(text, cause):
    assert cause in refusal("--pulls", "1", "--scenario", write("s.toml", text))
