"""Tells from a statement's text what kind of value it makes, and so whether later code can change that value."""

import ast
from collections.abc import Iterable, Mapping
from enum import Enum, auto

from bandit_tui.kit.own_policies.uses import Function

_GENERATORS = ("default_rng", "RandomState", "Random")
_GIVE_NUMBERS = ("len", "int", "float", "str", "round", "abs", "range", "sqrt", "log", "exp", "max", "min", "ceil")


class ValueKind(Enum):
    CONSTANT = auto()  # a number, a text, or a tuple of them
    FLAT = auto()  # a list or a dictionary of constants
    GENERATOR = auto()
    MODULE = auto()  # or anything else that was imported
    DEFINITION = auto()
    OTHER = auto()


def kind_made_by(statement: ast.stmt, known: Mapping[str, ValueKind]) -> ValueKind:
    """Return the kind of what the statement binds, given the kinds of the names that it reads."""
    match statement:
        case ast.Import() | ast.ImportFrom():
            return ValueKind.MODULE
        case ast.FunctionDef() | ast.ClassDef() | ast.Assign(value=ast.Lambda()):
            return ValueKind.DEFINITION
        case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value):
            return _kind_of(value, known)
    return ValueKind.OTHER


def _kind_of(node: ast.expr, known: Mapping[str, ValueKind]) -> ValueKind:
    match node:
        case ast.Constant():
            return ValueKind.CONSTANT
        case ast.Name(name) if known.get(name) is ValueKind.CONSTANT:
            return ValueKind.CONSTANT
        case ast.Subscript(ast.Name(name), ast.Constant()) if known.get(name) is ValueKind.FLAT:
            return ValueKind.CONSTANT
        case ast.Call(ast.Name("len" | "int" | "float" | "str")):
            return ValueKind.CONSTANT
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if name in _GENERATORS:
            return ValueKind.GENERATOR
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name), parts) if name in _GIVE_NUMBERS:
            return _if_constant(parts, ValueKind.CONSTANT, known)
        case ast.BinOp() | ast.UnaryOp() | ast.Tuple():
            return _if_constant(ast.iter_child_nodes(node), ValueKind.CONSTANT, known)
        case ast.List() | ast.Dict():
            return _if_constant(ast.iter_child_nodes(node), ValueKind.FLAT, known)
    return ValueKind.OTHER


def _if_constant(parts: Iterable[ast.AST], kind: ValueKind, known: Mapping[str, ValueKind]) -> ValueKind:
    are_constant = all(_kind_of(part, known) is ValueKind.CONSTANT for part in parts if isinstance(part, ast.expr))
    return kind if are_constant else ValueKind.OTHER


def may_have_state(statement: ast.stmt) -> bool:
    """Tell whether the code that it defines may remember something, as a class, a closure or a default can."""
    if not isinstance(statement, ast.FunctionDef) or statement.decorator_list:
        return True
    defaults = filter(None, [*statement.args.defaults, *statement.args.kw_defaults])
    inner = [node for node in ast.walk(statement) if isinstance(node, Function | ast.ClassDef)]
    return len(inner) > 1 or not all(isinstance(default, ast.Constant) for default in defaults)
