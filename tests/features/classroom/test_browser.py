"""The page in a real browser. They are skipped without one, unless BANDIT_TUI_BROWSER names it."""

import asyncio
import os
import re
import shutil
from pathlib import Path

import pytest
from playwright.async_api import async_playwright, expect

from benchmarks.hosting import CODE, Host, Screen
from tests.games import stored_games

BROWSER = os.environ.get("BANDIT_TUI_BROWSER") or shutil.which("chromium")
pytestmark = pytest.mark.skipif(not BROWSER, reason="needs Chromium")

LAPTOP = {"viewport": {"width": 1366, "height": 680}}
PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True, "device_scale_factor": 2}
PHONE_ON_ITS_SIDE = PHONE | {"viewport": {"width": 750, "height": 330}}
FOLDER = Path("class")


class Visitor:
    """The terminal is drawn on a canvas, so its text is read from the socket."""

    def __init__(self, page):
        self.page = page
        self.screen = Screen(1, 1)
        self.requests = []
        self.errors = []
        page.on("websocket", self._listen)
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", lambda error: self.errors.append(error))

    def _listen(self, socket):
        self.size = tuple(map(int, re.search(r"width=(\d+)&height=(\d+)", socket.url).groups()))
        screen = self.screen = Screen(*self.size)
        socket.on("framereceived", lambda frame: screen.output.extend(frame))

    async def join(self, name, code=CODE):
        await self.page.get_by_label("Code").fill(code)
        await self.page.get_by_label("Your name").fill(name)
        await self.page.get_by_role("button", name="Play").click()

    async def until(self, text):
        for _ in range(1_200):
            if text in self.screen.text:
                return
            await asyncio.sleep(0.05)
        pytest.fail(f"{text!r} never came. The screen shows: {self.screen.text}")

    async def place_of(self, text):
        row = next(y for y, row in enumerate(self.screen.rows) if text in row)
        column = self.screen.rows[row].index(text) + len(text) / 2
        box = await self.page.locator(".xterm-screen").bounding_box()
        return box["x"] + box["width"] * column / self.size[0], box["y"] + box["height"] * (row + 0.5) / self.size[1]


@pytest.fixture
async def visit():
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=BROWSER)
        visitors = []

        async def open_page(host, device=LAPTOP):
            context = await browser.new_context(**device)
            visitors.append(Visitor(await context.new_page()))
            await visitors[-1].page.goto(host.url)
            return visitors[-1]

        yield open_page
        await browser.close()
    assert [error for visitor in visitors for error in visitor.errors] == []


async def test_join_play_reload_finish_and_review(visit):
    with Host(FOLDER) as host:
        student = await visit(host)
        await student.join("<b>$(x)[/]")
        await student.until("round 1/40 <b>$(x)[/]")
        await student.page.keyboard.type("21")
        await student.until("round 3/40")
        await student.page.mouse.click(*await student.place_of(" 4 "))
        await student.until("round 4/40")
        student.screen = Screen(1, 1)
        await student.page.reload()
        await student.until("round 4/40")
        await student.page.keyboard.type("f")
        await student.until("Your accuracy was")
        await student.page.keyboard.type("e")
        await student.until("Every move")
        assert all(url.startswith(host.url) for url in student.requests)
    (session,) = stored_games(FOLDER)
    assert (session.header.player, session.game.pulls["you"][:3].tolist()) == ("<b>$(x)[/]", [1, 0, 3])
    assert re.fullmatch(r"001-b-x-\w+\.jsonl", session.path.name)


@pytest.mark.parametrize("device", [PHONE, PHONE_ON_ITS_SIDE], ids=["upright", "on its side"])
async def test_a_phone_plays_by_touch(device, visit):
    with Host(FOLDER) as host:
        student = await visit(host, device)
        await student.join("Bo")
        await student.until("round 1/40")
        assert student.size >= (60, 20) and "Too small" not in student.screen.text
        assert await student.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        await student.page.touchscreen.tap(*await student.place_of(" 3 "))
        await student.until("round 2/40")
        student.page.on("dialog", lambda dialog: dialog.accept())
        for label, then in (("5", "round 3/40"), ("Finish", "accuracy was"), ("Review", "Every move")):
            await student.page.get_by_role("button", name=label).tap()
            await student.until(then)
    assert stored_games(FOLDER)[0].game.pulls["you"][:2].tolist() == [2, 4]


async def test_a_wrong_code_and_a_full_room_are_refused(visit):
    with Host(FOLDER, "--seats", "1") as host:
        first = await visit(host)
        await first.join("Ann", code="nope")
        await expect(first.page.get_by_role("alert")).to_contain_text("not the code", timeout=30_000)
        assert host.seats == []
        await first.join("Ann")
        await first.until("round 1/40")
        second = await visit(host)
        await second.join("Bo")
        await expect(second.page.get_by_role("alert")).to_contain_text("room is full", timeout=30_000)


async def test_the_page_comes_back_by_itself_after_the_host_is_restarted(visit):
    with Host(FOLDER) as host:
        student = await visit(host)
        await student.join("Ann")
        await student.until("round 1/40")
        await student.page.keyboard.type("123")
        await student.until("round 4/40")
    await expect(student.page.get_by_role("status")).to_contain_text("Connecting again", timeout=30_000)
    student.screen = Screen(1, 1)
    with Host(FOLDER, port=host.port):
        await student.until("round 4/40")
