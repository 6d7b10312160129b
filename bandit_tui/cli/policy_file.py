"""Loads someone's own policy from FILE.py:NAME. Nothing but the command line does this."""

import runpy
import sys
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from bandit_tui.core.errors import BanditError, unknown
from bandit_tui.core.observed import Observed
from bandit_tui.core.policies.catalog import names_a_file
from bandit_tui.core.policies.policy import Policy
from bandit_tui.core.policies.user_policy import UserPolicy, describe_failure
from bandit_tui.core.settings import Settings
from bandit_tui.core.text import printable
from bandit_tui.storage.files import FileError


def load_policy(spec: str, settings: Settings) -> Policy:
    if not names_a_file(spec):
        return settings.policy(spec)
    file, _, name = spec.rpartition(":")
    if spec.endswith(".py"):
        raise BanditError(f"name the function too, as in {spec}:my_policy")
    functions = {key: value for key, value in _run(file).items() if callable(value)}
    if name not in functions:
        own = [key for key, value in functions.items() if getattr(value, "__module__", "") == _MODULE]
        raise FileError(file, str(unknown("function", name, own)) if own else "it defines no function")
    return UserPolicy(_FromFile(file, name), printable(spec), printable(name)[:8])


_MODULE = "bandit_policy"


@cache
def _run(file: str) -> dict[str, Any]:
    if not Path(file).is_file():
        raise FileError(file, "no such file")
    try:
        with redirect_stdout(sys.stderr):
            return runpy.run_path(file, run_name=_MODULE)
    except (Exception, SystemExit) as error:
        raise FileError(file, f"loading it failed: {describe_failure(error, file)}") from None


class _FromFile(msgspec.Struct, frozen=True):
    """Only the path goes to a worker process, which loads the file for itself."""

    file: str
    name: str

    def __call__(self, seen: Observed) -> Any:
        with redirect_stdout(sys.stderr):  # a print() in the policy must not land in the results
            return _run(self.file)[self.name](seen)
