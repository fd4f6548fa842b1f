"""Exports arrive as files to save: exact, whole, and once."""

import asyncio
import os
import signal

import aiohttp

from tests.web.served import COLUMNS, LINES, golf_after_one_split, serving

CLEAR = "\x7f" * 40


async def export(tab, what, suggested, name=None):
    await tab.type(f"E{what}\r")
    await tab.sees(suggested)
    await tab.type(f"{CLEAR}{name}\r" if name else "\r")
    return await tab.download_key()


async def fetch(address):
    async with aiohttp.request("GET", address) as response:
        return response, await response.read()


async def test_a_picture_is_an_attachment_under_its_own_name(tmp_path):
    name = 'größe "1"; 100%.svg'
    with serving("golf", cwd=tmp_path) as served:
        async with served.tab() as tab:
            await tab.sees("Outlook")
            await tab.type("s")
            await tab.sees("3 leaves")
            key = await export(tab, "svg", "golf-tree.svg", name)
            without_token, _ = await fetch(f"{served.origin}/download/{key}")
            response, body = await fetch(f"{served.address}download/{key}")
            again, _ = await fetch(f"{served.address}download/{key}")
    assert list(tmp_path.iterdir()) == []
    assert (without_token.status, response.status, again.status) == (403, 200, 404)
    assert response.content_disposition.type == "attachment"
    assert response.content_disposition.filename == name
    assert response.content_type == "application/octet-stream"
    assert "sandbox" in response.headers["Content-Security-Policy"]
    assert body == golf_after_one_split(tmp_path, "svg")


async def test_a_large_file_is_exact_though_the_screen_is_changing(tmp_path):
    table = "Note,Kind\n" + f'"{"é€" * 200}\r\nmore",a\n"two\nlines",b\n' * 10_000
    (tmp_path / "notes.csv").write_bytes(table.encode())
    with serving(tmp_path / "notes.csv", "--target", "Kind") as served:
        async with served.tab() as tab:
            await tab.sees("20,000")
            key = await export(tab, "rows", "notes-node-")
            fetching = asyncio.create_task(fetch(f"{served.address}download/{key}"))
            step = 0
            while not fetching.done():
                step += 1
                size = {"width": COLUMNS - step % 2, "height": LINES}
                await tab.websocket.send_json(["resize", size])
                await asyncio.sleep(0.01)
            response, body = await fetching
    assert response.status == 200
    assert body.decode().splitlines() == table.splitlines()
    assert body.count(b"\r\nmore") == body.count(b"two\nlines") == 10_000


async def test_a_file_that_is_cut_short_is_not_delivered():
    with serving("golf") as served:
        async with served.tab() as tab:
            await tab.sees("Outlook")
            key = await export(tab, "rules", "golf-rules.txt")
            os.kill(served.explorers()[0], signal.SIGKILL)
            response, _ = await fetch(f"{served.address}download/{key}")
    assert response.status == 502
