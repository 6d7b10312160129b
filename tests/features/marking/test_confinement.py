"""What a submission can reach, and what it can know. Every target is a file or a listener that the test makes."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from bandit_tui.features.marking.confinement import probe
from tests.features.marking.hand_ins import STAYS, TRUST, by_file, hand_in, on_linux, patches_workers
from tests.games import write

FEW = "--runs 2 --rounds 3 --json"


def trying(statement):
    """A policy that runs the statement in its first move."""
    return f"import os, socket, subprocess, sys\ndef policy(seen):\n    {statement}\n    return seen.counts\n"


@on_linux
def test_the_probe_finds_confinement_and_would_find_every_way_out_without_it():
    assert probe.confinement_fault() is None
    assert probe.confinement_fault(confined=False).count(",") == 9


@on_linux
@pytest.mark.slow
def test_no_entry_reaches_a_file_a_listener_or_a_process_outside(cli):
    marks = write("marks.txt", "secret").resolve()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        attempts = {
            "reads.py": f"open('{marks}').read()",
            "writes.py": f"open('{marks}', 'w')",
            "truncates.py": f"os.truncate('{marks}', 0)",
            "deletes.py": f"os.remove('{marks}')",
            "links.py": f"os.link('{marks}', 'mine')",
            "lists.py": f"os.listdir('{marks.parent}/class')",
            "lists_other_copies.py": "os.listdir('..')",
            "connects.py": f"socket.socket().connect({listener.getsockname()})",
            "forks.py": "os.fork()",
            "signals.py": "os.kill(os.getppid(), 0)",
        }
        hand_in({name: trying(statement) for name, statement in attempts.items()})
        found = cli(f"tournament class {FEW}").json
    reasons = by_file(found["undecided"], "reason")
    assert [name for name in attempts if "PermissionError" not in reasons.get(name, "")] == []
    assert marks.read_text() == "secret"


@on_linux
@pytest.mark.slow
def test_the_usual_libraries_threads_and_its_own_folder_work(cli):
    science = (
        "import scipy.stats, matplotlib.pyplot as plt; plt.plot([scipy.stats.beta.rvs(1, 2)]); plt.savefig('a.png')"
    )
    threads = "import concurrent.futures as f, tempfile; f.ThreadPoolExecutor().submit(tempfile.mkdtemp).result()"
    hand_in({"science.py": trying(science), "threads.py": trying(threads)})
    found = cli("tournament class --runs 1 --rounds 1 --json").json
    assert (len(found["entries"]), found["failed"]) == (2, [])
    assert sorted(path.name for path in Path("class").iterdir()) == ["science.py", "threads.py"]


@pytest.mark.parametrize("command", ["tournament", "mark a.toml"])
@pytest.mark.slow
def test_without_confinement_no_code_runs_unless_it_is_trusted(command, cli, monkeypatch):
    write("a.toml", '[[tasks]]\nname = "A"\npoints = 1\nregret_below = 1\nruns = 2')
    sign = Path("ran").resolve()
    hand_in({"a.py": trying(f"open({str(sign)!r}, 'w').close()")})
    monkeypatch.setattr(probe, "confinement_fault", lambda: "it could still read other files")
    refusal = cli(f"{command} class").refusal
    assert all(text in refusal for text in ("could still read other files", "WSL", "/mnt/c", "--trust"))
    assert not sign.exists()
    assert "your own rights" in cli(f"{command} class --trust").err
    assert sign.exists()


@on_linux
@pytest.mark.parametrize("kernel", ["6.1.85+", "6.1.85"])
def test_a_failure_of_landlock_is_named_whatever_the_kernel_is_called(kernel):
    script = f"""
