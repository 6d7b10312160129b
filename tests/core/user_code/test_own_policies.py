"""A policy's score is the mean of its games played one at a time, each from a fresh start."""

import random
import re
import runpy
import shutil
import sys
from functools import partial
from pathlib import Path
from types import ModuleType
from unittest.mock import ANY

import numpy as np
import pytest

import bandit_tui
from tests.games import FIXTURES, write


@pytest.fixture(autouse=True)
def cases(home):
    shutil.copytree(FIXTURES / "policies", Path.cwd(), dirs_exist_ok=True)


def result(cli, spec, options="--runs 200"):
    return cli(f"simulate --json {options} --policy", spec).json["policies"][0]


@pytest.mark.parametrize("spec", ["total_pulls.py:policy", "own_clock.py:policy", "plain_class.py:Optimist"])
@pytest.mark.parametrize("jobs", [1, 2])
def test_three_ways_to_write_ucb1_all_score_as_it_does(spec, jobs, cli, eager_workers):
    assert result(cli, spec, f"--runs 200 --jobs {jobs}")["curve"] == result(cli, "ucb:alpha=4")["curve"]


@pytest.mark.parametrize("spec", ["step_size.py:Forgetful", "numpy_beta.py:policy"])
def test_a_random_policy_scores_the_mean_of_its_single_games(spec, cli):
    games = [cli(f"--seed {seed} --json --autopilot {spec}").json["you"]["pseudo_regret"] for seed in range(4)]
    assert result(cli, spec, "--runs 4")["pseudo_regret"] == pytest.approx(np.mean(games))


@pytest.mark.parametrize(
    ("source", "note"),
    [
        ("def policy(seen): return seen.means - 1 / (seen.counts + 1)", None),
        ("def policy(seen): return seen.beta(1 + seen.sums, 1 + seen.counts - seen.sums)", None),
        ("def policy(seen): return seen.means - seen.counts.sum() / (seen.counts + 1)", "without axis=1"),
        ("import numpy\ndef policy(seen): return numpy.random.rand(*seen.means.shape)", "draws from random"),
    ],
)
def test_what_is_wrong_with_a_function_is_said(source, note, cli):
    write("p.py", source)
    said = cli("simulate --runs 20 --policy p.py").err
    assert note in said and "one game at a time, which takes" in said if note else said == ""


def a_class(select="return 0", update="arm, loss", init="self"):
    return f"class P:\n  def __init__({init}): pass\n  def select(self): {select}\n  def update(self, {update}): pass\n"


@pytest.mark.parametrize("answer", ["1.0", "5", "-1", "None", "True"])
def test_a_wrong_answer_names_the_file_the_seed_and_the_round(answer, cli):
    write("p.py", a_class(f"return {answer}"))
    assert (
        f"p.py failed in round 1 of seed 7: select() returned {answer},"
        in cli("simulate --seed 7 --policy p.py").refusal
    )


def test_another_name_than_loss_or_reward_is_refused(cli):
    write("p.py", a_class(update="arm, result"))
    assert "not update(arm, result)" in cli("simulate --policy p.py").refusal


@pytest.mark.parametrize(
    ("init", "given"),
    {
        "": (),
        "k": (5,),
        "k, horizon": (5, 100),
        "k, n_rounds=1000": (5, 100),
        "k, eps=0.1": (5, 0.1),
        "k, explore_rounds=3": (5, 3),
        "k, T=0.1": (5, 0.1),
        "k, n=2": (5, 2),
        "horizon, n_arms": (100, 5),
        "eps=0.1, n_arms=2": (0.1, 5),
        "*, arms, rounds": (5, 100),
        "T, K": (100, 5),
    }.items(),
)
def test_a_class_gets_the_arguments_that_it_takes(init, given, cli):
    names = re.sub(r"=[\d.]+|\*, ", "", init)
    write("p.py", a_class(init=f"self, {init}").replace("): pass", f"): assert tuple([{names}]) == {given}", 1))
    assert result(cli, "p.py", "--runs 2")["counts"][0] == 100


