"""Chooses the top-level statements that a policy does not need, such as an experiment at the foot of its file.

A wrong score is far worse than a slow one, so a statement stays wherever there is doubt.
"""

import ast
import sys
from collections.abc import Iterable, Sequence, Set

import msgspec

from bandit_tui.kit.own_policies.dependencies import Dependencies, Traits
from bandit_tui.kit.own_policies.libraries import DISPLAYS, Imports
from bandit_tui.kit.own_policies.source import UNPARSABLE, parse
from bandit_tui.kit.own_policies.uses import bound_by, in_scope, names_bound_in

FUNCTION = "policy"  # the name by which a file chooses its policy

_CHOSEN = "<policy>"
_MOST_STATEMENTS = 1_000  # the time that it takes to choose grows faster than their number
_REACH_ANY_GLOBAL = ("globals", "exec", "eval", "__import__", "__builtins__", "__globals__", "f_globals")
_TAKE_TIME = (ast.Call, ast.For, ast.While, ast.comprehension, ast.Import, ast.ImportFrom)


class Lines(msgspec.Struct, frozen=True):
    first: int
    last: int


class Cut(msgspec.Struct, frozen=True):
    """What is left out of a file."""

    places: frozenset[int] = frozenset()  # in the list that `top_level` gives
    left_out: tuple[Lines, ...] = ()
    experiments_kept: tuple[Lines, ...] = ()  # since the policy may depend on them


def top_level(tree: ast.Module) -> list[ast.stmt]:
    """Return a file's statements, with one for each module of `import a, b`."""
    statements: list[ast.stmt] = []
    for statement in tree.body:
        if isinstance(statement, ast.Import):
            statements += [ast.copy_location(ast.Import([alias]), statement) for alias in statement.names]
        else:
            statements.append(statement)
    # In a notebook, any cell may begin with an import from __future__.
    return sorted(statements, key=lambda each: not (isinstance(each, ast.ImportFrom) and each.module == "__future__"))


def choose_cut(code: bytes, select: str, name: str | None = None) -> Cut:
    """Choose what to leave out for the policy of this name, or else for any that the file may offer."""
    try:
        statements = [_as_imported(each) for each in top_level(parse(code))]
        if len(statements) > _MOST_STATEMENTS or not _can_be_followed(statements, select):
            return Cut()
        traits, kept = _needed(statements, select, name or FUNCTION)
    except UNPARSABLE:  # running it names the cause
        return Cut()
    for place, its in enumerate(traits):
        if _costs_nothing(statements[place]) and its.needs <= kept and not its.reads_undefined:
            kept.add(place)
    left_out = frozenset(range(len(statements))) - kept
    playing = {place for place in kept if traits[place].plays and not _costs_nothing(statements[place])}
    return Cut(left_out, _lines(statements, left_out), _lines(statements, playing))


def _as_imported(statement: ast.stmt) -> ast.stmt:
    """Empty the block under `if __name__ == "__main__"`, which never runs."""
    match statement:
        case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")]) as test, _, otherwise):
            return ast.copy_location(ast.If(test, [], otherwise), statement)
    return statement


def _can_be_followed(statements: Sequence[ast.stmt], select: str) -> bool:
    """Tell whether the file defines something, and does so in ways that can be read off its text."""
    outermost = set(in_scope(statements))
    for node in ast.walk(ast.Module(list(statements), [])):
        match node:
            case ast.Name(name) | ast.Attribute(attr=name) if name in _REACH_ANY_GLOBAL:
                return False
            case ast.Call(ast.Name("vars" | "locals"), []) | ast.Call(ast.Name("type"), [_, _, _]):
                return False
            case ast.Attribute(ast.Name("sys"), "modules"):
                return False
            case ast.ClassDef() if node not in outermost and select in names_bound_in(node.body):
                return False
    return any(isinstance(node, ast.ClassDef | ast.FunctionDef) for node in outermost) or (
        FUNCTION in names_bound_in(statements)
    )


