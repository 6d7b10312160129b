"""Works out which earlier statements each top-level statement of a file may depend on.

Whatever is handed to other code is taken to be changed by it. An experiment is a statement that plays the policy, or
that uses what such a statement made. It gets the benefit of the doubt in three ways: what the policy's own methods
change does not count, nor do its random draws, nor does handing a class on.
"""

import ast
import builtins
from collections.abc import Iterable

import msgspec
from msgspec.structs import replace

from bandit_tui.kit.own_policies.kinds import ValueKind, kind_made_by, may_have_state
from bandit_tui.kit.own_policies.libraries import (
    DISPLAYS,
    Effect,
    Imports,
    is_named_like_a_display,
    is_named_like_a_run,
)
from bandit_tui.kit.own_policies.uses import Function, StatementUses, Uses, read_statement

# State that has no name in the file.
_FILES = "<files>"
_RANDOM = "<random>"


class _Code(msgspec.Struct, eq=False):
    """The functions or the class that a statement defines."""

    uses: Uses
    is_policy: bool
    has_state: bool
    changed_by: set[int] = set()


class _Contents(msgspec.Struct, eq=False):
    """What one or more names refer to. Names that may share a part have the same contents."""

    changed_by: set[int] = set()
    code: set[_Code] = set()
    is_a_modules: bool = False  # whether another module may hold a part of it


class _Value(msgspec.Struct):
    bound_by: set[int] = set()
    contents: _Contents = msgspec.field(default_factory=_Contents)
    kind: ValueKind = ValueKind.OTHER


class Traits(msgspec.Struct, frozen=True):
    """What is known of one statement."""

    needs: set[int]  # the places of earlier statements
    read: set[str]
    plays: bool  # the policy
    is_experiment: bool
    reaches_outside: bool  # so that the policy may depend on it in ways that no name shows
    reads_undefined: bool


