"""What a Python file or a notebook imports and defines, as read from its text. Nothing is run."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

import msgspec

from bandit_tui.core.errors import BanditError
from bandit_tui.core.limits import MB
from bandit_tui.core.user_code.user_policy import Interface
from bandit_tui.kit.own_policies.leaving_out import FUNCTION
from bandit_tui.kit.own_policies.source import MOST_CODE_MB, UNPARSABLE, parse, python_source

_LONGEST_FILE_NAME = 255


class Outline(msgspec.Struct, frozen=True):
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
    def has_a_policy(self) -> bool:
        return bool(self.classes) or self.names_a_policy


def outline_of(path: Path, interface: Interface) -> Outline:
    """Return a file's outline. A file that cannot be read as Python is broken, and running it will say why."""
    try:
        source = python_source(path)
    except BanditError:
        return Outline(is_broken=True, may_hide_a_policy=path.suffix.lower() != ".ipynb")
    tree = _parsed(source)
    if tree is None:
        text = source[: MOST_CODE_MB * MB].replace(b"\0", b"").decode(errors="replace")  # it may be UTF-16
        signs = rf"^\W?\W?class \w+ ?[(:]|\bdef ({FUNCTION}|{re.escape(interface.select)})\b"
        return Outline(is_broken=True, may_hide_a_policy=bool(re.search(signs, text, re.MULTILINE)))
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
        names_a_policy=FUNCTION in borrowed or any(map(_names_a_policy, statements)),
        fingerprint=hash(source),
    )


def _parsed(source: bytes) -> ast.Module | None:
    if len(source) > MOST_CODE_MB * MB:
        return None
    try:
        return parse(source)
    except UNPARSABLE:
        return None


def _at_top_level(tree: ast.Module) -> Iterator[ast.AST]:
    """Yield the statements outside classes and functions, also those under an `if` or a `try`."""
    waiting: list[ast.AST] = list(tree.body)
    while waiting:
        node = waiting.pop()
        yield node
        if not isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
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
    return FUNCTION in _names_defined(node) and not makes_an_object


def _last_name(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""