def test_two_files_of_one_name_never_mix(cli):
    for machine, student in enumerate("ab"):
        Path(student).mkdir()
        write(f"{student}/utils.py", f"MACHINE = {machine}")
        write(f"{student}/p.py", "import utils\n" + a_class("return utils.MACHINE"))
    first, second = cli("simulate --runs 3 --json --policy a/p.py --policy b/p.py").json["policies"]
    assert (first["counts"][0], second["counts"][1]) == (100, 100)


def test_a_class_from_python_hears_rewards_and_leaves_the_callers_generator_alone():
    heard = []

    class Listener:
        def select(self):
            return random.randrange(2)

        def update(self, arm, reward):
            heard.append(reward)

    state = random.getstate()
    game = bandit_tui.play(Listener, seed=1)
    assert heard == [1 - loss for loss in game["you"]["losses"]]
    assert bandit_tui.simulate(Listener, seed=1, runs=1)["policies"][0]["counts"] == game["you"]["counts"]
    assert random.getstate() == state


def test_a_file_as_windows_saves_it(cli):
    Path("MINE.PY").write_bytes(("\ufeff" + a_class()).replace("\n", "\r\n").encode())
    assert result(cli, "MINE.PY", "--runs 1") == result(cli, "MINE.PY:P", "--runs 1") | {
        "policy": "MINE.PY",
        "worst_command": ANY,
    }


def test_a_file_with_two_classes_that_may_be_meant_must_choose(cli):
    write("p.py", a_class() + "class Mine:\n  def select(self): pass\n  def updtae(self): pass")
    assert "may be P or Mine. Choose one, as in p.py:P" in cli("simulate --runs 1 --policy p.py").refusal
    assert result(cli, "p.py:P", "--runs 1")["counts"][0] == 100
    write("q.py", a_class("raise NotImplementedError") + "class Mine(P):\n  def select(self): return 0")
    assert cli("simulate --runs 1 --policy q.py").err == ""


def test_one_class_with_two_settings_has_two_names():
    class Stays:
        def __init__(self, on=0.0):
            self.select = lambda: int(on)

        select = update = lambda self, arm, loss: None

    found = bandit_tui.simulate([partial(Stays, on=0.0), partial(Stays, on=1.0)], runs=1)["policies"]
    assert [(each["policy"], each["counts"][1]) for each in found] == [("Stays:on=0.0", 0), ("Stays:on=1.0", 100)]


def test_two_lambdas_have_two_labels():
    policies = [lambda seen: seen.means, "ucb", lambda seen: seen.counts]
    labels = bandit_tui.simulate(policies, runs=1, per_run=True)["per_run"]["policy"]
    assert labels.tolist() == ["<lambda> (1)", "ucb", "<lambda> (2)"]


@pytest.mark.parametrize(
    ("init", "cause"), [("arms, c", "give c a default"), ("horizon, n", "machines arms"), ("epsilon, K", "'epsilon'")]
)
def test_a_setting_is_never_given_a_count(init, cause, cli):
    write("p.py", a_class(init=f"self, {init}"))
    assert cause in cli("simulate --policy p.py").refusal
    assert cause in cli("--json --autopilot p.py").refusal


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are lazy from Python 3.14")
def test_annotations_may_name_what_only_a_type_checker_imports(cli):
    write("p.py", a_class(init="self, arms: int, rng: Generator | None = None", update="arm: Arm, loss: np.Loss"))
    assert result(cli, "p.py", "--runs 2")["counts"][0] == 100


# The check of an array function


@pytest.mark.slow
def test_a_function_that_mixes_games_in_one_round_scores_as_it_does_alone(cli):
    ran = cli("simulate --json --policy commit_once.py --means .4,.5,.6,.6,.6 --runs 300")
    assert ran.json["policies"][0]["pseudo_regret"] == pytest.approx(9.36, abs=0.005)
    assert "without axis=1" in ran.err


