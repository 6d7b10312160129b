"""A policy in a file. The file is run once, and again only after a game whose changes cannot be undone."""

import re
import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from bandit_tui.core.errors import BanditError, FileError
from bandit_tui.core.policies.catalog import FILE_ENDINGS, has_parameters, spec_with
from bandit_tui.core.text import Names, printable
from bandit_tui.core.user_code import findings
from bandit_tui.core.user_code.choice import ChosenPolicy, NoPolicy, choose_policy
from bandit_tui.core.user_code.fresh_start import StartingState
from bandit_tui.core.user_code.loading import PythonFile, RunOfFile, prints_diverted
from bandit_tui.core.user_code.signatures import read_arguments, unset_parameters
from bandit_tui.core.user_code.user_policy import USUAL_INTERFACE, Interface, PolicyCode, UserPolicy, class_of

_LONGEST_TITLE = 20  # which the autopilot's line has room for
_SLOW_LOAD = 2  # seconds
_UNSEEDED = re.compile(r"^\S.*(default_rng|RandomState|Random|seed)\(\)", re.MULTILINE)

# The files that are ready for a game in this process, by their policy's key. A policy itself travels to workers.
_READY: dict[str, tuple[RunOfFile, StartingState]] = {}


class FilePolicy(UserPolicy, frozen=True):
    can_be_quiet = True

    file: PythonFile
    choice: ChosenPolicy
    key: str
    arguments: tuple[tuple[str, Any], ...] = ()  # by keyword

    @classmethod
    def find(
        cls, run: RunOfFile, name: str | None = None, spec: str | None = None, interface: Interface = USUAL_INTERFACE
    ) -> "FilePolicy":
        """Find the policy in a file that has just been run. Messages call it `spec`, or else by its name."""
        choice = choose_policy(run.names, name, interface)
        is_class = class_of(run.names[choice.name]) is not None
        title = choice.title[:_LONGEST_TITLE]
        policy = cls(spec or choice.title, title, is_class, interface, run.file, choice, uuid.uuid4().hex)
        _READY[policy.key] = policy._made_ready(run)
        return policy

    @contextmanager
    def loaded(self, quiet: bool = False) -> Iterator[PolicyCode]:
        run, start = self.take_file()
        try:
            with run.imports(), prints_diverted(quiet), start.game(self.spec) as code:
                yield partial(code, **dict(self.arguments)) if self.arguments else code
        finally:
            if start.is_surely_restored():
                _READY[self.key] = run, start

    def loads_alike_again(self) -> bool:
        _, first = self.take_file()
        _READY[self.key] = self.take_file()
        return first.fingerprint == _READY[self.key][1].fingerprint

    def names_set_again(self) -> list[str]:
        """Name the policy and its globals where the file gives them several values, as an experiment may."""
        run, start = _READY[self.key]
        return sorted(run.set_again & (start.snapshot.global_names | {self.choice.name}))

    def take_file(self) -> tuple[RunOfFile, StartingState]:
        """Take the file as it was before any game, for a game or for another of its policies. It may be run again."""
        if self.key in _READY:
            return _READY.pop(self.key)
        try:
            run = RunOfFile(self.file, quiet=True)  # the first run has shown what it prints
            choose_policy(run.names, self.choice.name, self.interface)
        except BanditError as error:
            raise BanditError(f"{self.spec}: when its file was run again, {error}") from None
        return self._made_ready(run)

    def _made_ready(self, run: RunOfFile) -> tuple[RunOfFile, StartingState]:
        with run.imports(keeps_new_ones=True), prints_diverted(quiet=True):  # it imports what a game would import
            return run, StartingState(run.names[self.choice.name], keeps_logs=False, own_modules=run.own_modules)

    def open_parameters(self) -> Names:
        with self.loaded(quiet=True) as code:
            return unset_parameters(code)

    def with_arguments(self, listed: str) -> "FilePolicy":
        with self.loaded(quiet=True) as code:
            arguments = read_arguments(code, printable(self.choice.name), listed)
        spec = spec_with(self.spec, printable(listed))
        return replace(self, spec=spec, arguments=(*self.arguments, *arguments.items()))

    def describe(self, error: BaseException) -> str:
        return self.file.describe(error)


def policy_from_spec(
    spec: str,
    interface: Interface = USUAL_INTERFACE,
    given: Sequence[Path] = (),
    tell: findings.Tell = findings.tell_no_one,
) -> FilePolicy:
    """Load the policy that FILE, FILE:NAME or FILE:NAME:a=1,b=2 names. It may also import the `given` files."""
    listed = ""
    if has_parameters(spec):
        spec, _, listed = spec.rpartition(":")
    if has_parameters(spec):
        raise BanditError(f"separate parameters with commas, as in {printable(spec)},{printable(listed)}")
    path = spec
    name = None
    if not spec.lower().endswith(FILE_ENDINGS):
        path, _, name = spec.rpartition(":")
    try:
        file = PythonFile.read(Path(path), *(each.parent for each in given))
        with _told_if_slow(file, path, tell):
            run = RunOfFile(file, quiet=False)
        policy = FilePolicy.find(run, name, printable(spec), interface)
        if any(_UNSEEDED.search(cell.code) for cell in file.cells) and not policy.loads_alike_again():
            raise BanditError("its top level draws from a generator without a seed, so no seed could repeat its games")
    except BanditError as error:
        advice = f". Or name the class or function too, as in {path}:NAME" if isinstance(error, NoPolicy) else ""
        raise FileError(path, f"{error}{advice}") from None
    if policy.choice.others:
        classes = " or ".join([policy.choice.title, *policy.choice.others])
        raise FileError(path, f"its policy may be {classes}. Choose one, as in {path}:{policy.choice.title}")
    return policy.with_arguments(listed) if listed else policy


@contextmanager
def _told_if_slow(file: PythonFile, path: str, tell: findings.Tell) -> Iterator[None]:
    """Say which line the file is at, if the block has not finished running it after a few seconds."""
    loader = threading.current_thread()
    timer = threading.Timer(_SLOW_LOAD, lambda: tell(findings.slow_load(path, file.place_of(loader, outermost=True))))
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
