"""Every example in the README and the docs runs, in the order of its page."""

import doctest
import os
import re
import shlex
import shutil
import uuid
from pathlib import Path

import pytest

from bandit_tui.app.main import commands
from benchmarks.hosting import Host
from benchmarks.terminal import BANDIT_TUI, HAS_PSEUDO_TERMINALS, Terminal
from tests.features.marking.hand_ins import TRUST
from tests.games import ROOT, store, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TEXTS = {page.name: page.read_text(encoding="utf-8") for page in PAGES}
EXAMPLE = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
LOCAL_LINK = re.compile(r"]\((?!http)([^)#]*)#?([^)]*)\)")
HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)
SET_UP = ("python3", "uvx", "pipx")  # these install the project, which is CI's job


def play_on_screen(arguments):
    with Terminal((*BANDIT_TUI, *arguments), (80, 24)) as terminal:
        terminal.wait_for("Menu")
        # One pull, so that later examples have a game to open. The exam takes letters as its answer, so Ctrl+Q ends it.
        terminal.send("\x11" if "exam" in arguments else "uq")
        assert terminal.exit_code() == 0


def run_line(line, cli):
    command, _, _ = line.partition(" > ")
    command = command.replace("--runs 2000", "--runs 3")  # the textbooks' size would take minutes
    program, *arguments = shlex.split(command, comments=True) or ["#"]
    if program in (*SET_UP, "#"):
        return
    if program == "mkdir":
        Path(*arguments).mkdir()
        return
    assert program == "bandit-tui"
    if arguments[:1] == ["host"]:  # it serves until it is stopped, and a test stays on loopback
        with Host(Path(str(uuid.uuid4())), *arguments[1:], "--bind", "127.0.0.1") as host:
            assert host.url.startswith("http://127.0.0.1")
        return
    if arguments[:1] in (["mark"], ["tournament"]):
        arguments += TRUST.split()
    ran = cli("", *arguments)
    if "there is no terminal" not in ran.err:
        assert ran.code == 0, f"{line}: {ran.err}"
    elif HAS_PSEUDO_TERMINALS:
        play_on_screen(arguments)
    else:  # the options were accepted; leave the game that later examples open
        store(Path(os.environ["BANDIT_TUI_HOME"], f"{uuid.uuid4()}.jsonl"), pulls=[0])


@pytest.mark.parametrize("name", [name for name, text in TEXTS.items() if EXAMPLE.search(text)])
@pytest.mark.slow
def test_the_examples_run(name, cli, monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    shutil.copytree(ROOT / "examples", "examples")
    python = ""
    for language, code in EXAMPLE.findall(TEXTS[name]):
        if language == "sh":
            for line in code.splitlines():
                run_line(line, cli)
        elif language == "pycon":
            python += code + "\n"
        elif language == "powershell":  # the set-up for Windows
            assert code.startswith("py -m venv")
        elif language == "csv":  # which can have no comment
            write("roster.csv", code)
        else:  # a file, named in its first line
            file_name = re.match(r"# (\S+)\n", code)[1]
            write(file_name, code)
    examples = doctest.DocTestParser().get_doctest(python, {}, name, name, 0)
    assert not doctest.DocTestRunner().run(examples).failed


def test_ci_runs_the_readmes_test_command():
    command = re.search(r"^(python3 .*pytest) +# test$", TEXTS["README.md"], re.MULTILINE)[1]
    assert command in (ROOT / ".ci" / "run").read_text(encoding="utf-8")


def anchor_of(heading):
    return re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in LOCAL_LINK.findall(TEXTS[page.name]):
        target = page.parent / (file or page.name)
        assert target.exists()
        if anchor:
            headings = HEADING.findall(TEXTS[target.name])
            assert anchor in [anchor_of(heading) for heading in headings]


def test_the_reference_names_every_option():
    spellings = []
    for name in commands.list_commands(None):
        for parameter in commands.get_command(None, name).params:
            spellings += parameter.opts + parameter.secondary_opts
    options = {spelling for spelling in spellings if spelling.startswith("--")}
    assert options == set(re.findall(r"`(--[\w-]+)`", TEXTS["reference.md"]))


def keys_in(value):
    """At any depth, but not inside `settings` and `record`."""
    keys = set()
    if isinstance(value, list):
        for item in value:
            keys |= keys_in(item)
    elif isinstance(value, dict):
        for key, inner in value.items():
            keys.add(key)
            if key not in ("settings", "record"):
                keys |= keys_in(inner)
    return keys


@pytest.mark.parametrize(
    "command",
    [
        "replay",
        "review",
        "sessions",
        "standings .",
        "simulate --runs 2",
        "tails",
        "puzzles",
        f"tournament . {TRUST}",
        f"mark a.toml p.py {TRUST}",
    ],
)
def test_the_reference_names_every_json_key(command, cli, home):
    home.mkdir()
    for folder in (home, Path()):
        store(folder / "game.jsonl", rounds=24)
    write("p.py", "def policy(seen): return seen.counts")
    write("a.toml", '[[tasks]]\nname = "A"\npoints = 1\nregret_below = 1\nruns = 2')
    name = command.split()[0]
    json_section = TEXTS["reference.md"].split("## JSON")[1]
    row = re.search(rf"`{name}` \|(.*)", json_section)[1]
    documented = set(re.findall(r"`(\w+)`", row))
    assert keys_in(cli(command, "--json").json) <= documented
