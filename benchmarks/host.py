"""A full class on loopback, beside a bare echo server under the same load. The students share the machine's cores."""

import asyncio
import random
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Awaitable, Sequence
from contextlib import AsyncExitStack
from importlib.resources import files
from statistics import quantiles
from typing import Any, TypeAlias

import psutil

from bandit_tui.features.classroom.host.connections import allow_open_files
from bandit_tui.storage.reader import read_session
from benchmarks.common import report, scratch_home
from benchmarks.hosting import CODE, Host, Student
from benchmarks.terminal import BANDIT_TUI

SEATS = 500
CONNECTIONS = 3  # of each browser
OPEN_FILES = 256  # the limit with which the host starts, as on macOS
SECONDS_PER_STEP = 3
SECONDS_PER_LOOK = 1.5  # as the page asks whether there is anything new
LONGEST = 240  # seconds, for each of the two classes
PAGE = [file.name for file in (files("bandit_tui.game.web") / "page").iterdir()]
PAGE.append("connection.js")

Times: TypeAlias = dict[str, list[float]]  # by the kind of step
Step: TypeAlias = tuple[str, dict[str, Any]]  # its kind, and its action


async def timed(work: Awaitable[object], times: list[float]) -> None:
    start = time.perf_counter()
    await work
    times.append(time.perf_counter() - start)


def with_ulimit(option: str) -> tuple[str, ...]:
    """Return the command that starts bandit-tui after the shell's `ulimit`. Windows has no such limits."""
    if sys.platform == "win32":
        return BANDIT_TUI
    return ("sh", "-c", f'ulimit {option} && exec "$@"', "sh", *BANDIT_TUI)


async def load(student: Student, names: Sequence[str]) -> None:
    for file in names:
        async with student.browser.get(student.url + file) as answer:
            await answer.read()


async def join(student: Student, number: int) -> None:
    await asyncio.gather(*(load(student, PAGE[first::CONNECTIONS]) for first in range(CONNECTIONS)))
    async with student.browser.get(student.url + "scene"):
        await student.act({"do": "JoinClass", "code": CODE, "name": f"student {number}"})


async def keep_looking(url: str, student: Student) -> None:
    while True:
        await asyncio.sleep(SECONDS_PER_LOOK)
        async with student.browser.get(f"{url}scene", params={"after": student.scene.get("version", "")}) as answer:
            await answer.read()


def next_step(student: Student, chance: random.Random) -> Step | None:
    if student.machines and student.can_move:
        return "move", student.move_on(chance.randrange(len(student.machines["faces"])))
    if action := student.onward:
        return ("next table" if action["place"] == "board" else "result"), action
    return None


async def play(student: Student, number: int, steps: list[Step], times: Times) -> None:
    """Take a step every three seconds. With no `steps` yet, play the game and note them, and else repeat them."""
    chance = random.Random(number)
    repeated = iter(steps.copy()) if steps else None
    due = time.perf_counter() + SECONDS_PER_STEP * chance.random()
    looking = asyncio.create_task(keep_looking(student.url, student))
    while step := next(repeated, None) if repeated else next_step(student, chance):
        if not repeated:
            steps.append(step)
        await asyncio.sleep(due - time.perf_counter())
        await timed(student.act(step[1]), times[step[0]])
        due += SECONDS_PER_STEP
    looking.cancel()


async def lecture(url: str, server: psutil.Process, steps: list[list[Step]]) -> Times:
    times: Times = defaultdict(list)
    async with asyncio.timeout(LONGEST), AsyncExitStack() as stack:
        students = [await stack.enter_async_context(Student(url)) for _ in range(SEATS)]
        await timed(asyncio.gather(*map(join, students, range(SEATS))), times["joining"])
        times["connections"] = [sum(each.status == psutil.CONN_ESTABLISHED for each in server.net_connections())]
        await asyncio.gather(*(play(student, number, steps[number], times) for number, student in enumerate(students)))
    times["megabytes"] = [sum(each.memory_info().rss for each in (server, *server.children(recursive=True))) / 2**20]
    return times


def main() -> None:
    steps: list[list[Step]] = [[] for _ in range(SEATS)]
    allow_open_files()  # for the students' ends of the connections, and for the echo
    with scratch_home() as home, Host(home / "class", program=with_ulimit(f"-Sn {OPEN_FILES}")) as host:
        ours = asyncio.run(lecture(host.url, host.process, steps))
        finished = sum(read_session(path).is_over for path in (home / "class").glob("*.jsonl"))
    with psutil.Popen([sys.executable, "-m", "benchmarks.echo"], stdout=subprocess.PIPE, encoding="utf-8") as echo:
        try:
            bare = asyncio.run(lecture(echo.stdout.readline().strip(), echo, steps))
        finally:
            echo.terminate()
    print(f"sets that are whole on the disk: {finished} of {SEATS}")
    print(f"connections that the host holds after joining: {ours['connections'][0]}")
    report(f"{SEATS} load the page and join together / echo", ours["joining"][0], bare["joining"][0], "s")
    for kind in ("move", "result"):
        report(f"a {kind}, 95th percentile / echo", *(quantiles(each[kind], n=20)[-1] for each in (ours, bare)))
        report(f"a {kind}, slowest / echo", max(ours[kind]), max(bare[kind]))
    report("memory at the end, all processes / echo", ours["megabytes"][0], bare["megabytes"][0], "MB")


if __name__ == "__main__":
    main()
