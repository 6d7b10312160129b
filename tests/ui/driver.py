"""Runs the app under Textual's Pilot, and reads its screen."""

import asyncio
from contextlib import asynccontextmanager

from textual import events

from bandit_tui.render.lines import plain, width_of
from bandit_tui.ui.app import BanditApp
from bandit_tui.ui.seat import Player, Seat
from bandit_tui.ui.widgets.canvas import Canvas
from tests.games import settings_of

PLAYER = Player("zoe")


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def screen(self):
        return type(self.app.screen).__name__.removesuffix("Screen")

    @property
    def text(self):
        """What the top screen shows, unwrapped."""
        lines = [plain(line) for canvas in self.app.screen.query(Canvas) for line in canvas.lines]
        return " ".join(" ".join([getattr(self.app.screen, "text", ""), *lines]).split())

    async def press(self, *keys):
        await self.pilot.press(*keys)
        await self.pilot.pause()

    async def hold(self, digits):
        """Keys in one burst, which Pilot would space out."""
        for digit in digits:
            self.app.post_message(events.Key(digit, digit))
        await self.pilot.pause()
        await self.pilot.pause()

    async def click(self, wanted):
        """The last thing on screen whose text or action this is."""
        places = [
            (canvas, (width_of(line[:k]), y))
            for canvas in self.app.screen.query(Canvas)
            for y, line in enumerate(canvas.lines)
            for k, span in enumerate(line)
            if span.action and span.text and wanted in (span.text.strip(), span.action)
        ]
        await self.pilot.click(*places[-1])
        await self.pilot.pause()

    async def until(self, text):
        async with asyncio.timeout(60):
            while text not in self.text:
                await self.pilot.pause(0.02)

    async def finish_work(self):
        await self.pilot.pause()
        await self.app.workers.wait_for_complete([w for w in self.app.workers if not w.is_cancelled])
        await self.pilot.pause()


@asynccontextmanager
async def opened(opening, size=(80, 24)):
    app = BanditApp(PLAYER, opening)
    try:
        async with app.run_test(size=size) as pilot:
            await pilot.pause()
            yield Driver(pilot)
    finally:
        app.leave_seat()


def playing(show="open", size=(80, 24), **options):
    return opened(lambda app: app.play(Seat.new(settings_of(**options), show, PLAYER)), size)