@pytest.mark.parametrize("fault", ["seen.uniform().mean()", "seen.uniform()[0]", "seen.uniform()[-1]"])
@pytest.mark.slow
def test_a_fault_is_found_in_any_round_even_if_it_changes_no_pull(fault, cli):
    for t in range(1, 41):
        write("p.py", f"def policy(seen): return seen.counts * 10 + [0, 1] + (seen.t == {t}) * {fault}")
        assert "without axis=1" in cli("simulate --json --policy p.py --arms 2 --rounds 40 --runs 3").err


@pytest.mark.parametrize(("runs", "least"), [(7, 7), (51, 30), (20_000, 30)])
def test_whole_games_are_checked_and_the_rest_stay_in_batches(runs, least):
    rounds_alone = []

    def policy(seen):
        if len(seen.counts) == 1:
            rounds_alone.append(seen.t)
        return seen.means

    bandit_tui.simulate(policy, runs=runs, rounds=20)
    for t in range(1, 21):
        assert least <= rounds_alone.count(t) <= 40


@pytest.mark.slow
def test_a_fault_that_shows_in_only_two_runs_of_a_thousand_is_found():
    def policy(seen):
        is_rare = (seen.uniform()[:, :1] < 0.004) & (seen.t == 5)
        return np.where(is_rare, -seen.counts.sum(axis=0), seen.uniform(1))

    with pytest.warns(UserWarning, match="without axis=1"):
        found = bandit_tui.simulate(policy, runs=1000, rounds=5, per_run=True)["per_run"]["pseudo_regret"]
    assert found.tolist() == pytest.approx(
        [bandit_tui.play(policy, seed=seed, rounds=5)["you"]["pseudo_regret"] for seed in range(1000)]
    )


def test_rounding_in_a_batch_is_no_fault(cli):
    write("p.py", "def policy(seen): return seen.uniform() / seen.uniform(1).sum(axis=1, keepdims=True)")
    assert cli("simulate --json --policy p.py --arms 30 --runs 100").err == ""


def test_jobs_never_change_a_functions_batches(cli, eager_workers):
    write("p.py", "def policy(seen): return seen.means if len(seen.means) < 600 else seen.counts")
    alone, in_workers = (cli(f"simulate --json --policy p.py --runs 1000 --jobs {jobs}") for jobs in (1, 2))
    assert alone == in_workers


# Random generators of a policy's own


REPLACED = "Each game replaces that seed"
SHARED = "all its games share one stream"
DRAWS = a_class("return random.randrange(5)")
HOLDS = a_class("return int(5 * self.parts[0].random())").replace("): pass", "): self.parts = [{}]", 1)


@pytest.mark.parametrize(
    ("source", "note"),
    [
        ((FIXTURES / "policies" / "own_seed.py").read_text(encoding="utf-8"), REPLACED),
        (DRAWS.replace("): pass", "): random.seed(1)", 1), REPLACED),
        (HOLDS.format("numpy.random.RandomState(1)"), REPLACED),
        (HOLDS.format("numpy.random.default_rng()"), None),
        ("rng = random.Random(1)\n" + a_class("return rng.randrange(5)"), None),
        ("random.seed(1)\n" + DRAWS, None),
        (a_class("random.seed(1); return random.randrange(5)"), SHARED),
    ],
    ids=range(7),
)
def test_a_seed_of_the_policys_own_is_replaced_in_each_game_or_else_it_is_told(source, note, cli):
    write("p.py", "import numpy, random\n" + source)
    ran = cli("simulate --runs 9 --rounds 1 --json --policy p.py")
    assert note in ran.err if note else ran.err == ""
    games = [cli(f"--seed {seed} --rounds 1 --json --autopilot p.py").json["you"]["counts"] for seed in range(9)]
    assert ran.json["policies"][0]["counts"] == pytest.approx(np.mean(games, axis=0))
    assert (games.count(games[0]) == 9) == (note == SHARED)


