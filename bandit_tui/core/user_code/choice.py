"""Decides which of someone's files, and which class or function in it, is their policy. Nothing else does."""

import ast
import inspect
import re
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec

from bandit_tui.core.errors import BanditError, unknown
from bandit_tui.core.text import first_few, printable
from bandit_tui.core.user_code.loading import MODULE, UNPARSABLE, parse, read_cells
from bandit_tui.core.user_code.user_policy import CHOSEN, Interface, check_code, class_of, missing_methods

_LONGEST_FILE_NAME = 255


class NoPolicy(BanditError):
    """The file runs, but has no single class to play and no function named `policy`."""


class ChosenPolicy(msgspec.Struct, frozen=True):
    """The policy of a file, and the other classes that its author may have meant."""

    name: str  # of the variable that holds it
    title: str  # its own name
    others: tuple[str, ...] = ()
    less_likely: tuple[str, ...] = ()  # its bases that could play by themselves, and a function named policy


def choose_policy(names: Mapping[str, Any], name: str | None, interface: Interface) -> ChosenPolicy:
    """Choose among what a file defines: the policy of this name, or else the one that the file plainly offers."""
    is_named = name is not None
    name = _offered_name(names, interface) if name is None else name
    if name not in names:
        own = _defined_here(names)
        raise unknown("class or function", name, own) if own else BanditError("it defines no class or function")
    chosen = class_of(names[name])
    title = printable(chosen.__name__ if chosen else name)
    if chosen and (reason := _other_method_names({title: chosen}, interface)):
        raise BanditError(reason)
    check_code(names[name], title, interface)
    if is_named or name == CHOSEN or chosen is None:
        return ChosenPolicy(name, title)
    others = [each for each in _classes_in(names).values() if each not in chosen.__mro__]
    bases = [each for each in chosen.__mro__[1:] if not missing_methods(each, interface)]
    less_likely = (*_able_to_select(bases, interface), *names.keys() & {CHOSEN})
    return ChosenPolicy(name, title, _able_to_select(others, interface), less_likely)


def _offered_name(names: Mapping[str, Any], interface: Interface) -> str:
    """Name the one class with select and update, or else the function `policy`. `policy = Mine` overrides both."""
    if class_of(names.get(CHOSEN)):
        return CHOSEN
    classes = _playing_classes(names, interface)
    if len(classes) == 1:
        return classes[0]
    if CHOSEN in names:
        return CHOSEN
    if classes:
        raise NoPolicy(
            f"it has several classes with {interface.select} and {interface.update} ({first_few(classes)}). "
            f"Choose one with a last line such as: {CHOSEN} = {classes[-1]}"
        )
    reason = _other_method_names(_classes_in(names), interface)
    if reason and not any(map(inspect.isfunction, _defined_here(names).values())):
        raise BanditError(f"it has no policy: {reason}")
    wanted = f"a class with {interface.select}() and {interface.update}(arm, loss), or a function named {CHOSEN}"
    raise NoPolicy(f"it has no policy: write {wanted}" + (f". {reason}" if reason else ""))


def _defined_here(names: Mapping[str, Any]) -> dict[str, Any]:
    definitions = {name: value for name, value in names.items() if inspect.isclass(value) or inspect.isfunction(value)}
    return {name: value for name, value in definitions.items() if value.__module__ == MODULE}


def _classes_in(names: Mapping[str, Any]) -> dict[str, type]:
    """Return the file's own classes by name. One that a later cell has replaced is left out, whoever still holds it."""
    classes = {name: value for name, value in _defined_here(names).items() if inspect.isclass(value)}
    return {name: each for name, each in classes.items() if name == each.__name__ or each.__name__ not in classes}


def _playing_classes(names: Mapping[str, Any], interface: Interface) -> list[str]:
    """Name the classes with select and update, except mere base classes. A class with two names counts once."""
    first_names: dict[type, str] = {}
    for name, each in _classes_in(names).items():
        if not missing_methods(each, interface) and not getattr(each, "_is_protocol", False):
            first_names.setdefault(each, name)
    bases = {base for each in first_names for base in each.__mro__[1:]}
    classes = [each for each in first_names if each not in bases]
    concrete = [each for each in classes if not inspect.isabstract(each)]
    return [first_names[each] for each in concrete or classes]


