"""Remakes every picture here from the real app: python -m screenshots.make"""

import asyncio
import io
import os
import re
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta
from pathlib import Path

from PIL import Image
from textual.pilot import Pilot

from bandit_tui.app.app import BanditApp
from bandit_tui.app.main import run
from bandit_tui.core import clock
from bandit_tui.core.options import Options, make_settings
from bandit_tui.core.rated import daily_seed
from bandit_tui.features.classroom.model.debrief import make_debrief
from bandit_tui.features.classroom.model.record import CLASS_ROUNDS
from bandit_tui.features.classroom.screens.debrief import DebriefApp
from bandit_tui.game.requests import PlayRequested
from bandit_tui.game.session.game_session import GameSession, Player
from bandit_tui.game.session.live_game import NewGame
from bandit_tui.game.sets.dealing import rated_set, requested_game
from bandit_tui.game.sets.rules_of_thumb import RULES_OF_THUMB
from bandit_tui.kit.ui.requests import Open, Place
from bandit_tui.storage.folder import home
from benchmarks.common import scratch_home
from benchmarks.hosting import CODE
from screenshots.camera import develop, photograph
from tests.browser import PHONE, browser_for, press
from tests.features.classroom.hosted import served
from tests.games import game_of, move_by, store, store_set

FOLDER = Path(__file__).parent
PLAYER = Player("you", saves=False)
SEED = 4866
SEED_OF_A_WRONG_PICK = 674016
TALL_PHONE = PHONE | {"viewport": {"width": 390, "height": 844}}
PULLS = "123414554454122333335333"
LONGER = "123451234533444344444444444443344434443"


@asynccontextmanager
async def game(size: tuple[int, int], seed: int = SEED) -> AsyncIterator[Pilot[None]]:
    session = GameSession.new(NewGame(make_settings(Options(seed=seed))), PLAYER)
    async with BanditApp(PLAYER, PlayRequested(session)).run_test(size=size) as pilot:
        await pilot.pause()
        yield pilot


async def settle(pilot: Pilot[None], keys: str) -> None:
    await pilot.press(*keys)
    await pilot.pause(0.8)  # until the reels rest
    while any(not worker.is_finished and not worker.is_cancelled for worker in pilot.app.workers):
        await pilot.pause(0.05)
    await pilot.pause(0.1)


async def shoot(pilot: Pilot[None], keys: str, name: str) -> None:
    await settle(pilot, keys)
    photograph(pilot.app).save(FOLDER / f"{name}.png", optimize=True)


async def stills() -> None:
    async with game((80, 24)) as pilot:
        await shoot(pilot, LONGER, "game-80x24")
    async with game((120, 40)) as pilot:
        await settle(pilot, PULLS)
        await shoot(pilot, "f", "end")
        await shoot(pilot, "e2", "review")
        await shoot(pilot, "t", "lab")
    async with game((80, 24), SEED_OF_A_WRONG_PICK) as pilot:
        await settle(pilot, "123451f")
        await pilot.press("enter")
        await pilot.pause(5)  # until the chart has drawn back
        await shoot(pilot, "", "long-run")
    async with BanditApp(PLAYER, Open(Place.LESSON, 8, SEED)).run_test(size=(120, 40)) as pilot:
        await settle(pilot, "")
        for key in ("tab", "1", "tab", "tab", "enter"):
            await pilot.press(key)
            await settle(pilot, "")
        await shoot(pilot, "", "lesson")


async def home_and_puzzle() -> None:
    """After a week of dailies."""
    for days_ago, rule in enumerate(reversed(RULES_OF_THUMB[1:]), 1):
        day = clock.today() - timedelta(days_ago)
        store_set(home() / f"{days_ago}.jsonl", rated_set(daily_seed(day)), rule, daily=day)
    async with BanditApp(PLAYER, Open(Place.HOME)).run_test(size=(80, 24)) as pilot:
        await settle(pilot, "")
        await shoot(pilot, "", "home")
    async with BanditApp(PLAYER, Open(Place.PUZZLES, 11)).run_test(size=(80, 24)) as pilot:
        await shoot(pilot, "2", "puzzle")


