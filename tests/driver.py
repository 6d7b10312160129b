"""Runs the app under Textual's Pilot, and reads its screen as a person would."""

import asyncio
import sys
from contextlib import asynccontextmanager

from rich.cells import cell_len
from rich.segment import Segment
from textual import _wait, events

from bandit_tui.app.app import BanditApp
from bandit_tui.core.options import Options
from bandit_tui.game.requests import PlayRequested
from bandit_tui.game.session.game_session import GameSession, Player
from bandit_tui.game.session.live_game import NewGame
from bandit_tui.kit.ui.keys import HeldKeys
from bandit_tui.storage.scenarios import resolve_game
from bandit_tui.storage.session import Aids

PLAYER = Player("zoe")
if sys.platform != "win32":  # whose clocks tick every 16 ms
    # Pilot sleeps at least four times for each key, to see whether the app is idle. That was most of these tests' time.
    # Textual has no public setting for how long.
    _wait.SLEEP_GRANULARITY = 0.004
    _wait.SLEEP_IDLE = _wait.SLEEP_GRANULARITY / 10


class Driver:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    @property
    def screen(self):
        return type(self.app.screen).__name__.removesuffix("Screen")

    @property
    def segments(self):
        """What the terminal shows, as a list of styled pieces for each row."""
        # In public, Textual gives the whole screen only as an SVG picture, which has no cells.
        update = self.app.screen._compositor.render_update(full=True, screen_stack=self.app.screen_stack[:-1])
        rendered = self.app.console.render(update)
        return list(Segment.split_lines(piece for piece in rendered if not piece.control))

    @property
    def rows(self):
        return ["".join(piece.text for piece in row) for row in self.segments]

    @property
    def text(self):
        """What the terminal shows, unwrapped."""
        return " ".join(" ".join(self.rows).split())

    async def press(self, *keys):
        for key in keys:
            self.app.held_keys = HeldKeys()  # each is a tap, however soon it follows the last
            await self.pilot.press(key)
            await self.settle()

    async def choose(self, command):
        """From the menu."""
        await self.press("ctrl+p", *command)
        await self.finish_work()
        await self.press("enter")
        await self.finish_work()

    def burst(self, *keys):
        """All at once, where Pilot would space them out."""
        for key in keys:
            self.app.post_message(events.Key(key, None))

    async def hold(self, digits):
        self.burst(*digits)
        await self.settle()

    async def play_out_the_set(self, key="1"):
        """Put every stake on one machine, and go on after each table."""
        async with asyncio.timeout(60):
            while self.screen in ("Game", "Result"):
                await self.press(key if self.screen == "Game" else "enter")
        await self.finish_work()

    async def click(self, text):
        """On the last place where this text stands."""
        places = [(cell_len(row[: row.rindex(text)]), y) for y, row in enumerate(self.rows) if text in row]
        await self.click_at(*places[-1])

    async def click_at(self, x, y):
        await self.pilot.click(offset=(x, y))
        await self.settle()

    async def settle(self):
        """A request goes up to the app, and the screen that answers it is built and drawn."""
        await self.pilot.pause()
        await self.pilot.pause()

    async def until(self, text):
        async with asyncio.timeout(60):
            while text not in self.text:
                await self.pilot.pause(0.02)

    async def until_it_has_quit(self):
        async with asyncio.timeout(60):
            while self.app.is_running:
                await asyncio.sleep(0.01)

    async def finish_work(self):
        """One piece of work may start the next."""
        await self.settle()
        while any(not worker.is_finished and not worker.is_cancelled for worker in self.app.workers):
            await self.pilot.pause(0.01)
            await self.settle()
        await self.settle()


def opened(opening, size=(80, 24)):
    return running(BanditApp(PLAYER, opening), size)


@asynccontextmanager
async def running(app, size=(80, 24)):
    app.animation_level = "none"
    try:
        async with app.run_test(size=size) as pilot:
            driver = Driver(pilot)
            await driver.settle()
            yield driver
    finally:
        app.close_down()


def playing(show="open", size=(80, 24), coached=False, no_hints=False, first_ever=False, scenario=None, **options):
    resolved = resolve_game(Options(**({"seed": 4866} | options)), scenario)
    game = GameSession.new(NewGame(resolved.settings, show, Aids(coached, no_hints, resolved.lesson)), PLAYER)
    game.is_first_ever = first_ever
    return opened(PlayRequested(game), size)
