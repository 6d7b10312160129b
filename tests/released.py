"""What scripts see of a release. To record one: python -m tests.released FOLDER, with that release installed."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import bandit_tui

POLICIES = [
    "uniform",
    "etc:m=3",
    "ucb",
    "ucb-delta",
    "moss",
    "epsilon-greedy",
    "thompson",
    "kl-ucb",
    "greedy",
    "gittins",
]
SCENARIOS = ["close-race", "needle", "greedy-trap", "jackpot", "overconfident", "testbed"]

# They run in a copy of the folder's `files`, which is also the sessions folder.
COMMANDS = [
    *(f"play --seed 7 --rounds 24 --rival {policy} --autopilot {policy} --json" for policy in POLICIES),
    *(f"play --seed 8 --scenario {scenario} --pulls 1,2,2,1 --json" for scenario in SCENARIOS),
    "--seed 9 --family gaussian --noise 2 --sigma 1 --arms 3 --rounds 12 --autopilot thompson --json",
    "--seed 9 --family uniform --means 0.7,0.4,0.5 --noise 0.2 --shuffle --pulls 1,2,3,3 --json",
    "--seed 9 --family uniform --noise 0.1 --means -0.3,-0.6 --rewards --pulls 1,2 --json",
    "--seed 9 --rewards --means 0.7,0.4 --alpha 1 --rounds 10 --autopilot hopeful.py:hopeful --json",
    "--scenario mixed.toml --pulls 1,2,3,4,4 --json",
    *(f"replay {name}.jsonl --json --reveal" for name in ("finished", "blind", "retry", "gaussian")),
    *(f"review {name}.jsonl --json --reveal" for name in ("finished", "blind", "retry", "gaussian")),
    "sessions --json",
    "standings finished.jsonl classmate.jsonl blind.jsonl gaussian.jsonl retry.jsonl --json",
    "standings finished.jsonl classmate.jsonl blind.jsonl gaussian.jsonl retry.jsonl --csv",
    "export finished.jsonl retry.jsonl",
    "export blind.jsonl",
    "simulate --rounds 20 --runs 120 --json " + " ".join(f"--policy {policy}" for policy in POLICIES),
    "simulate --rounds 20 --runs 60 --means 0.3,0.5,0.7 --shuffle --policy ucb --policy ucb-delta --json",
    "simulate --rounds 300 --runs 20 --family gaussian --means 0,0.5 --seed 5 --json",
    "simulate --rounds 20 --runs 1 --family uniform --policy hopeful.py:hopeful --json",
    "simulate --rounds 20 --runs 30 --scenario mixed.toml --policy thompson --json",
    "simulate --rounds 20 --runs 60 --means 0.3,0.5 --policy ucb --policy greedy --csv",
    *(f"tails --family {family} --n 20 --json" for family in ("bernoulli", "gaussian", "uniform", "jackpot")),
    "tails --mean 0.6 --sigma 0.3 --n 7 --epsilon 0.2 --delta 0.1 --seed 3 --json",
]

CALLS = {
    "play pulls": lambda: bandit_tui.play([0, 1, 2, 2], seed=4866),
    "play a policy": lambda: bandit_tui.play("thompson", scenario="needle", seed=1, rounds=15),
    "play a function": lambda: bandit_tui.play(all_that_is_seen, seed=2, rounds=15, family="gaussian", sigma=2),
    "simulate": lambda: bandit_tui.simulate(["ucb", all_that_is_seen], means=[0.3, 0.5], rounds=15, runs=40, jobs=1),
}


def all_that_is_seen(seen):
    """A policy whose pulls depend on every part of `Observed`."""
    noise = seen.uniform() + seen.normal(1) * seen.sigma * len(seen.kind)
    return seen.means + seen.sums / (seen.counts + 1) + noise * seen.t / seen.horizon


def record(folder):
    outputs = {name: call() for name, call in CALLS.items()}
    environment = {"BANDIT_TUI_HOME": "."}
    if sys.platform == "win32":  # Python cannot start without it
        environment["SYSTEMROOT"] = os.environ["SYSTEMROOT"]
    with TemporaryDirectory() as scratch, chdir(shutil.copytree(folder / "files", scratch, dirs_exist_ok=True)):
        for command in COMMANDS:
            arguments = [sys.executable, "-m", "bandit_tui", *shlex.split(command)]
            ran = subprocess.run(arguments, env=environment, capture_output=True, check=True)
            outputs[command] = ran.stdout.decode()
    text = json.dumps(outputs, indent=0, ensure_ascii=False) + "\n"
    (folder / "outputs.json").write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    record(Path(sys.argv[1]).absolute())
