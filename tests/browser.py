"""A real browser, and the checks that every page must pass in it.

These tests run only if BANDIT_TUI_BROWSER names a Chromium, and then need `npm --prefix tools/js install`.
"""

import os
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import async_playwright, expect

from tests.games import ROOT

BROWSER = os.environ.get("BANDIT_TUI_BROWSER")
_AXE = ROOT / "tools" / "js" / "node_modules" / "axe-core" / "axe.min.js"
needs_a_browser = pytest.mark.skipif(not BROWSER, reason="BANDIT_TUI_BROWSER names no browser")
expect.set_options(timeout=30_000)

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1280, "height": 720}}
# Upright and on its side, each also as it is at 200% zoom, and a laptop.
SIZES = ((360, 640), (640, 360), (180, 320), (320, 180), (1280, 720))

_FAULTS_OF_SIZE = """() => {
    const faults = [];
    if (document.documentElement.scrollWidth > document.documentElement.clientWidth) faults.push("it scrolls sideways");
    for (const each of document.querySelectorAll("body *")) {
        const box = each.getBoundingClientRect();
        if (!box.width || each.matches(".unseen")) continue;
        const hasText = [...each.childNodes].some((node) => node instanceof Text && node.data.trim());
        if (hasText && parseFloat(getComputedStyle(each).fontSize) < 16) faults.push(`small text: ${each.textContent}`);
        const isTarget = each.matches("button, input, summary");
        if (isTarget && Math.min(box.width, box.height) < 44) faults.push(`small target: ${each.textContent}`);
        if (isTarget && !each.matches("input") && each.scrollWidth > each.clientWidth + 1) {
            faults.push(`overflowing: ${each.textContent}`);
        }
    }
    return faults;
}"""


@asynccontextmanager
async def browser_for(*origins, may_fail=False):
    """Yields a function that opens a page on a new device. A script's error or a request elsewhere fails the test."""
    faults = []

    def check_origin(request):
        if not request.url.startswith((*origins, "blob:")):
            faults.append(request.url)

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=BROWSER)

        async def visit(url, **device):
            context = await browser.new_context(**device)
            context.set_default_timeout(30_000)
            context.on("request", check_origin)
            if not may_fail:
                context.on("weberror", lambda error: faults.append(error.error))
            page = await context.new_page()
            await page.goto(url)
            return page

        yield visit
        await browser.close()
    assert faults == []


async def until(page, text):
    await expect(page.locator("main")).to_contain_text(text)
    await settle(page)


async def settle(page):
    await page.wait_for_selector("main:not([aria-busy=true])")


async def press(page, name):
    await page.get_by_role("button", name=name).first.click()
    await settle(page)


async def agree(page, answer):
    await page.get_by_role("dialog").get_by_role("button", name=answer).click()
    await expect(page.get_by_role("dialog")).to_have_count(0)
    await settle(page)


async def go_back_to(page, heading):
    await page.evaluate("history.back()")
    await expect(page.locator("h1")).to_have_text(heading)
    await settle(page)


async def check_that_anyone_can_use(page):
    """Check the sizes of text and targets on every screen, and ask axe-core in both colour schemes."""
    usual = page.viewport_size
    await page.emulate_media(reduced_motion="reduce")
    if not await page.evaluate("'axe' in window"):
        await page.evaluate(_AXE.read_text(encoding="utf-8"))
    for width, height in SIZES:
        await page.set_viewport_size({"width": width, "height": height})
        faults = await page.evaluate(_FAULTS_OF_SIZE)
        assert not faults, (width, faults)
    for scheme, size in (("dark", PHONE), ("light", LAPTOP)):
        await page.emulate_media(color_scheme=scheme)
        await page.set_viewport_size(size["viewport"])
        violations = await page.evaluate("axe.run().then((found) => found.violations)")
        assert not violations, [(each["id"], each["nodes"][0]["html"]) for each in violations]
    await page.set_viewport_size(usual)