def _able_to_select(classes: list[type], interface: Interface) -> tuple[str, ...]:
    """Name those of the classes whose `select` is more than a placeholder for their subclasses."""

    def is_able(each: type) -> bool:
        code = getattr(getattr(each, interface.select, None), "__code__", None)
        if code is None or inspect.isabstract(each) or "NotImplementedError" in code.co_names:
            return False
        is_empty = not code.co_names and all(isinstance(value, str | None) for value in code.co_consts)
        return not (is_empty and type.__subclasses__(each))

    return tuple(printable(each.__name__) for each in classes if is_able(each))


def _other_method_names(classes: Mapping[str, type], interface: Interface) -> str | None:
    """Say which methods the class that is most like a policy lacks, and which it has."""

    def likeness(name: str) -> tuple[int, bool, int]:
        each = classes[name]
        return -len(missing_methods(each, interface)), len(_methods(each)) > 1, len(each.__mro__)

    nearest = max(classes, key=likeness, default=None)
    if nearest is None or not (missing := missing_methods(classes[nearest], interface)):
        return None
    lacks = f"{nearest} has no method {' or '.join(missing)}"
    methods = _methods(classes[nearest])
    if not set(methods) - {interface.select, interface.update}:
        return f"{lacks}. A class needs {interface.select}() and {interface.update}(arm, loss)"
    return (
        f"{lacks}; it has {first_few(methods)}. Name the two methods {interface.select} and {interface.update}. "
        "If the course uses other names, its lecturer can give them under [interface] in the assignment"
    )


def _methods(plain_class: type) -> list[str]:
    found = [name for each in plain_class.__mro__ for name, value in vars(each).items() if inspect.isfunction(value)]
    return [name for name in dict.fromkeys(found) if not name.startswith("_")]


# Which file to run, told from the files' text alone


class Outline(msgspec.Struct, frozen=True):
    """What a Python file or a notebook imports and defines, as read from its text. Nothing is run."""

    imports: frozenset[str] = frozenset()  # the first part of each module's name
    strings: frozenset[str] = frozenset()  # those that may name a file
    defined: frozenset[str] = frozenset()  # its classes, functions and variables
    borrowed: frozenset[str] = frozenset()  # the names that it takes from other modules, perhaps "*"
    classes: frozenset[str] = frozenset()  # those with the method that selects
    bases: frozenset[str] = frozenset()
    names_a_policy: bool = False
    is_broken: bool = False
    may_hide_a_policy: bool = False  # it is broken, and its text has the look of one
    fingerprint: int = 0  # the same for two copies of the code

    @property
    def may_hold_a_policy(self) -> bool:
        return bool(self.classes) or self.names_a_policy or self.may_hide_a_policy


def outline_of(path: Path, interface: Interface) -> Outline:
    """Return a file's outline. A file or a cell that cannot be read as Python is broken; running it says why."""
    try:
        cells = read_cells(path)
    except BanditError:
        return Outline(is_broken=True, may_hide_a_policy=True, fingerprint=hash(path))
    tree = ast.Module([], [])
    broken = []
    for cell in cells:
        try:
            tree.body += parse(cell.code).body
        except UNPARSABLE:
            broken.append(cell.code)
    signs = rf"^class \w+ ?[(:]|\bdef ({CHOSEN}|{re.escape(interface.select)})\b"
    nodes = list(ast.walk(tree))
    statements = list(_at_top_level(tree))
    classes = [each for each in statements if isinstance(each, ast.ClassDef)]
    imports = [each for each in statements if isinstance(each, ast.ImportFrom)]
    borrowed = frozenset(alias.asname or alias.name for each in imports for alias in each.names)
    strings = (node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
    return Outline(
        imports=frozenset(name for node in nodes for name in _modules_imported(node)),
        strings=frozenset(text for text in strings if len(text) <= _LONGEST_FILE_NAME),
        defined=frozenset(name for each in statements for name in _names_defined(each)),
        borrowed=borrowed,
        classes=frozenset(each.name for each in classes if _has_method(each, interface.select)),
        bases=frozenset(name for each in classes for base in each.bases if (name := _last_name(base))),
        names_a_policy=CHOSEN in borrowed or any(map(_names_a_policy, statements)),
        is_broken=bool(broken),
        may_hide_a_policy=any(re.search(signs, code, re.MULTILINE) for code in broken),
        fingerprint=hash(cells),
    )


def _at_top_level(tree: ast.Module) -> Iterator[ast.AST]:
    """Yield the statements outside classes, functions and loops, also those under an `if` or a `try`."""
    waiting: list[ast.AST] = list(tree.body)
    while waiting:
        node = waiting.pop()
        yield node
        if not isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef | ast.For | ast.While):
            waiting += [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.stmt | ast.ExceptHandler)]