def _needed(statements: Sequence[ast.stmt], select: str, name: str) -> tuple[list[Traits], set[int]]:
    imports = Imports(ast.Module(list(statements), []))
    classes = [node for node in in_scope(statements) if isinstance(node, ast.ClassDef)]
    players = _players(classes, select, imports)
    if not players and name not in names_bound_in(statements):
        players = {each.name for each in classes}  # their methods have other names

    dependencies = Dependencies(imports, select)
    for statement in statements:
        defined = {node.name for node in in_scope([statement]) if isinstance(node, ast.ClassDef | ast.FunctionDef)}
        dependencies.add(statement, defines_policy=bool(defined & {*players, name}))
        if _chooses(statement, name, players):
            dependencies.remember(name, under=_CHOSEN)

    traits = dependencies.traits
    may_get_select = {each.name for each in classes if each.decorator_list or each.keywords}
    needed = dependencies.behind({_CHOSEN, *players, *may_get_select, *_given_select(statements, select)})
    read_by_experiments = {name for its in traits if its.is_experiment for name in its.read}
    for place, statement in enumerate(statements):
        is_required = not traits[place].is_experiment and _is_required(statement, imports, read_by_experiments)
        if is_required or traits[place].reaches_outside:
            needed.add(place)
    for place in reversed(range(len(traits))):
        if place in needed:
            needed |= traits[place].needs
    return traits, needed


def _players(classes: Sequence[ast.ClassDef], select: str, imports: Imports) -> set[str]:
    """Name the classes that have the method `select`, or may inherit it."""
    players: set[str] = set()
    others = {each.name for each in classes} | {"object"}
    for each in classes:
        bases = {node.id for base in each.bases for node in ast.walk(base) if isinstance(node, ast.Name)}
        unseen = {base for base in bases - others if imports.is_unknown(base) or not imports.library(base)}
        if select in names_bound_in(each.body) or bases & players or unseen:
            players.add(each.name)
    return players


def _given_select(statements: Sequence[ast.stmt], select: str) -> Iterable[str]:
    """Name the classes that get their method in a later cell, as in `Mine.select = select`."""
    for node in in_scope(statements):
        match node:
            case ast.Attribute(ast.Name(name), method, ast.Store()) if method == select:
                yield name
            case ast.Call(ast.Name("setattr"), [ast.Name(name), *_]):
                yield name


def _chooses(statement: ast.stmt, name: str, players: set[str]) -> bool:
    """Tell whether the statement gives this name to a policy, and not to an experiment's object or loop variable."""
    nodes = list(in_scope([statement]))
    loop_variables = names_bound_in(node.target for node in nodes if isinstance(node, ast.For))
    for node in nodes:
        match node:
            case ast.Assign(value=ast.Call(ast.Name(maker))) if maker in players | loop_variables:
                pass
            case ast.Assign() | ast.AnnAssign() | ast.Delete() | ast.FunctionDef() | ast.ClassDef() | ast.NamedExpr():
                if name in names_bound_in([node]):
                    return True
            case ast.alias() if bound_by(node) == name:
                return True
    return False


def _is_required(statement: ast.stmt, imports: Imports, read_by_experiments: set[str]) -> bool:
    """Tell whether the statement is to run even if nothing uses it, as an import may be there for what it does."""
    for node in in_scope([statement]):
        if isinstance(node, ast.Raise):
            return True
        if isinstance(node, ast.alias):
            library = imports.library(bound_by(node))
            is_at_hand = library in sys.stdlib_module_names - DISPLAYS or library == "numpy"
            if node.name == "*" or (is_at_hand and isinstance(statement, ast.Import | ast.ImportFrom)):
                return True
            if imports.is_unknown(bound_by(node)) and not _is_used(statement, read_by_experiments):
                return True
    return False


def _is_used(statement: ast.stmt, read: set[str]) -> bool:
    return any(isinstance(node, ast.alias) and bound_by(node) in read for node in in_scope([statement]))


def _costs_nothing(statement: ast.stmt) -> bool:
    return not any(isinstance(node, _TAKE_TIME) for node in in_scope([statement]))


def _lines(statements: Sequence[ast.stmt], places: Set[int]) -> tuple[Lines, ...]:
    """Return the lines of the statements at these places, with one stretch for statements that follow each other."""
    stretches: list[Lines] = []
    for place in sorted(places):
        first = stretches.pop().first if place - 1 in places else statements[place].lineno
        stretches.append(Lines(first, statements[place].end_lineno or first))
    return tuple(dict.fromkeys(stretches))
