"""The process of one submission. It hears outcomes and answers with pulls, and knows nothing else of the games."""

import os
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, TypeAlias

import numpy as np

from bandit_tui.core.errors import BanditError
from bandit_tui.core.observed import Opening
from bandit_tui.core.runs.findings import NotRepeatable, SharedStream
from bandit_tui.core.runs.one_at_a_time import try_out
from bandit_tui.core.user_code.child_main import end_with_all_children, take_the_pipes
from bandit_tui.core.user_code.players import Briefing, ClassPlayer, fresh_player
from bandit_tui.features.marking.referee import wire
from bandit_tui.features.marking.referee.wire import Job, Message
from bandit_tui.kit.own_policies.file_policy import FilePolicy, PythonFile
from bandit_tui.kit.own_policies.words import finding_text

_Send: TypeAlias = Callable[[bytes], object]
_POLL_SECONDS = 0.2


def main() -> None:
    referee = os.getppid()
    from_referee, to_referee = take_the_pipes()
    send = partial(os.write, to_referee.fileno())  # unbuffered, so that two threads' messages cannot mix
    try:
        job = wire.read_job(from_referee)
        send(wire.message_bytes(Message.BEGUN))
        file = PythonFile.read(Path(job.file), *Path(job.file).parents)  # any of them may be the root of its imports
        threading.Thread(target=_watch, args=(referee, job, file, send), daemon=True).start()
        os.chdir(file.folders[0])  # where its data files are
        policy = FilePolicy.find(file, job.class_name, interface=job.interface)
        send(wire.text_bytes(Message.NAME, policy.spec))
        for number in range(1, job.games + 1):
            _play_a_game(policy, job, number, from_referee, send)
        send(wire.text_bytes(Message.NOTE, " ".join(_notes(policy, job))))
    except BanditError as error:
        send(wire.text_bytes(Message.FAILED, str(error)))
    finally:
        os._exit(0)  # waits for no thread that the code may have started


def _play_a_game(policy: FilePolicy, job: Job, number: int, from_referee: IO[bytes], send: _Send) -> None:
    seed = wire.read_number(from_referee)
    opening = None
    if job.has_an_opening:
        opening = Opening(tuple(np.array(wire.read_losses(from_referee)) for _ in range(job.arms)))
    with fresh_player(policy, Briefing(f"game {number}", job.arms, job.rules, opening, seed), quiet=True) as player:
        played = 0
        while played < job.rounds:
            machine = player.select()
            send(wire.message_bytes(Message.PULL, machine))
            for loss in wire.read_losses(from_referee):
                player.update(machine, loss)
                played += 1
        hears_rewards = isinstance(player, ClassPlayer) and player.hears_rewards
    send(wire.message_bytes(Message.GAME_OVER, hears_rewards))


def _notes(policy: FilePolicy, job: Job) -> list[str]:
    """Return what the student should know about how the file was played. A few practice games show most of it."""
    notes = [policy.note] if policy.note else []
    with suppress(BanditError):  # only a failure in the real games counts
        trial = try_out(policy, job.practice, range(job.games))
        if not trial.is_repeatable:
            notes.append(finding_text(NotRepeatable(policy)))
        if trial.shares_a_stream:
            notes.append(finding_text(SharedStream(policy)))
    return notes


def _watch(referee: int, job: Job, file: PythonFile, send: _Send) -> None:
    """Say where the code is stuck when its time is up, and end the process then or when the referee has gone."""
    deadline = time.monotonic() + job.timeout
    while time.monotonic() < deadline and os.getppid() == referee:
        time.sleep(_POLL_SECONDS)
    frame = sys._current_frames()[threading.main_thread().ident or 0]
    with suppress(OSError):
        send(wire.text_bytes(Message.FAILED, job.too_slow(file.place(traceback.extract_stack(frame)))))
    end_with_all_children()