class Dependencies:
    """Follows a file's statements in order, and keeps track of the statements behind each global's value."""

    def __init__(self, imports: Imports, select: str) -> None:
        self.traits: list[Traits] = []
        self._imports = imports
        self._select = select
        self._values: dict[str, _Value] = {}

    def add(self, statement: ast.stmt, defines_policy: bool) -> None:
        reading = read_statement(statement)
        uses = Uses()
        uses.add(reading.now)
        is_definition = isinstance(statement, ast.FunctionDef | ast.ClassDef)
        is_decorated = isinstance(statement, ast.FunctionDef) and bool(statement.decorator_list)
        if not defines_policy and (is_decorated or not is_definition):
            uses.add(reading.later)
        elif reading.now.calls:
            uses.read |= reading.later.read
        needs = self.behind(uses.read | self._unnamed(uses))
        reached = self._reach(uses.read, into_policy=False)
        for code in reached:
            if not code.is_policy:
                uses.add(code.uses)

        plays = not is_definition and any(code.is_policy for code in reached) and self._plays(uses)
        is_experiment = plays or (not is_definition and any(self.traits[each].is_experiment for each in needs))
        draws = not is_experiment and self._draws(uses)
        if draws:
            needs |= self.behind([_RANDOM])
            self._change(_RANDOM)
        undefined = {name for name in reading.now.read - reading.now.bound if not self._is_defined(name)}
        outside = self._reaches_outside(reading.now, uses, is_experiment)
        traits = Traits(needs, uses.read, plays, is_experiment, outside, bool(undefined))

        kind = kind_made_by(statement, {name: self._values[name].kind for name in uses.read & self._values.keys()})
        contents = self._change_all(uses, traits)
        if is_definition or any(isinstance(node, Function | ast.ClassDef) for node in ast.walk(statement)):
            contents.code.add(_Code(reading.later, defines_policy, may_have_state(statement)))
        self._bind(uses.bound, reading, _Value(set(), contents, kind), isinstance(statement, ast.For) or is_experiment)
        is_outside = outside or (contents.is_a_modules and not is_experiment and not is_definition)
        self.traits.append(replace(traits, reaches_outside=is_outside))

    def remember(self, name: str, under: str) -> None:
        """Keep a name's present value as a definition under another name, in case the first is used again."""
        value = self._values.setdefault(name, _Value())
        value.kind = ValueKind.DEFINITION
        self._values[under] = _Value(set(value.bound_by), value.contents, value.kind)

    def behind(self, names: Iterable[str]) -> set[int]:
        """Return the statements that made the names' values what they are now, with all that their code reads."""
        names = set(names)
        found: set[int] = set()
        for code in self._reach(names, into_policy=True):
            names |= code.uses.read | self._unnamed(code.uses)
            found |= code.changed_by
        for value in self._values_of(names):
            found |= value.bound_by | value.contents.changed_by
        return found

    def _values_of(self, names: Iterable[str]) -> list[_Value]:
        return [self._values[name] for name in names if name in self._values]

    def _code_in(self, names: Iterable[str]) -> set[_Code]:
        return {code for value in self._values_of(names) for code in value.contents.code}

    def _reach(self, names: Iterable[str], into_policy: bool) -> set[_Code]:
        """Return the file's code that can be called by way of these names."""
        reached: set[_Code] = set()
        while new := self._code_in(names) - reached:
            reached |= new
            names = {name for code in new if into_policy or not code.is_policy for name in code.uses.read}
        return reached

    def _is_defined(self, name: str) -> bool:
        return name in self._values or hasattr(builtins, name) or name.startswith("__")

    def _unnamed(self, uses: Uses) -> set[str]:
        names = {f"<module {library}>" for library in map(self._imports.library, uses.read) if library}
        if Effect.FILES in map(self._imports.effect, uses.calls):
            names.add(_FILES)
        return names

    def _plays(self, uses: Uses) -> bool:
        for call in uses.calls:
            if self._imports.library(call[0]):
                if is_named_like_a_run(call):
                    return True
            elif call[-1] == self._select or (len(call) == 1 and any(code.is_policy for code in self._code_in(call))):
                return True
        return False

    def _draws(self, uses: Uses) -> bool:
        has_generator = any(value.kind is ValueKind.GENERATOR for value in self._values_of(uses.read))
        return has_generator or not {Effect.DRAWS, Effect.SETS}.isdisjoint(map(self._imports.effect, uses.calls))

    def _reaches_outside(self, itself: Uses, uses: Uses, is_experiment: bool) -> bool:
        if any(self._imports.library(path[0]) not in (None, *DISPLAYS) for path in uses.stored_in):
            return True
        if is_experiment:
            return False
        if self._imports.has_star and any(call[0] and not self._is_defined(call[0]) for call in uses.calls):
            return True
        effects = set(map(self._imports.effect, uses.calls))
        return bool(effects & {Effect.FILES, Effect.UNKNOWN}) or Effect.SETS in map(self._imports.effect, itself.calls)

    def _change(self, name: str) -> None:
        self._values.setdefault(name, _Value()).contents.changed_by.add(len(self.traits))

    def _change_all(self, uses: Uses, traits: Traits) -> _Contents:
        """Note all that the statement may change, and return the contents that these values may share from now on."""
        if _FILES in self._unnamed(uses):
            self._change(_FILES)
        for call in uses.commands:
            is_harmless = is_named_like_a_run(call) or is_named_like_a_display(call)
            if self._imports.effect(call) is Effect.UNKNOWN and not is_harmless:
                self._change(f"<module {self._imports.library(call[0])}>")

        for name in filter(self._imports.is_unknown, uses.handed_on):
            self._change(f"<module {self._imports.library(name)}>")

        called = {call[0] for call in uses.calls if len(call) == 1}
        passed = uses.handed_on | uses.items_handed_on | uses.touched
        code = self._code_in(passed) | {each for each in self._code_in(called) if each.has_state}
        hands_to_a_stranger = not traits.plays and any(self._imports.is_unknown(call[0]) for call in uses.calls)
        if not traits.is_experiment or uses.sets_attributes or hands_to_a_stranger:
            for each in code:
                if each.has_state or uses.sets_attributes:
                    each.changed_by.add(len(self.traits))

        changed = self._of_kind(uses.touched, ValueKind.OTHER, ValueKind.FLAT, ValueKind.DEFINITION)
        changed += self._of_kind(uses.handed_on, ValueKind.OTHER, ValueKind.FLAT)
        changed += self._of_kind(uses.items_handed_on | called, ValueKind.OTHER)
        parts = {value.contents for value in changed}
        merged = _Contents({len(self.traits)}, code, self._imports.lets_state_out(uses))
        for part in parts:
            merged.changed_by |= part.changed_by
            merged.code |= part.code
            merged.is_a_modules |= part.is_a_modules
        for value in self._values.values():
            if value.contents in parts:
                value.contents = merged
                if value.kind is ValueKind.FLAT:
                    value.kind = ValueKind.OTHER
        return merged

    def _of_kind(self, names: set[str], *kinds: ValueKind) -> list[_Value]:
        return [value for value in self._values_of(names) if value.kind in kinds]

    def _bind(self, names: set[str], reading: StatementUses, made: _Value, forgets_sharing: bool) -> None:
        for name in names:
            value = _Value({len(self.traits)}, made.contents, made.kind)
            if made.kind in (ValueKind.CONSTANT, ValueKind.MODULE, ValueKind.GENERATOR):
                value.contents = _Contents()
            elif self._imports.library(name) and name not in reading.surely_bound:
                value.kind = ValueKind.MODULE
            if name in self._values and name not in reading.surely_bound:
                before = self._values[name]
                value.bound_by |= before.bound_by | before.contents.changed_by
                value.contents.code |= before.contents.code
                if not forgets_sharing:
                    self._join(before.contents, value.contents)
            self._values[name] = value

    def _join(self, old: _Contents, new: _Contents) -> None:
        new.changed_by |= old.changed_by
        for value in self._values.values():
            if value.contents is old:
                value.contents = new
