"""The explorer in a real browser, used as a person would use it."""

import shutil
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.web.served import PATIENCE, Terminal, golf_after_one_split, serving

playwright = pytest.importorskip("playwright.async_api")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium isn't installed")


class Watcher:
    """The page draws on a canvas, so its text is read from what the page is sent."""

    def __init__(self, page):
        self.page, self.terminal, self.requested, self.errors = page, Terminal(), [], []
        page.context.on("request", lambda request: self.requested.append(request.url))
        page.on("websocket", self._follow)
        page.on("pageerror", lambda error: self.errors.append(error.message))
        # A request that the page's policy blocks is never made, but is reported here.
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))

    def _follow(self, websocket):
        self.requested.append(websocket.url.replace("ws:", "http:", 1))
        size = parse_qs(urlsplit(websocket.url).query)
        self.terminal = terminal = Terminal(int(size["width"][0]), int(size["height"][0]))
        websocket.on("framereceived", lambda data: isinstance(data, bytes) and terminal.feed(data))

    async def sees(self, text):
        for _ in range(PATIENCE * 20):
            if text in self.terminal.text:
                break
            await self.page.wait_for_timeout(50)
        assert text in self.terminal.text


@pytest.fixture
async def page():
    async with playwright.async_playwright() as driver:
        browser = await driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])
        page = await browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(PATIENCE * 1000)
        yield page
        await browser.close()


async def test_splitting_exporting_and_coming_back(page, tmp_path):
    watcher = Watcher(page)
    with serving("golf", cwd=tmp_path) as served:
        await page.goto(served.address)
        await watcher.sees("Outlook")
        await watcher.sees("0.247")
        await page.get_by_text("Opening the explorer").wait_for(state="hidden")
        await page.keyboard.press("s")
        await watcher.sees("3 leaves")

        async with page.expect_download() as arriving:
            await page.keyboard.type("Erules\n\n")
        download = await arriving.value
        assert download.suggested_filename == "golf-rules.txt"
        assert (await download.path()).read_bytes() == golf_after_one_split(tmp_path, "rules")

        await page.reload()
        await watcher.sees("earlier work")
        assert watcher.errors == []

        served.press_ctrl_c()
        assert served.ending()[0] == 0
        await page.get_by_role("button", name="Open again").click()
        await page.get_by_text("Run the same command again").wait_for()
    assert [url for url in watcher.requested if not url.startswith(served.address)] == []