@pytest.mark.parametrize(
    "source",
    [
        "def policy(seen): return numpy.random.default_rng().random(seen.means.shape)",
        a_class("return numpy.random.default_rng().integers(5)"),
        a_class("open('n', 'a').write('.'); return int(os.path.getsize('n') > 3000)"),  # long after the trial
        "EPS = numpy.random.default_rng().random()\n" + a_class("return int(5 * EPS)"),
    ],
    ids=range(4),
)
@pytest.mark.filterwarnings("ignore:.*unclosed file")
def test_a_policy_whose_runs_are_not_the_games_of_their_seeds_is_refused(source, cli):
    write("p.py", "import numpy, os\n" + source)
    assert "without a seed" in cli("simulate --runs 50 --policy p.py").refusal


@pytest.mark.parametrize(
    ("statement", "variable"),
    [
        ("numpy._tally = 1", "numpy._tally"),
        ("numpy._kept.append(1)", "numpy._kept"),
        ("os.environ['TALLY'] = 'b'", "os.environ"),
    ],
)
@pytest.mark.parametrize("form", ["class", "function"])
def test_state_in_a_library_is_refused_with_that_cause(statement, variable, form, cli, monkeypatch):
    monkeypatch.setattr(np, "_tally", 0, raising=False)
    monkeypatch.setattr(np, "_kept", [], raising=False)
    monkeypatch.setenv("TALLY", "a")
    write("p.py", f"{IMPORTS}def tick(): {statement}; return 0\n{ON_THE_CLOCK[form]}")
    assert f"p.py keeps state in a library ({variable})" in cli("simulate --runs 3 --policy p.py").refusal


# State outside the object of a class that is passed to the API


def test_state_on_a_class_scores_as_on_the_command_line(cli):
    greedy = runpy.run_path("class_state.py")["Greedy"]
    (found,) = bandit_tui.simulate(greedy, runs=200, means=[0.2, 0.4, 0.5, 0.6, 0.7])["policies"]
    assert found["pseudo_regret"] == pytest.approx(9.76, abs=0.005)
    assert found["curve"] == result(cli, "class_state.py", "--runs 200 --means .2,.4,.5,.6,.7")["curve"]
    assert greedy.counts == [0] * 5


# Each defines tick(), which counts its calls from 1.
CLOCKS = {
    "class attribute": "class C: n = 0\ndef tick(): C.n += 1; return C.n",
    "new class attribute": "class C: pass\ndef tick(): C.n = getattr(C, 'n', 0) + 1; return C.n",
    "base class": "class B: n = []\nclass C(B): pass\ndef tick(): C.n.append(0); return len(C.n)",
    "global": "n = 0\ndef tick():\n global n; n += 1; return n",
    "globals()": "def tick(): globals()['n'] = globals().get('n', 0) + 1; return globals()['n']",
    "global list": "n = []\ndef add(): n.append(0)\ndef tick(): add(); return len(n)",
    "closure": "def make(n):\n def tick():\n  nonlocal n; n += 1; return n\n return tick\ntick = make(0)",
    "default": "def tick(n={'a': [0]}): n['a'][0] += 1; return n['a'][0]",
    "keyword default": "def tick(*, n=set()): n.add(len(n)); return len(n)",
    "partial": "def f(n): n.append(0); return len(n)\ntick = functools.partial(f, collections.deque())",
    "function attribute": "def tick(): tick.n += 1; return tick.n\ntick.n = 0",
    "array": "n = numpy.zeros(1, int)\ndef tick(): n[0] += 1; return n[0]",
    "counter": "n = collections.Counter(a=1)\ndef tick(): n['a'] += 1; return n['a'] - 1",
    "namespace": "s = types.SimpleNamespace(n=0)\ndef tick(): s.n += 1; return s.n",
    "slot": "class C:\n __slots__ = ['n']\n def f(s): s.n = getattr(s, 'n', 0) + 1; return s.n\ntick = C().f",
    "cache": "@functools.cache\ndef n(): return []\ndef tick(): n().append(0); return len(n())",
    "module": "import tally\ndef tick(): tally.n += 1; return tally.n",
    "late import": "def tick(): import tally; tally.n += 1; return tally.n",
}
IMPORTS = "import collections, functools, itertools, numpy, os, types\n"
ON_THE_CLOCK = {
    "class": a_class("return min(tick() // 3, 4)") + "policy = P",
    "function": "def policy(seen): return seen.counts * 0 + (numpy.arange(5) != min(tick() // 3, 4))",
}


