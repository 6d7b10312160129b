"""Remakes every picture here from the real app: python -m screenshots.make"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from PIL import Image
from textual.pilot import Pilot

from bandit_tui.core.options import Options, make_settings
from bandit_tui.play.game_session import GameSession, Player
from bandit_tui.play.new_game import NewGame
from bandit_tui.ui.app import BanditApp
from bandit_tui.ui.messages import LessonRequested, PlayRequested
from screenshots.camera import develop, photograph

FOLDER = Path(__file__).parent
PLAYER = Player("you", saves=False)
SEED = 4866
PULLS = "123414554454122333335333"


@asynccontextmanager
async def game(size: tuple[int, int]) -> AsyncIterator[Pilot[None]]:
    session = GameSession.new(NewGame(make_settings(Options(seed=SEED))), PLAYER)
    async with BanditApp(PLAYER, PlayRequested(session)).run_test(size=size) as pilot:
        await pilot.pause()
        yield pilot


async def settle(pilot: Pilot[None], keys: str) -> None:
    await pilot.press(*keys)
    await pilot.pause(0.5)  # until the reels rest
    await pilot.app.workers.wait_for_complete([worker for worker in pilot.app.workers if not worker.is_cancelled])
    await pilot.pause(0.1)


async def shoot(pilot: Pilot[None], keys: str, name: str) -> None:
    await settle(pilot, keys)
    photograph(pilot.app).save(FOLDER / f"{name}.png", optimize=True)


async def stills() -> None:
    async with game((80, 24)) as pilot:
        await shoot(pilot, PULLS, "game-80x24")
    async with game((120, 40)) as pilot:
        await shoot(pilot, PULLS, "game")
        await shoot(pilot, "f", "end")
        await settle(pilot, "e")
        await shoot(pilot, "]", "review")
        await shoot(pilot, "t", "lab")
    async with BanditApp(PLAYER, LessonRequested(8, SEED)).run_test(size=(120, 40)) as pilot:
        await settle(pilot, "")
        for key in " 1   ":
            await settle(pilot, key)
        await shoot(pilot, "", "lesson")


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
    asyncio.run(stills())
    asyncio.run(film())
