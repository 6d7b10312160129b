"""Workers under each start method that this system has. Every script runs in a Python of its own.

A script's output ends only when its workers have ended too, since they hold the same pipes.
"""

import multiprocessing
import os
import signal
import subprocess
import sys
import textwrap
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

from bandit_tui import simulate
from bandit_tui.core import limits
from bandit_tui.core.runs import runner, workers
from tests.games import ROOT, settings_of, write

METHODS = multiprocessing.get_all_start_methods()
each_method = pytest.mark.parametrize("method", METHODS)
each_method_but_fork = pytest.mark.parametrize("method", [method for method in METHODS if method != "fork"])

PREAMBLE = """
import ctypes, math, multiprocessing, os, signal, sys, time
from pathlib import Path

import bandit_tui
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.runs import runner, workers
from bandit_tui.core.user_code.fresh_start import PythonPolicy

multiprocessing.set_start_method(os.environ["START_METHOD"], force=True)
runner.work_per_run = lambda settings: math.inf  # so that even a small job gets workers
runner.available_cores = lambda: 2

def note_process():
    Path(f"{os.getpid()}.pid").touch()

def mine(seen):
    note_process()
    return seen.means

def endless(seen):
    note_process()
    time.sleep(600)

def simulate(*policies):
    return bandit_tui.simulate(policies, runs=200, rounds=5, jobs=None)

def print_results(*policies):
    print([result["regret"] for result in simulate(*policies)["policies"]])
    if Path(f"{os.getpid()}.pid").exists():
        print("played here")

def wait_for(pattern, count=1):
    while len(list(Path().glob(pattern))) < count:
        time.sleep(0.01)

def interrupt_two_workers(action):
    def progress(share):
        wait_for("*.pid", 2)
        action()
    settings = make_settings(Options(seed=0, rounds=5))
    runner.run_simulation(settings, [PythonPolicy.of(endless)], 200, None, progress)

def press_ctrl_c():
    if sys.platform == "win32":
        ctypes.windll.kernel32.GenerateConsoleCtrlEvent(signal.CTRL_C_EVENT, 0)
    else:
        os.killpg(0, signal.SIGINT)

def listen_for_ctrl_c():
    # A background job inherits it ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
"""


