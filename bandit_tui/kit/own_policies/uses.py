"""Reads off what a statement does with the file's global names, without running it."""

import ast
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

import msgspec

Dotted: TypeAlias = tuple[str, ...]  # as ("np", "random", "seed"). It begins with "" unless it begins with a global.
Function: TypeAlias = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda

# Calls that neither change nor keep what they are given, whether as functions or as methods.
_ONLY_LOOK = frozenset(
    {"print", "display", "len", "range", "int", "float", "str", "repr", "bool", "round", "abs", "isinstance", "format"}
    | {"sum", "mean", "std", "argmax", "argmin", "sqrt", "log", "exp", "index", "count", "keys", "join"}
    | {"plot", "bar", "hist", "scatter", "imshow", "axhline", "axvline", "title", "label"}
)
_TAKE_ITEMS = ("max", "min", "sorted", "list", "tuple", "enumerate", "zip")


class Uses(msgspec.Struct):
    """What some code does with global names."""

    read: set[str] = set()  # with the value that they had before the code began
    bound: set[str] = set()
    handed_on: set[str] = set()  # as in `f(x)` or `y = x`, after which anything may happen to the value
    items_handed_on: set[str] = set()  # as in `f(x[0])` or `for y in x`
    touched: set[str] = set()  # as in `x.append(1)`, `x[0] = 1` or `f(x.table)`
    stored_in: set[Dotted] = set()  # as in `x.c = 1` or `x[0] = 1`
    calls: set[Dotted] = set()
    commands: set[Dotted] = set()  # the calls whose result is not used
    sets_attributes: bool = False  # of a local or loop variable other than `self`

    def add(self, other: "Uses") -> None:
        for field in self.__struct_fields__:
            setattr(self, field, getattr(self, field) | getattr(other, field))


class StatementUses(msgspec.Struct, frozen=True):
    now: Uses  # when the statement runs
    later: Uses  # when the functions and methods that it defines are called
    surely_bound: set[str]


def read_statement(statement: ast.stmt) -> StatementUses:
    reader = _Reader()
    reader.visit(statement)
    return StatementUses(reader.uses, reader.later, reader.assigned)


