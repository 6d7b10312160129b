"""Finds the classes in a folder, so that a new policy or family needs no entry in a list."""

import importlib
import pkgutil
from types import ModuleType
from typing import TypeVar

Base = TypeVar("Base")


def subclasses_in(package: ModuleType, base: type[Base]) -> list[type[Base]]:
    """Return the subclasses of `base` that the package's modules define themselves."""
    found = []
    for file in pkgutil.iter_modules(package.__path__):
        module = importlib.import_module(f"{package.__name__}.{file.name}")
        for value in vars(module).values():
            if isinstance(value, type) and issubclass(value, base) and value.__module__ == module.__name__:
                found.append(value)
    return found
