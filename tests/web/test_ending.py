"""However a tab or the server ends, the work is kept and no process is left."""

import os
import signal
import time
from pathlib import Path

import pytest

from tests.web.served import PATIENCE, serving

HINT = "Open that address in a browser, and keep it secret. Ctrl-C stops.\n"


async def split(tab):
    await tab.sees("Outlook")
    await tab.type("s")
    await tab.sees("3 leaves")


async def resume(tab):
    await tab.sees("earlier work")
    await tab.type("R")
    await tab.sees("Resumed a tree with 3 leaves")


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_ended(pid):
    try:
        return "State:\tZ" in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return True


async def test_the_next_tab_offers_a_closed_tabs_work():
    with serving("golf") as served:
        async with served.tab() as tab:
            await split(tab)
        async with served.tab() as tab:
            await resume(tab)
            assert len(served.explorers()) == 1


@pytest.mark.parametrize("how", ["Ctrl-C", "kill"])
async def test_stopping_the_server_is_quiet_and_keeps_the_work(how):
    with serving("golf") as served:
        async with served.tab() as tab:
            await split(tab)
            (explorer,) = served.explorers()
            served.press_ctrl_c() if how == "Ctrl-C" else served.process.terminate()
            await tab.until(lambda: tab.websocket.closed)
        assert served.ending() == (0, HINT)
        assert has_ended(explorer)
    with serving("golf") as served:
        async with served.tab() as tab:
            await resume(tab)


async def test_ctrl_c_is_quiet_while_a_tab_is_starting():
    with serving("golf") as served:
        async with served.tab() as tab:
            wait_for(served.explorers)
            (explorer,) = served.explorers()
            wait_for(
                lambda: b"\0tui_tree.web.tab\0" in Path(f"/proc/{explorer}/cmdline").read_bytes()
            )
            served.press_ctrl_c()
            await tab.until(lambda: tab.websocket.closed)
        assert served.ending() == (0, HINT)


async def test_an_explorer_does_not_outlive_a_killed_server():
    with serving("golf") as served, serving("golf") as next_served:
        async with served.tab() as tab:
            await split(tab)
            (explorer,) = served.explorers()
            served.process.kill()
            wait_for(lambda: has_ended(explorer))
        async with next_served.tab() as tab:
            await resume(tab)


@pytest.mark.parametrize("how", ["q", "kill"])
async def test_the_page_is_told_when_its_explorer_ends(how):
    with serving("golf") as served:
        async with served.tab() as tab:
            await tab.sees("Outlook")
            if how == "q":
                await tab.type("q")
            else:
                os.kill(served.explorers()[0], signal.SIGKILL)
            await tab.until(lambda: tab.websocket.closed)
        assert served.process.poll() is None


async def test_a_tab_that_cant_open_the_data_says_why_in_the_terminal(tmp_path):
    (tmp_path / "gone.csv").write_text("a,b\nx,y\nz,w\n")
    with serving(tmp_path / "gone.csv") as served:
        (tmp_path / "gone.csv").unlink()
        async with served.tab() as tab:
            await tab.until(lambda: tab.websocket.closed)
        served.press_ctrl_c()
        printed = served.ending()[1]
    assert "tui-tree: There is no file" in printed
    assert "Traceback" not in printed
