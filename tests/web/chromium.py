"""A real browser, and the text that its terminal shows."""

import re
import shutil
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.web.served import PATIENCE, Terminal


class Watcher:
    """The page draws on a canvas, so its text is read from what the page is sent."""

    def __init__(self, page):
        self.page, self.terminal, self.requested, self.errors = page, Terminal(), [], []
        self.received = b""
        page.context.on("request", lambda request: self.requested.append(request.url))
        page.on("websocket", self._follow)
        page.on("pageerror", lambda error: self.errors.append(error.message))
        # A request that the page's policy blocks is never made, but is reported here.
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))

    def _follow(self, websocket):
        self.requested.append(re.sub("^ws", "http", websocket.url))
        size = {"width": [80], "height": [24]} | parse_qs(urlsplit(websocket.url).query)
        self.terminal = terminal = Terminal(int(size["width"][0]), int(size["height"][0]))

        def take(data):
            if isinstance(data, bytes):
                self.received += data
                terminal.feed(data)

        websocket.on("framereceived", take)

    async def sees(self, text):
        for _ in range(PATIENCE * 20):
            if text in self.terminal.text:
                break
            await self.page.wait_for_timeout(50)
        assert text in self.terminal.text

    async def press(self, keys, text):
        await self.page.get_by_text("Opening the explorer").wait_for(state="hidden")
        await self.page.keyboard.type(keys)
        await self.sees(text)


@pytest.fixture
async def page():
    """It accepts a self-made certificate, as a student does after checking its fingerprint."""
    playwright = pytest.importorskip("playwright.async_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium isn't installed")
    async with playwright.async_playwright() as driver:
        browser = await driver.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        size = {"width": 1280, "height": 720}
        page = await browser.new_page(viewport=size, ignore_https_errors=True)
        page.set_default_timeout(PATIENCE * 1000)
        yield page
        await browser.close()
