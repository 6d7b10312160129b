"""The process of one submission. It hears outcomes and answers with pulls, and knows nothing else of the games."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, TypeAlias

import numpy as np

from bandit_tui.core.errors import BanditError
from bandit_tui.core.observed import Opening
from bandit_tui.core.runs.own_policies import try_out
from bandit_tui.core.text import first_few
from bandit_tui.core.user_code import findings
from bandit_tui.core.user_code.child_main import end_with_all_children, take_the_pipes
from bandit_tui.core.user_code.file_policy import FilePolicy
from bandit_tui.core.user_code.loading import PythonFile, RunOfFile
from bandit_tui.core.user_code.players import Briefing, ClassPlayer, fresh_player
from bandit_tui.core.user_code.signatures import is_given_none_of_its_parameters
from bandit_tui.core.user_code.time_limit import TimeLimit
from bandit_tui.core.user_code.user_policy import CHOSEN, PolicyFault, UserPolicy
from bandit_tui.features.marking.referee import wire
from bandit_tui.features.marking.referee.wire import Job, Message

_Send: TypeAlias = Callable[[bytes], object]
_POLL_SECONDS = 0.2
_STATEMENTS_PER_TIMEOUT = 30


def main() -> None:
    from_referee, to_referee = take_the_pipes()
    send = partial(os.write, to_referee.fileno())  # unbuffered, so that two threads' messages cannot mix
    try:
        send(wire.message_bytes(Message.BEGUN))
        _do_the_jobs(from_referee, send)
    except PolicyFault as error:
        send(wire.text_bytes(Message.FAILED, str(error)))
    except BanditError as error:
        send(wire.text_bytes(Message.UNDECIDED, str(error)))
    finally:
        os._exit(0)  # waits for no thread that the code may have started


def _do_the_jobs(from_referee: IO[bytes], send: _Send) -> None:
    """Run the file, and play each job until the referee has seen enough games. All the jobs are for that one file."""
    job = wire.read_job(from_referee)
    limit = TimeLimit(job.timeout)
    # Any folder above the file may be the root of its imports.
    file = PythonFile.read(Path(job.file), *Path(job.file).parents, budget=job.timeout / _STATEMENTS_PER_TIMEOUT)
    threading.Thread(target=_watch, args=(os.getppid(), job, limit, file, send), daemon=True).start()
    os.chdir(file.folders[0])  # where its data files are
    run = RunOfFile(file, quiet=True)
    while True:
        policy = _policy_in(run, job, send)
        _practise(policy, job, send)
        send(wire.text_bytes(Message.NAME, policy.spec))
        for played, seed in enumerate(iter(partial(wire.read_number, from_referee), wire.NO_MORE_GAMES)):
            if played % job.games == 0:
                limit.restart()
            _play_a_game(policy, job, played + 1, seed, from_referee, send)
        job = wire.read_job(from_referee)
        limit.restart()
        run, _ = policy.take_file()


def _policy_in(run: RunOfFile, job: Job, send: _Send) -> FilePolicy:
    """Find the job's policy, and send a doubt for whatever may not be as its author meant it."""
    if run.unfinished:
        send(wire.text_bytes(Message.DOUBT, f"Not all of {Path(job.file).name} ran: {first_few(run.unfinished)}."))
    if job.class_name and job.class_name not in run.names:
        raise BanditError(f"this task needs a class named {job.class_name}, and running the code defined none")
    policy = FilePolicy.find(run, job.class_name, interface=job.interface)
    if names := first_few(policy.names_set_again()):
        send(wire.text_bytes(Message.DOUBT, f"The file sets {names} more than once, and the last setting was played."))
    if policy.is_class and is_given_none_of_its_parameters(run.names[policy.choice.name]):
        send(wire.text_bytes(Message.DOUBT, f"{policy.spec} has no parameter named arms, so it was given none."))
    if others := " or ".join([*policy.choice.others, *policy.choice.less_likely]):
        text = f"{policy.spec} was played, and not {others}. To choose, add a last line: {CHOSEN} = YourClass."
        send(wire.text_bytes(Message.DOUBT, text))
    return policy


def _practise(policy: UserPolicy, job: Job, send: _Send) -> None:
    """Play a few practice games, and send what they show about the policy's state and its random numbers."""
    try:
        trial = try_out(policy, job.practice, range(job.games))
    except BanditError:  # only a failure in the real games counts
        return
    if not trial.is_repeatable:
        send(wire.text_bytes(Message.DOUBT, findings.not_repeatable(policy.spec).text))
    elif trial.about_its_seed:
        send(wire.text_bytes(Message.DOUBT, trial.about_its_seed.text))


def _play_a_game(policy: UserPolicy, job: Job, number: int, seed: int, from_referee: IO[bytes], send: _Send) -> None:
    arms = job.practice.arms
    opening = None
    if job.rules.opening_pulls:
        opening = Opening(tuple(np.array(wire.read_losses(from_referee)) for _ in range(arms)))
    with fresh_player(policy, Briefing(f"game {number}", arms, job.rules, opening, seed), quiet=True) as player:
        played = 0
        while played < job.practice.rounds:
            machine = player.select()
            send(wire.message_bytes(Message.PULL, machine))
            for loss in wire.read_losses(from_referee):
                player.update(machine, loss)
                played += 1
        hears_rewards = isinstance(player, ClassPlayer) and player.hears_rewards
    send(wire.message_bytes(Message.GAME_OVER, hears_rewards))


def _watch(referee: int, job: Job, limit: TimeLimit, file: PythonFile, send: _Send) -> None:
    """Say where the code is stuck when its time is up, and end the process then or when the referee has gone."""
    while not limit.is_up() and os.getppid() == referee:
        time.sleep(_POLL_SECONDS)
    with suppress(OSError):
        send(wire.text_bytes(Message.UNDECIDED, wire.too_slow(job.timeout, file.place_of(threading.main_thread()))))
    end_with_all_children()