def _modules_imported(node: ast.AST) -> list[str]:
    if isinstance(node, ast.ImportFrom) and node.module:
        return [node.module.partition(".")[0]]
    if isinstance(node, ast.Import | ast.ImportFrom):
        return [alias.name.partition(".")[0] for alias in node.names]
    return []


def _names_defined(node: ast.AST) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    if isinstance(node, ast.Assign):
        return [target.id for target in node.targets if isinstance(target, ast.Name)]
    if isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name):
        return [node.target.id]
    return []


def _has_method(definition: ast.ClassDef, name: str) -> bool:
    return any(name in _names_defined(statement) for statement in definition.body)


def _names_a_policy(node: ast.AST) -> bool:
    """Tell `def policy` and `policy = Mine` from `policy = Mine(5)`, which only makes an object for an experiment."""
    value = getattr(node, "value", None)
    makes_an_object = isinstance(value, ast.Call) and _last_name(value.func)[:1].isupper()
    return CHOSEN in _names_defined(node) and not makes_an_object


def _last_name(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def policy_files(outlines: Mapping[str, Outline], name: str | None) -> list[str]:
    """Return every file of a project that may hold the policy, with policy.py first, or else the likeliest one."""
    imported = frozenset().union(*(outline.imports for outline in outlines.values()))
    files = [file for file in outlines if name in outlines[file].defined] if name else _offering_a_policy(outlines)
    files += [file for file, outline in outlines.items() if outline.may_hide_a_policy]
    files = [file for file in files if not PurePosixPath(file).name.startswith(("test_", "tests."))] or files

    def promise(file: str) -> tuple[bool, bool, bool, int]:
        outline = outlines[file]
        is_the_top = PurePosixPath(file).stem not in imported
        return name in outline.borrowed, bool(outline.bases), is_the_top, len(outline.defined)

    without_copies: dict[int, str] = {}
    for file in sorted(files, key=lambda file: (not is_named_policy(file), file.count("/"), file)):
        without_copies.setdefault(outlines[file].fingerprint, file)
    return list(without_copies.values()) or [max(outlines, key=promise)]


def is_named_policy(file: str) -> bool:
    return PurePosixPath(file).stem == CHOSEN


def _offering_a_policy(outlines: Mapping[str, Outline]) -> list[str]:
    naming = [file for file, outline in outlines.items() if outline.names_a_policy]
    if len(naming) == 1:
        return naming
    classes = frozenset().union(*(outline.classes for outline in outlines.values()))
    with_a_class = [file for file, outline in outlines.items() if outline.classes or outline.bases & classes]
    return naming + ([file for file in with_a_class if not _is_only_a_base(file, outlines)] or with_a_class)


def _is_only_a_base(file: str, outlines: Mapping[str, Outline]) -> bool:
    """Tell whether another file imports this one and derives a class from it."""
    modules = set(PurePosixPath(file).with_suffix("").parts)
    defined = outlines[file].defined
    return any(each.imports & modules and each.bases & defined for other, each in outlines.items() if other != file)
