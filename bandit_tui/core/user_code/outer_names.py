"""Reads from a function's bytecode which outer variables it uses, and which modules it imports."""

import dis
import functools
import itertools
import types
from collections.abc import Iterator

import msgspec


class OuterNames(msgspec.Struct, frozen=True):
    """The names through which a function reaches outside itself."""

    of_globals: tuple[str, ...]
    of_imports: tuple[str, ...]
    not_only_appended_to: frozenset[str]

    def only_appends_to(self, name: str, value: object) -> bool:
        """Tell whether the value is a list that the function only appends to. Such a log need not be restored."""
        return type(value) is list and name not in self.not_only_appended_to


@functools.lru_cache(maxsize=1_000)
def outer_names(code: types.CodeType) -> OuterNames:
    """Return the outer names of a function, with those of the functions and comprehensions inside it."""
    of_globals = []
    of_imports = []
    not_only_appended_to = set()
    steps = list(_instructions(code))
    for place, (step, following) in enumerate(itertools.pairwise(steps)):
        is_global = "GLOBAL" in step.opname or step.opname == "LOAD_NAME"
        if is_global:
            of_globals.append(step.argval)
        is_append = following.opname in ("LOAD_ATTR", "LOAD_METHOD") and following.argval == "append"
        if (is_global or "DEREF" in step.opname) and not is_append:
            not_only_appended_to.add(step.argval)
        if step.opname == "IMPORT_NAME":
            level, members = steps[place - 2 : place]  # the two steps that load an import's arguments
            of_imports += _imported_names(step.argval, level.argval, members.argval or ())
    return OuterNames(tuple(dict.fromkeys(of_globals)), tuple(of_imports), frozenset(not_only_appended_to))


def _imported_names(module: str, level: int, members: tuple[str, ...]) -> list[str]:
    """Return the names that may be modules in an import: `from .a import b` gives ".a" and ".a.b"."""
    relative = "." * level + module
    prefix = relative + "." if module else relative
    return [relative, *(prefix + member for member in members)]


def _instructions(code: types.CodeType) -> Iterator[dis.Instruction]:
    """Yield the steps of the code, and of the functions and comprehensions inside it."""
    yield from (step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG")
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _instructions(constant)
