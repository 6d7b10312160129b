"""The entry point of a child process, which runs one job and sends its messages to the parent."""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO, TypeAlias

Send: TypeAlias = Callable[[object], None]
ChildWork: TypeAlias = Callable[[Send], None]


def main() -> None:
    from_parent, to_parent = take_the_pipes()
    job: ChildWork = pickle.load(from_parent)
    threading.Thread(target=_end_with_the_parent, args=(from_parent,), daemon=True).start()
    sys.dont_write_bytecode = True  # into someone's folder
    lock = threading.Lock()

    def send(message: object) -> None:
        with lock:
            to_parent.write(pickle.dumps(message))
            to_parent.flush()

    try:
        job(send)
    finally:
        os._exit(0)  # waits for no thread that the code may have started


def take_the_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Keep the pipes to the parent for ourselves, so that the user's code reads nothing and prints to nowhere."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    return pipes


def _end_with_the_parent(from_parent: BinaryIO) -> None:
    """Wait until the parent's pipe closes, however the parent ends, and then end this process and its children."""
    os.read(from_parent.fileno(), 1)
    end_with_all_children()


def end_with_all_children() -> None:
    if sys.platform != "win32":
        with suppress(OSError):  # a confined process may send no signal, and has no children
            os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(1)