async def phone() -> None:
    """Three screens of the web page, side by side. The lecturer's seed makes them the same every time."""
    shots = []
    for options, machines in (
        ({"show": "open", "rounds": 100, "seed": SEED}, LONGER),
        ({"scenario": "high-stakes", "seed": 7}, "2"),
    ):
        os.chdir(tempfile.mkdtemp(dir=home()))  # each class has a folder of its own
        async with served(**options) as room, browser_for(room.url) as visit:
            page = await visit(f"{room.url}#code={CODE}", color_scheme="dark", reduced_motion="reduce", **TALL_PHONE)
            await page.get_by_label("Your name").fill("Seat 1")
            await press(page, "Play")
            for machine in machines:
                await press(page, f"Machine {machine}")
            shots.append(await page.screenshot())
            if "scenario" in options:
                await press(page, "Machine 2")
                await press(page, "Machine 3")
                room.end_play()
                await press(page, "Table 1")
                shots.append(await page.screenshot())
    width, height = TALL_PHONE["viewport"].values()
    sheet = Image.new("RGBA", (3 * width + 40, height))
    for place, shot in enumerate(shots):
        sheet.paste(Image.open(io.BytesIO(shot)), (place * (width + 20), 0))
    sheet.save(FOLDER / "phone.png")


async def debrief() -> None:
    """Policies stand in for the students."""
    folder = home() / "stand-ins"
    folder.mkdir()
    styles = ("greedy", "thompson", "epsilon-greedy:epsilon=0.3", "kl-ucb", "etc:m=3", "ucb:alpha=0.5", "moss")
    for seed in range(42):
        pulls = game_of(styles[seed % len(styles)], seed=seed, rounds=CLASS_ROUNDS).pulls["you"]
        store(folder / f"{seed}.jsonl", pulls, str(seed), "blind", seed=seed, rounds=CLASS_ROUNDS)
    async with DebriefApp(make_debrief([folder])).run_test(size=(80, 24)) as pilot:
        await pilot.press("left", "left")
        await shoot(pilot, "", "debrief")


async def stakes() -> None:
    """The first table of a set, after a move and at its end."""
    session = GameSession.new(requested_game(Options(seed=SEED), "high-stakes"), PLAYER)
    async with BanditApp(PLAYER, PlayRequested(session)).run_test(size=(80, 24)) as pilot:
        pilot.app.animation_level = "none"
        await shoot(pilot, str(move_by(RULES_OF_THUMB[-1], session) + 1), "stakes")
        while not session.finished:
            await settle(pilot, str(move_by(RULES_OF_THUMB[-1], session) + 1))
        await shoot(pilot, "e", "table")


def figures() -> None:
    """By the very commands that the docs give."""
    page = (FOLDER.parent / "docs" / "figures.md").read_text(encoding="utf-8")
    for command, name in re.findall(r"^bandit-tui (.*) --plot (\S+)$", page, re.MULTILINE):
        if f"screenshots/{name}" not in page:
            continue
        (FOLDER / name).unlink(missing_ok=True)
        run([*command.split(), "--plot", str(FOLDER / name)])


async def film() -> None:
    frames: list[tuple[str, int]] = []  # the screen, and its milliseconds
    async with game((120, 40)) as pilot:
        frames.append((pilot.app.export_screenshot(), 1_200))
        for k, key in enumerate(PULLS):
            await pilot.press(key)
            for _ in range(2 if k < 8 else 0):
                frames.append((pilot.app.export_screenshot(), 90))
                await pilot.pause(0.02)
            await settle(pilot, "")
            frames.append((pilot.app.export_screenshot(), 550 if k < 8 else 250))
        for key in "fe":
            await settle(pilot, key)
            frames.append((pilot.app.export_screenshot(), 3_500))
    first, *rest = (_flattened(develop(svg)) for svg, _ in frames)
    first.save(FOLDER / "game.gif", save_all=True, append_images=rest, duration=[ms for _, ms in frames], loop=0)


def _flattened(picture: Image.Image) -> Image.Image:
    return picture.convert("RGB").quantize(96, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)


if __name__ == "__main__":
    os.environ.pop("NO_COLOR", None)
    with scratch_home():
        os.chdir(home())  # where the class's folder goes
        for pictures in (stills, film, stakes, home_and_puzzle, phone, debrief):
            asyncio.run(pictures())
        os.chdir(FOLDER.parent)
    figures()
