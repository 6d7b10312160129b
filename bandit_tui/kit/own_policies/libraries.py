"""Tells what a call can do beyond its own arguments, from the module and the name of what it calls."""

import ast
import re
import sys
from enum import Enum, auto

from bandit_tui.kit.own_policies.uses import Dotted, Uses, bound_by

# Libraries that only show things.
DISPLAYS = frozenset(
    {"matplotlib", "mpl_toolkits", "pylab", "seaborn", "plotly", "tqdm", "tabulate", "rich", "pprint"}
    | {"IPython", "ipywidgets", "google", "tkinter", "turtle"}
)
# Libraries that only compute, but for their files, settings and random numbers.
CALCULATORS = frozenset(
    {"numpy", "scipy", "pandas", "math", "random", "statistics", "time", "timeit", "datetime", "bandit_tui"}
    | {"collections", "itertools", "functools", "operator", "copy", "heapq", "dataclasses", "typing", "abc", "enum"}
)

_FILES = re.compile(r"open|(load|save)(txt|z.*)?|(read|write)(_.*|lines)?|dump|(to|from)file|gen.*txt|to_(csv|pickle)")
_RUNS = re.compile(r"run|simul|play|evaluat|experiment|compar|benchmark", re.IGNORECASE)
_SHOWS = re.compile(r"plot|show|print", re.IGNORECASE)
_TERMINAL = (("sys", "exit"), ("sys", "stdout"), ("sys", "stderr"))


class Effect(Enum):
    NONE = auto()
    DRAWS = auto()  # random numbers
    SETS = auto()  # a seed, or a library's setting
    FILES = auto()
    UNKNOWN = auto()


class Imports:
    """What each name that a file imports stands for."""

    def __init__(self, tree: ast.AST) -> None:
        self._paths: dict[str, Dotted] = {}
        self.has_star = False
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                for alias in node.names:
                    self._paths[bound_by(alias)] = tuple((alias.name if alias.asname else bound_by(alias)).split("."))
            elif isinstance(node, ast.ImportFrom):
                for alias in node.names:
                    self._paths[bound_by(alias)] = (*(node.module or "").split("."), alias.name)
                    self.has_star |= alias.name == "*"

    def library(self, name: str) -> str | None:
        """Return the package that the name was imported from."""
        return self._paths[name][0] if name in self._paths else None

    def is_unknown(self, name: str) -> bool:
        """Tell whether the name was imported from something like a course's own module."""
        library = self.library(name)
        return library is not None and library not in sys.stdlib_module_names and library not in DISPLAYS | CALCULATORS

    def effect(self, call: Dotted) -> Effect:
        library = self.library(call[0])
        path = (*self._paths.get(call[0], call[:1]), *call[1:])
        if library in DISPLAYS or path[:2] in _TERMINAL:
            return Effect.NONE
        if _FILES.fullmatch(path[-1]) and not self.is_unknown(call[0]):
            return Effect.FILES
        if path[-1] == "seed" or (library in CALCULATORS and path[-1].startswith("set")):
            return Effect.SETS
        if library in CALCULATORS:
            return Effect.DRAWS if "random" in path or path[-1] == "rvs" else Effect.NONE
        return Effect.NONE if library is None else Effect.UNKNOWN

    def lets_state_out(self, uses: Uses) -> bool:
        """Tell whether the code may get hold of a module's own state, as `folders = sys.path` does."""
        names = uses.handed_on | uses.items_handed_on | uses.touched
        names -= {call[0] for call in uses.calls if self.effect(call) is Effect.NONE}
        return any(self.library(name) not in (None, *DISPLAYS, *CALCULATORS) for name in names)


def is_named_like_a_run(call: Dotted) -> bool:
    return _RUNS.match(call[-1]) is not None


def is_named_like_a_display(call: Dotted) -> bool:
    return _SHOWS.match(call[-1]) is not None
