"""Every screen, as text and colours. After a change, look at the difference, then run pytest --snapshot-update."""

import itertools
import string
from datetime import UTC, datetime

import pytest
from rich.cells import cell_len
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from bandit_tui.core import clock
from bandit_tui.features.puzzles.model import puzzle as puzzle_run
from bandit_tui.game.result import screen as result_screen
from bandit_tui.game.sets.dealing import rated_set
from bandit_tui.game.sets.rules_of_thumb import RULES_OF_THUMB
from tests.driver import playing
from tests.games import edit, store, store_set, write

PULLS = "123414554454122333335333"  # on seed 4866, with a few slips
TABLE = {"stakes": (5, 8, 100, 387), "records": ((8, 8), (0, 1), (1, 3)), "show": "blind", "no_hints": True}
SIZES = [(80, 24), (120, 40)]

# name: (the game, the machines pulled, the keys pressed after that)
SCENES = {
    "start": ({}, "", ""),
    "game": ({}, PULLS, ""),
    "blind": ({"show": "blind"}, PULLS, ""),
    "revealed": ({"show": "all"}, PULLS, ""),
    "rewards": ({"rewards": True}, PULLS, ""),
    "gaussian": ({"family": "gaussian", "rival": "thompson"}, PULLS, ""),
    "fifty-machines": ({"arms": 50}, "1217067481233", ""),
    "ten-machines": ({"arms": 10}, PULLS, ""),
    "light": ({}, PULLS, ""),
    "first-game": ({"first_ever": True}, PULLS[:7], ""),
    "coach": ({"coached": True}, PULLS[:5], ""),
    "no-hints": ({"no_hints": True}, PULLS, ""),
    "settled": ({}, PULLS + "33333", ""),
    "question": ({}, PULLS, "v"),
    "end": ({}, PULLS, "f"),
    "end-rewards": ({"rewards": True}, PULLS, "f"),
    "end-fifty-machines": ({"arms": 50}, "1217067481233", "f"),
    "end-misled": ({"seed": 853433}, "12345", "f"),
    "end-gaussian": ({"family": "gaussian", "show": "blind"}, PULLS, "f"),
    "end-one-machine": ({"seed": 109}, "", "f"),
    "end-scenario": ({"scenario": "greedy-trap"}, "1212", "f"),
    "end-retry": ({}, PULLS, "f e home b 3 4 f"),
    "long-run": ({"seed": 674016}, "123451", "f enter"),
    "long-run-many": ({}, PULLS, "f enter enter"),
    "go-to": ({}, PULLS, "f e g"),
    "retry": ({}, PULLS, "f e g 2 1 enter b 1"),
    "review": ({}, PULLS, "f e"),
    "review-move": ({}, PULLS, "f e g 2 1 enter"),
    "new-game": ({}, "", "n"),
    "scenarios": ({}, "", "n end up enter"),
    "form": ({}, "", "n end enter"),
    "sessions": ({}, "", "s"),
    "home": ({}, PULLS, "escape"),
    "home-rated": ({}, "", "escape"),
    "rating": ({}, "", "escape m"),
    "rating-none": ({}, "", "escape m"),
    "daily": ({}, "", "escape down down down enter"),
    "daily-end": ({}, "", "escape down down down enter"),
    "stakes": (TABLE, "", "2"),
    "stakes-last-move": (TABLE, "", "2 3 3"),
    "stakes-end": (TABLE, "", "2 3 3 enter"),
    "stakes-review": (TABLE, "", "1 3 3 enter e"),
    "stakes-open": ({"stakes": (5, 20, 75), "opening": (3, 3, 3, 3, 3)}, "", "2"),
    "puzzle": ({}, "", "escape end up up enter"),
    "puzzle-answer": ({}, "", "escape end up up enter 1"),
    "help": ({}, "", "?"),
    "menu": ({}, "", "ctrl+p"),
}


class TextFile(SingleFileSnapshotExtension):
    _write_mode = WriteMode.TEXT
    file_extension = "txt"


def picture(ui):
    """The text; then the same cells, with a letter for each style; then what the letters stand for."""
    letters = {}
    styled_rows = []
    for row in ui.segments:
        cells = ""
        for piece in row:
            for character in piece.text:
                cells += style_letter(character, piece.style, letters) * cell_len(character)
        styled_rows.append(cells)
    legend = [f"{letter} {style}" for style, letter in letters.items()]
    return "\n".join(row.rstrip() for row in [*ui.rows, "", *styled_rows, "", *legend]) + "\n"


def style_letter(character, style, letters):
    if character == " ":
        return " "
    description = str(style.clear_meta_and_links())
    return letters.setdefault(description, string.ascii_letters[len(letters)])


def store_past_games(home):
    games = {"won": ([2] * 100, {}), "lost": ([4] * 100, {"rival": "thompson"}), "left": ([0, 1], {"show": "blind"})}
    for day, (name, (pulls, options)) in enumerate(games.items(), 1):
        started = datetime(2026, 3, day, 14, 30).astimezone()
        edit(store(home / f"{name}.jsonl", pulls, **options), 0, started=started.isoformat())
    write(home / "broken.jsonl", "{")


def store_rated_games(home):
    home.mkdir()
    for day, rule in enumerate(RULES_OF_THUMB[1:], 3):
        started = datetime(2026, 3, day, 12, tzinfo=UTC)
        store_set(home / f"{day}.jsonl", rated_set(day), rule, started=started, daily=started.date())


CASES = [*itertools.product(SCENES, SIZES), ("game", (60, 20)), ("game", (200, 60))]


@pytest.mark.parametrize(("scene", "size"), CASES, ids=lambda part: part if part in SCENES else "{}x{}".format(*part))
async def test_screen(scene, size, snapshot, home, monkeypatch):
    game, pulls, keys = SCENES[scene]
    if scene == "light":
        monkeypatch.setenv("TEXTUAL_THEME", "bandit-day")
    if scene == "sessions":
        store_past_games(home)
    if scene in ("home-rated", "rating"):
        store_rated_games(home)
    monkeypatch.setattr(clock, "now", lambda: datetime(2026, 3, 10, 14, 30, tzinfo=UTC))
    monkeypatch.setattr(clock, "LOCAL_ZONE", UTC)
    monkeypatch.setattr(result_screen, "PAUSE_AFTER_PULLING", 0)
    monkeypatch.setattr(puzzle_run, "random_seed", lambda: 1)
    async with playing(size=size, **game) as ui:
        await ui.hold(pulls)
        await ui.finish_work()
        for key in keys.split():
            await ui.press(key)
            await ui.finish_work()
        if scene == "daily-end":
            await ui.play_out_the_set()
        for field in ui.app.screen.query("Input"):
            field.cursor_blink = False
        await ui.settle()
        assert picture(ui) == snapshot(extension_class=TextFile)