import landlock.plumbing, pathlib, platform
from bandit_tui.features.marking.confinement.linux import confine_this_process
platform.release = lambda: {kernel!r}
landlock.plumbing.SYSCALL_CREATE_RULESET = 9_999  # no such call, as on a kernel that lacks Landlock
confine_this_process(pathlib.Path.cwd(), [])
"""
    errors = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert errors.endswith("Landlock, which needs Linux 5.13, failed: Function not implemented\n")


def test_windows_is_refused(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert "only on Linux and macOS" in probe.confinement_fault()


def test_a_process_holds_no_seed_mean_or_variable_of_the_lecturers(cli, monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "hunter2")
    searches = """
import gc, os, sys, traceback
def policy(seen):
    frames = [frame.f_locals for frame, _ in traceback.walk_stack(sys._getframe(1))]
    ours = [each for each in gc.get_objects() if "bandit_tui" in str(type(each))]
    text = repr([frames, ours, dict(os.environ), sys.orig_argv])
    assert "Briefing" in text
    for backwards in ("012345678", "54321.0", "2retnuh"):
        assert backwards[::-1] not in text, backwards
    return seen.counts
"""
    hand_in({"a.py": searches})
    found = cli(f"tournament class --seed 876543210 --means 0.12345,0.5 --runs 1 --rounds 1 --json {TRUST}").json
    assert len(found["entries"]) == 1


def test_the_default_seed_is_too_large_to_guess_whatever_the_scenario_says(cli):
    write("known.toml", "seed = 5")
    hand_in({"a.py": STAYS.format(0)})
    assert cli(f"tournament class --scenario known.toml {FEW} {TRUST}").json["seed"] > 10**14


def test_a_loss_is_heard_to_six_decimals_since_the_rest_would_give_the_seed_away(cli):
    hand_in({"a.py": STAYS.format(0).replace("pass", "assert loss == round(loss, 6) != round(loss, 1)")})
    assert len(cli(f"tournament class --family uniform --seed 1 {FEW} {TRUST}").json["entries"]) == 1


@pytest.mark.parametrize("forged", [b"\x01\xff\x00", b"\x02\x00\x00", b"\x05\xff\xff", b"cos\nsystem\n"])
def test_the_pipe_takes_only_a_machine(forged, cli):
    pipe = "[f for f in gc.get_objects() if isinstance(f, io.BufferedWriter) and not f.closed and f.fileno() > 2]"
    hand_in({"a.py": trying(f"import gc, io; [os.write(f.fileno(), {forged}) for f in {pipe}]")})
    (failed,) = cli(f"tournament class {FEW} {TRUST}").json["undecided"]
    assert "referee's pipe" in failed["reason"]


def test_each_entry_has_files_of_its_own(cli):
    keeps = (
        "import os\nif not os.path.exists('arm'):\n    open('arm', 'w').write('{0}')\nARM = int(open('arm').read())\n"
    )
    hand_in({f"{arm}.py": keeps.format(arm) + STAYS.format("ARM") for arm in (0, 1)})
    found = cli(f"tournament class --means 0,1 --jobs 1 --rounds 3 --runs 1 --json {TRUST}").json
    assert [entry["pseudo_regret"] for entry in found["entries"]] == [0, 3]


@on_linux
@patches_workers
@pytest.mark.slow
def test_memory_that_processes_share_counts_once(cli, monkeypatch):
    monkeypatch.setattr("bandit_tui.features.marking.referee.sitting.MOST_MB", 400)
    shares = "held = b'x' * 150_000_000; [os.fork() or (time.sleep(1), os._exit(0)) for _ in range(4)]; time.sleep(0.5)"
    hand_in({"a.py": trying(f"import time; {shares}")})
    assert len(cli("tournament class --trust --runs 1 --rounds 1 --json").json["entries"]) == 1


@on_linux
def test_no_library_is_loaded_from_a_students_folder(cli, monkeypatch):
    monkeypatch.setenv("LD_LIBRARY_PATH", os.environ.get("LD_LIBRARY_PATH", "") + ":.")
    hand_in({"ann/policy.py": STAYS.format(0), "ann/libc.so.6": "Python would fail to start on this."})
    assert len(cli(f"tournament class {FEW}").json["entries"]) == 1
