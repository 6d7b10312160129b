"""The rules of the code's layout that import-linter cannot state."""

import ast
import importlib
import inspect
import pkgutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from textual.binding import Binding
from textual.message_pump import MessagePump

import bandit_tui
from bandit_tui.app.app import ROUTES
from bandit_tui.core.policies.catalog import CATALOG
from bandit_tui.kit.ui.page import Page
from bandit_tui.kit.ui.requests import Place
from tests.games import ROOT


def test_only_a_policys_own_file_spells_its_name():
    names = set(CATALOG) - {"uniform"}  # also a family of machines
    for path in (ROOT / "bandit_tui").rglob("*.py"):
        tree = ast.parse(path.read_text(encoding="utf-8"))
        texts = {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)}
        is_the_glossary = path.parent.name == "help"
        assert path.parent.name == "builtin" or is_the_glossary or not texts & names, path


def classes_of_the_package():
    for found in pkgutil.walk_packages(bandit_tui.__path__, "bandit_tui."):
        if found.name.endswith(".linux") and sys.platform != "linux":
            continue
        module = importlib.import_module(found.name)
        source = ast.parse(Path(module.__file__).read_text(encoding="utf-8"))
        for node in source.body:
            if isinstance(node, ast.ClassDef):
                yield getattr(module, node.name), node


def test_no_private_name_of_textuals_is_overridden():
    for ours, definition in classes_of_the_package():
        if issubclass(ours, MessagePump):
            theirs = [base for base in ours.__mro__ if base.__module__.startswith("textual.")]
            methods = [
                node.name for node in definition.body if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
            ]
            private = [method for method in methods if method.startswith("_") and not method.endswith("__")]
            assert [method for method in private if any(hasattr(base, method) for base in theirs)] == [], ours


def test_every_place_has_a_route_that_leads_somewhere():
    assert set(ROUTES) == set(Place)
    for route in ROUTES.values():
        assert set(route.needs) <= set(inspect.signature(pkgutil.resolve_name(f"bandit_tui.{route.opener}")).parameters)


def test_starting_a_game_imports_no_feature_and_no_other_screen():
    code = (
        "import sys, bandit_tui.game.play.command, bandit_tui.app.app, bandit_tui.game.play.screen; print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    ours = [name.removeprefix("bandit_tui.") for name in loaded if name.startswith("bandit_tui.")]
    assert {"psutil", "filelock", "zipfile", "tomllib"}.isdisjoint(loaded)
    assert "core.user_code.generators" not in ours  # which loads numpy.random
    assert [name for name in ours if name.startswith("features") or "screen" in name] == ["game.play.screen"]


def test_a_letter_means_the_same_on_every_screen():
    meanings = defaultdict(set)
    for ours, _ in classes_of_the_package():
        if issubclass(ours, Page):
            for binding in Binding.make_bindings(ours.BINDINGS):
                if binding.key.isalpha() and len(binding.key) == 1 and binding.description:
                    meanings[binding.key].add(binding.description)
    for arrow in "hjkl":  # they are the arrow keys' twins
        meanings.pop(arrow, None)
    assert {key: found for key, found in meanings.items() if len(found) > 1} == {}
