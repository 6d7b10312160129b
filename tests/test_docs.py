"""Every example in the README and the docs runs, in the order of its page."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from bandit_tui.cli.main import commands
from benchmarks.terminal import BANDIT_TUI, Terminal
from tests.games import ROOT, store, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TEXTS = {page.name: page.read_text(encoding="utf-8") for page in PAGES}
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
SET_UP = ("python3", "uvx", "pipx")  # these install the project, which is CI's job


def play_on_screen(arguments):
    with Terminal((*BANDIT_TUI, *arguments), (80, 24)) as terminal:
        terminal.wait_for("Menu")
        terminal.send("uq")  # one pull, so that later examples have a game to open
        assert terminal.exit_code() == 0


def run_line(line, cli):
    program, *arguments = shlex.split(line.partition(" > ")[0], comments=True)
    if program == "mkdir":
        Path(*arguments).mkdir()
    elif program not in SET_UP:
        assert program == "bandit-tui"
        ran = cli("", *arguments)
        if "there is no terminal" in ran.err:
            play_on_screen(arguments)
        else:
            assert ran.code == 0, f"{line}: {ran.err}"


@pytest.mark.parametrize("name", [name for name, text in TEXTS.items() if BLOCK.search(text)])
def test_the_examples_run(name, cli, monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    python = ""
    for language, code in BLOCK.findall(TEXTS[name]):
        if language == "sh":
            for line in code.splitlines():
                run_line(line, cli)
        elif language == "pycon":
            python += code + "\n"
        else:  # a file, named in its first line
            write(re.match(r"# (\S+)\n", code)[1], code)
    assert not doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(python, {}, name, name, 0)).failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)\)", TEXTS[page.name]):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", TEXTS[target.name], re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_reference_names_every_option():
    options = {
        option
        for name in commands.list_commands(None)
        for parameter in commands.get_command(None, name).params
        for option in (*parameter.opts, *parameter.secondary_opts)
        if option.startswith("--")
    }
    assert options == set(re.findall(r"`(--[\w-]+)`", TEXTS["reference.md"]))


def keys_in(value):
    if isinstance(value, dict):
        return set(value).union(*(keys_in(inner) for key, inner in value.items() if key not in ("settings", "record")))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


@pytest.mark.parametrize("command", ["replay", "review", "sessions", "standings .", "simulate --runs 2", "tails"])
def test_the_reference_names_every_json_key(command, cli, home):
    home.mkdir()
    for folder in (home, Path()):
        store(folder / "game.jsonl")
    row = re.search(rf"`{command.split()[0]}` \|(.*)", TEXTS["reference.md"].split("## JSON")[1])[1]
    assert keys_in(cli(command, "--json").json) <= set(re.findall(r"`(\w+)`", row))
