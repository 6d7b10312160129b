"""The families of machines, by name."""

import operator
from collections.abc import Iterable
from functools import reduce
from typing import TYPE_CHECKING, TypeAlias

from bandit_tui.core.discovery import subclasses_in
from bandit_tui.core.errors import BanditError, unknown
from bandit_tui.core.machines import families
from bandit_tui.core.machines.families.discrete import Bernoulli
from bandit_tui.core.machines.machine import Machine, SimpleMachine
from bandit_tui.core.text import Names, canonical_name, folded

ALL_FAMILIES = dict(sorted((family.family_name(), family) for family in subclasses_in(families, Machine)))
SIMPLE_FAMILIES = {name: family for name, family in ALL_FAMILIES.items() if issubclass(family, SimpleMachine)}
DEFAULT_FAMILY = Bernoulli.family_name()

# The type of a machine in a file. msgspec picks the family from a union, and a type checker needs only the base.
if TYPE_CHECKING:
    StoredMachine: TypeAlias = Machine
else:
    StoredMachine = reduce(operator.or_, ALL_FAMILIES.values())


def family_names(choices: Iterable[str]) -> Names:
    return {name: ALL_FAMILIES[name].other_names for name in choices}


def parse_family(text: str) -> str:
    """Return the canonical name of the family that someone typed for `--family`."""
    for name, family in ALL_FAMILIES.items():
        if name not in SIMPLE_FAMILIES and folded(text) in (name, *family.other_names):
            raise BanditError(f"a mean does not describe a {name} machine: list it under [[machines]] in a scenario")
    return canonical_name("family", text, family_names(SIMPLE_FAMILIES))


def simple_family(name: str) -> type[SimpleMachine]:
    if name not in SIMPLE_FAMILIES:
        raise unknown("family", name, SIMPLE_FAMILIES)
    return SIMPLE_FAMILIES[name]
