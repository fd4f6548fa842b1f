"""The explorer in a real browser, used as a person would use it."""

from tests.web.chromium import Watcher
from tests.web.served import golf_after_one_split, serving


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