def on_the_clock(clock, form="class"):
    module = ModuleType("mine")
    exec(f"{IMPORTS}{clock}\n{ON_THE_CLOCK[form]}", vars(module))
    return module.policy


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", ON_THE_CLOCK)
@pytest.mark.parametrize("clock", CLOCKS)
def test_every_game_from_python_has_a_fresh_start(clock, form, monkeypatch):
    write("tally.py", "n = 0")
    monkeypatch.syspath_prepend(Path.cwd())
    policy = on_the_clock(CLOCKS[clock], form)
    try:
        for _ in range(2):
            assert bandit_tui.play(policy, rounds=20)["you"]["counts"] == [2, 3, 3, 3, 9]
            assert bandit_tui.simulate(policy, rounds=20, runs=3)["policies"][0]["counts"] == [2, 3, 3, 3, 9]
    finally:
        sys.modules.pop("tally", None)


def test_the_arguments_of_a_partial_class_are_put_back_even_after_a_failure():
    class Remembers:
        def __init__(self, heard):
            self.heard = heard

        def select(self):
            return len(self.heard)

        def update(self, arm, loss):
            self.heard.append(loss)

    policy = partial(Remembers, [])
    with pytest.raises(bandit_tui.BanditError, match="round 6"):
        bandit_tui.play(policy)
    assert bandit_tui.simulate(policy, rounds=5, runs=3)["policies"][0]["counts"] == [1] * 5


@pytest.mark.parametrize("call", [bandit_tui.play, bandit_tui.simulate])
@pytest.mark.parametrize(
    ("clock", "kind"),
    [
        ("n = itertools.count(1)\ndef tick(): return next(n)", "count"),
        ("import argparse\ns = argparse.Namespace(n=0)\ndef tick(): s.n += 1; return s.n", "Namespace"),
    ],
)
def test_state_that_cannot_be_put_back_is_refused(clock, kind, call):
    with pytest.raises(bandit_tui.BanditError, match=f"of type {kind}, which cannot be reset"):
        call(on_the_clock(clock))


@pytest.mark.parametrize("form", ON_THE_CLOCK)
def test_state_that_cannot_be_found_is_refused_by_its_effect(form):
    clock = "def tick():\n with open('n', 'a') as file: file.write('.')\n return os.path.getsize('n') % 13"
    with pytest.raises(bandit_tui.BanditError, match="played the same seed in two ways"):
        bandit_tui.simulate(on_the_clock(clock, form), runs=3)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rng", ["numpy.random.default_rng(1)", "numpy.random.RandomState()", "random.Random(1)"])
def test_a_generator_outside_the_object_is_seeded_for_each_game(rng):
    policy = on_the_clock(f"import random\nrng = {rng}\ndef tick(): return int(15 * rng.random())")
    first, second = (bandit_tui.play(policy, seed=seed)["you"] for seed in (1, 2))
    assert first["pulls"] != second["pulls"]
    assert bandit_tui.simulate(policy, seed=2, runs=1)["policies"][0]["counts"] == second["counts"]


@pytest.mark.filterwarnings("error")
def test_a_librarys_objects_may_be_used():
    clock = (
        "import logging, re, sys\n"
        "class Odd: __module__ = property()\n"
        "used = [logging.getLogger('mine'), re.compile('a'), sys.stderr, Odd, numpy.random.rand]\n"
        "def tick(): used[0].debug('tick'); return 3 * used[1].match('a').end()"
    )
    assert bandit_tui.simulate(on_the_clock(clock), runs=3)["policies"][0]["counts"][1] == 100
