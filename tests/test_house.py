"""The rules of the code's layout that import-linter cannot state."""

import ast
import importlib
import pkgutil
import subprocess
import sys

import pytest
from textual.message_pump import MessagePump

import bandit_tui.ui
from bandit_tui.core.policies.catalog import CATALOG
from tests.games import ROOT


def test_only_a_policys_own_file_spells_its_name():
    names = set(CATALOG) - {"uniform"}  # also a family of machines
    for path in (ROOT / "bandit_tui").rglob("*.py"):
        tree = ast.parse(path.read_text(encoding="utf-8"))
        texts = {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)}
        assert path.parent.name == "builtin" or not texts & names, path


@pytest.mark.parametrize(
    "name", [found.name for found in pkgutil.walk_packages(bandit_tui.ui.__path__, "bandit_tui.ui.")]
)
def test_no_private_name_of_textuals_is_overridden(name):
    module = importlib.import_module(name)
    source = ast.parse((ROOT / module.__file__).read_text(encoding="utf-8"))
    for definition in (node for node in source.body if isinstance(node, ast.ClassDef)):
        ours = getattr(module, definition.name)
        if issubclass(ours, MessagePump):
            theirs = [base for base in ours.__mro__ if base.__module__.startswith("textual.")]
            methods = [
                node.name for node in definition.body if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
            ]
            private = [method for method in methods if method.startswith("_") and not method.endswith("__")]
            assert [method for method in private if any(hasattr(base, method) for base in theirs)] == []


def test_starting_a_game_imports_no_other_screen():
    code = "import sys, bandit_tui.cli.play, bandit_tui.ui.screens.game; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    screens = {name.rpartition(".")[2] for name in loaded if name.startswith("bandit_tui.ui.screens.")}
    assert screens == {"page", "running", "game"}