def run_script(method, text, given_as="file"):
    script = PREAMBLE + textwrap.dedent(text)
    write("script.py", script)
    arguments = {"file": ["script.py"], "notebook": ["-c", script], "stdin": ["-"]}[given_as]
    try:
        return subprocess.run(
            [sys.executable, *arguments],
            input=script,
            capture_output=True,
            text=True,
            env=os.environ | {"START_METHOD": method, "PYTHONPATH": str(ROOT)},
            timeout=60,
            # Ctrl+C must reach the script and its workers, and nothing else.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except subprocess.TimeoutExpired:
        for path in Path().glob("*.pid"):
            with suppress(OSError):
                os.kill(int(path.stem), signal.SIGTERM)
        pytest.fail("the script or one of its workers did not end")


def results_without_workers(*policies):
    results = simulate(policies, runs=200, rounds=5, jobs=1)["policies"]
    return str([result["regret"] for result in results])


def lowest_mean(seen):
    return seen.means


def assert_printed(ran, *lines):
    assert ran.stderr == ""
    assert ran.stdout.splitlines() == list(lines)
    assert ran.returncode == 0


@each_method
def test_a_scripts_function_is_played_in_workers(method):
    ran = run_script(method, 'if __name__ == "__main__": print_results("ucb", mine)')
    assert_printed(ran, results_without_workers("ucb", lowest_mean))


@each_method
def test_a_lambda_is_played_here_and_keeps_its_place(method):
    ran = run_script(method, 'if __name__ == "__main__": print_results("ucb", lambda seen: mine(seen), "thompson")')
    assert_printed(ran, results_without_workers("ucb", lowest_mean, "thompson"), "played here")


@each_method_but_fork
@pytest.mark.parametrize("given_as", ["notebook", "stdin"])
def test_a_function_that_no_file_defines_is_played_here(method, given_as):
    ran = run_script(method, 'print_results(mine, "ucb")', given_as)
    assert_printed(ran, results_without_workers(lowest_mean, "ucb"), "played here")


@pytest.mark.skipif("fork" not in METHODS, reason="needs fork")
@pytest.mark.parametrize("given_as", ["file", "notebook", "stdin"])
def test_forked_workers_need_neither_a_guard_nor_a_file(given_as):
    ran = run_script("fork", "print_results(mine)", given_as)
    assert_printed(ran, results_without_workers(lowest_mean))


@each_method
def test_workers_never_play_a_policy_without_what_the_caller_has_set(method):
    script = """
        SIGN = -1

        def signed(seen):
            return SIGN * seen.means

        if __name__ == "__main__":
            SIGN = 1
            print_results(signed)
    """
    assert_printed(run_script(method, script), results_without_workers(lowest_mean))


@pytest.mark.parametrize("methods", [METHODS, ["spawn"]], ids=["as here", "as on Windows"])
@pytest.mark.slow
def test_the_caller_can_still_choose_a_start_method(methods):
    script = f"""
        if __name__ == "__main__":
            multiprocessing.set_start_method(None, force=True)
            multiprocessing.get_all_start_methods = lambda: {methods}
            simulate("ucb")
            multiprocessing.set_start_method("spawn")
            simulate("ucb")
            print(multiprocessing.get_start_method(allow_none=True))
    """
    assert_printed(run_script("spawn", script), "spawn")


def test_a_worker_of_the_callers_own_pool_plays_alone():
    script = """
        if __name__ == "__main__":
            process = multiprocessing.Process(target=print_results, args=(mine,), daemon=True)
            process.start()
            process.join()
    """
    assert_printed(run_script("spawn", script), results_without_workers(lowest_mean), "played here")


@pytest.mark.slow
def test_spawned_workers_load_a_policy_file():
    write("p.py", "import os\ndef mine(seen):\n    open(f'{os.getpid()}.pid', 'w').close()\n    return seen.means\n")
    script = """
        if __name__ == "__main__":
            from bandit_tui.app.main import run
            for jobs in (2, 1):
                run(f"simulate --policy p.py:mine --runs 200 --json --jobs {jobs}".split())
                print("played here" if Path(f"{os.getpid()}.pid").exists() else "played in workers")
    """
    ran = run_script("spawn", script)
    result = ran.stdout.splitlines()[0]
    assert_printed(ran, result, "played in workers", result, "played here")


@each_method_but_fork
def test_a_script_without_a_guard_is_told_so_once(method):
    ran = run_script(method, 'simulate("ucb")')
    assert ran.stderr.count("Traceback") == 1
    last_line = ran.stderr.splitlines()[-1]
    assert "BanditError" in last_line
    assert 'if __name__ == "__main__":' in last_line


@each_method
def test_a_policy_that_ends_its_worker_is_not_taken_for_a_missing_guard(method):
    script = """
        def fatal(seen):
            os._exit(1)

        if __name__ == "__main__":
            simulate(fatal)
    """
    assert "by the policy it ran" in run_script(method, script).stderr.splitlines()[-1]


@each_method
def test_playing_workers_end_with_a_killed_parent(method):
    script = """
        if __name__ == "__main__":
            interrupt_two_workers(lambda: os._exit(9))
    """
    ran = run_script(method, script)
    assert ran.returncode == 9
    assert "Traceback" not in ran.stderr


@each_method_but_fork
@pytest.mark.slow
def test_starting_workers_end_with_a_killed_parent(method):
    script = """
        if __name__ == "__main__":
            interrupt_two_workers(lambda: os._exit(9))
        else:
            note_process()
            time.sleep(0.5)
    """
    assert run_script(method, script).returncode == 9


STOPPED_BY_CTRL_C = """
        def press():
            try:
                press_ctrl_c()
                time.sleep(30)
            finally:
                Path("pressed").touch()

        if __name__ == "__main__":
            listen_for_ctrl_c()
            try:
                interrupt_two_workers(press)
            except KeyboardInterrupt:
                print("stopped")
"""


@each_method
def test_ctrl_c_ends_playing_workers_quietly(method):
    assert_printed(run_script(method, STOPPED_BY_CTRL_C), "stopped")


@each_method_but_fork
def test_ctrl_c_ends_starting_workers_quietly(method):
    script = """
        if __name__ != "__main__":
            note_process()
            wait_for("pressed")
    """
    assert_printed(run_script(method, script + STOPPED_BY_CTRL_C), "stopped")


@each_method
@pytest.mark.slow
def test_ctrl_c_lets_a_worker_finish_sending_its_result(method):
    """Otherwise the parent would wait for the rest of it for ever."""
    script = """
        class SlowToSend:
            def __reduce__(self):
                note_process()
                wait_for("pressed")
                time.sleep(0.5)
                Path("sent").touch()
                return (int, ())

        workers.play_batch = lambda *_: SlowToSend()
    """
    assert_printed(run_script(method, script + STOPPED_BY_CTRL_C), "stopped")
    assert Path("sent").exists()


def test_ctrl_c_reaches_the_caller_of_simulate():
    def interrupted(seen):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        simulate(interrupted)


def test_ctrl_c_waits_until_a_worker_has_been_started():
    events = []
    handler = signal.signal(signal.SIGINT, lambda *_: events.append("heard"))
    try:
        with workers.ctrl_c_held_back():
            # As when one of NumPy's threads receives the signal.
            signal.getsignal(signal.SIGINT)(signal.SIGINT, None)
            events.append("started")
    finally:
        signal.signal(signal.SIGINT, handler)
    assert events == ["started", "heard"]


@pytest.mark.slow
def test_progress_counts_the_pulls_made_here_too():
    script = """
        from tests.games import settings_of

        if __name__ == "__main__":
            settings = settings_of()
            policies = [settings.ucb, PythonPolicy.of(lambda seen: seen.means)]
            shares = []
            runner.run_simulation(settings, policies, 200, None, shares.append)
            print(shares == sorted(shares), shares[-1])
    """
    assert_printed(run_script("spawn", script), "True 1.0")


@pytest.mark.parametrize(("platform", "most"), [("win32", 61), ("linux", 128)])
def test_windows_gets_no_more_workers_than_it_allows(platform, most, monkeypatch):
    def refuse(count, *_):
        raise OSError(f"no room for {count} workers")

    settings = settings_of()
    monkeypatch.setattr(workers, "ProcessPoolExecutor", refuse)
    monkeypatch.setattr(runner, "available_cores", lambda: 128)
    monkeypatch.setattr(runner, "sys", SimpleNamespace(platform=platform))
    with pytest.raises(OSError, match=f"for {most} workers"):
        runner.run_simulation(settings, [settings.ucb], limits.MAX_RUNS, None)