def bound_by(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def in_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Yield the nodes and all within them, but for what has a scope of its own."""
    for node in nodes:
        yield node
        if isinstance(node, ast.comprehension):
            yield from in_scope([node.iter, *node.ifs])
        elif not isinstance(node, Function | ast.ClassDef):
            yield from in_scope(ast.iter_child_nodes(node))


def names_bound_in(nodes: Iterable[ast.AST]) -> set[str]:
    """Return the names that assignments and definitions bind in this scope."""
    names = set()
    for node in in_scope(nodes):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.ExceptHandler) and node.name:
            names.add(node.name)
    return names


class _Reader(ast.NodeVisitor):
    """Visits a statement in the order in which it runs."""

    def __init__(self) -> None:
        self.uses = Uses()
        self.later = Uses()
        self.assigned: set[str] = set()  # surely, by this point of the statement
        self.local: set[str] = set()
        self.in_function = False
        self.in_class = False
        self.only_looks = False  # whether the expression's value goes no further

    @contextmanager
    def _with(self, **state: object) -> Iterator[None]:
        before = {name: getattr(self, name) for name in state}
        vars(self).update(state)
        yield
        vars(self).update(before)

    def _visit_all(self, nodes: Iterable[ast.AST | None], only_looks: bool = False) -> None:
        with self._with(only_looks=only_looks):
            for node in filter(None, nodes):
                self.visit(node)

    def _branch(self, *nodes: ast.AST | None) -> set[str]:
        """Visit code that may not run, and return what is surely assigned if it does."""
        with self._with(assigned=set(self.assigned)):
            self._visit_all(nodes)
            return self.assigned

    def _is_from_before(self, name: str) -> bool:
        return name not in self.local and name not in self.assigned

    def _bind(self, name: str, surely: bool = True) -> None:
        if name not in self.local and not self.in_class:
            self.uses.bound.add(name)
        if surely and not self.in_function:
            self.assigned.add(name)

    def _follow(self, node: ast.expr) -> Dotted:
        """Visit an expression such as `a.b[c].d`, and return its names."""
        if isinstance(node, ast.Attribute):
            return (*self._follow(node.value), node.attr)
        if isinstance(node, ast.Subscript):
            self._visit_all([node.slice], only_looks=True)
            return (*self._follow(node.value), "[]")
        if not isinstance(node, ast.Name):
            self._visit_all([node])
        elif self._is_from_before(node.id):
            self.uses.read.add(node.id)
            return (node.id,)
        return ("",)

    def visit_Name(self, node: ast.Name) -> None:
        if not isinstance(node.ctx, ast.Store) and self._follow(node) != ("",) and not self.only_looks:
            self.uses.handed_on.add(node.id)
        if not isinstance(node.ctx, ast.Load):
            self._bind(node.id)

    def visit_Attribute(self, node: ast.Attribute | ast.Subscript) -> None:
        path = self._follow(node)
        if not isinstance(node.ctx, ast.Load):
            self.uses.touched.add(path[0])
            self.uses.stored_in.add(path)
            is_own = isinstance(node.value, ast.Name) and node.value.id == "self"
            self.uses.sets_attributes |= isinstance(node, ast.Attribute) and not is_own
        elif not self.only_looks and path[-1] != "__name__":
            (self.uses.items_handed_on if path[1:] == ("[]",) else self.uses.touched).add(path[0])

    visit_Subscript = visit_Attribute

    def _call(self, function: ast.expr) -> Dotted:
        path = self._follow(function)
        self.uses.calls.add(path)
        self.uses.sets_attributes |= path in (("setattr",), ("delattr",))
        if len(path) > 1:
            self.uses.touched.add(path[0])
        return path

    def visit_Call(self, node: ast.Call) -> Dotted:
        path = self._call(node.func)
        if len(path) == 1 and path[0] in _TAKE_ITEMS:
            for argument in node.args:
                self._iterate(argument)
        else:
            self._visit_all(node.args, only_looks=path[-1] in _ONLY_LOOK)
        for keyword in node.keywords:
            self._visit_all([keyword], only_looks=path[-1] in _ONLY_LOOK and keyword.arg != "out")
        return path

    def visit_Expr(self, node: ast.Expr) -> None:
        if isinstance(node.value, ast.Call):
            self.uses.commands.add(self.visit_Call(node.value))
        else:
            self._visit_all([node.value], only_looks=True)

    def visit_Compare(self, node: ast.expr) -> None:
        self._visit_all(ast.iter_child_nodes(node), only_looks=True)

    visit_JoinedStr = visit_UnaryOp = visit_Compare

    def visit_BinOp(self, node: ast.BinOp) -> None:
        may_join_lists = isinstance(node.op, ast.Add | ast.Mult | ast.BitOr)
        self._visit_all([node.left, node.right], self.only_looks or not may_join_lists)

    def visit_Assign(self, node: ast.Assign) -> None:
        self._visit_all([node.value, *node.targets])

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        self._visit_all([node.annotation], only_looks=True)
        if node.value:
            self._visit_all([node.value, node.target])

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self.uses.touched.add(self._follow(node.target)[0])
        self._visit_all([node.value, node.target])

    def visit_NamedExpr(self, node: ast.NamedExpr) -> None:
        self._visit_all([node.value])
        self._bind(node.target.id, surely=False)

    def visit_alias(self, node: ast.alias) -> None:
        self._bind(bound_by(node), surely=bool(node.asname))  # `import a.b` adds to `import a.c`
        self.assigned.discard(bound_by(node))  # so that calls through it keep their name

    def visit_If(self, node: ast.If) -> None:
        self._visit_all([node.test], only_looks=True)
        self.assigned = self._branch(*node.body) & self._branch(*node.orelse)

    def _iterate(self, over: ast.expr) -> None:
        if isinstance(over, ast.Name):
            self.uses.items_handed_on.add(self._follow(over)[0])
        else:
            self._visit_all([over])

    def visit_For(self, node: ast.For) -> None:
        self._iterate(node.iter)
        self._branch(node.target, *node.body)
        self._branch(*node.orelse)

    def visit_While(self, node: ast.While) -> None:
        self._branch(node.test, *node.body)
        self._branch(*node.orelse)

    def visit_Try(self, node: ast.Try | ast.TryStar) -> None:
        self._branch(*node.body, *node.orelse)
        for handler in node.handlers:
            self._branch(handler)
        self._visit_all(node.finalbody)

    visit_TryStar = visit_Try

    def visit_With(self, node: ast.With) -> None:
        self._visit_all(node.items)
        self._branch(*node.body)  # `suppress` may end it early

    def visit_match_case(self, node: ast.match_case) -> None:
        for pattern in ast.walk(node.pattern):
            if name := getattr(pattern, "name", None) or getattr(pattern, "rest", None):
                self._bind(name, surely=False)
        self._branch(node.pattern, node.guard, *node.body)

    def visit_ListComp(self, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp) -> None:
        with self._with(local=set(self.local), assigned=set() if self.in_class else self.assigned):
            for loop in node.generators:
                self._iterate(loop.iter)
                self.local |= names_bound_in([loop.target])
                self._visit_all(loop.ifs, only_looks=True)
            self._visit_all([node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt])

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def visit_Lambda(self, node: Function) -> None:
        self._visit_all([node.args])
        body = [node.body] if isinstance(node, ast.Lambda) else node.body
        parameters = {each.arg for each in ast.iter_child_nodes(node.args) if isinstance(each, ast.arg)}
        declared = {name for each in in_scope(body) if isinstance(each, ast.Global) for name in each.names}
        local = (self.local | parameters | names_bound_in(body)) - declared
        with self._with(uses=self.later, local=local, assigned=set(), in_function=True, in_class=False):
            self._visit_all(body)

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        for decorator in node.decorator_list:
            self._call(decorator)
        self._visit_all([node.returns], only_looks=True)
        self.visit_Lambda(node)
        self._bind(node.name)

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        for decorator in node.decorator_list:
            self._call(decorator)
        self._visit_all([*node.bases, *node.keywords])
        with self._with(in_class=not any(isinstance(each, ast.Global) for each in in_scope(node.body))):
            self._branch(*node.body)
        self._bind(node.name)
