import os
import shutil
from pathlib import Path

import pytest

from tests.cli.running import run
from tests.databases.making import ENCODED, GOLF, PASSWORD, golf_and_later
from tests.ui.screen import ID3, exploring
from tests.web.served import serving
from tui_tree.classroom.server.confinement import SeatAccess
from tui_tree.reading.databases.address import named
from tui_tree.reading.options import Roles
from tui_tree.storage.saved import load_model

PLAY = {"roles": Roles(GOLF[0].split(",")[-1]), "choices": ID3}
QUERY = "SELECT * FROM golf WHERE 1 = 1"


def autosaves():
    return list(Path(os.environ["TUI_TREE_STATE"]).glob("work-*.json"))


async def test_the_tables_are_offered(shop):
    async with exploring(shop, **PLAY) as screen:
        assert "Which table?" in screen.text
        await screen.press(*"lat", "enter")
        assert screen.app.explorer.workspace.whole.size == 5


async def test_a_query_that_fails_can_be_mended(shop):
    async with exploring(shop, **PLAY) as screen:
        await screen.press("end", "enter")
        await screen.paste("SELECT * FROM gol")
        assert "no such table" in await screen.press("enter")
        await screen.press("f", "enter")
        assert screen.app.explorer.workspace.whole.size == 14


async def test_a_password_is_masked_wherever_it_is_typed(server):
    server.holding(golf_and_later())
    async with exploring(**PLAY) as screen:
        await screen.press(*"a database", "enter")
        await screen.paste(server.address("ann"))
        assert "Password" in await screen.press("enter")
        assert "refused" in await screen.press("x", "enter")
        assert "sesame" not in await screen.type(PASSWORD)
        await screen.press("enter", "enter", "s", "H", *"file", "enter")
        assert "sesame" not in await screen.type("postgresql://ann:sesame")
        await screen.paste(server.address(f"ann:{ENCODED}").partition("sesame")[2])
        assert "sesame" not in screen.text
        await screen.press("enter", *"later", "enter")
        assert screen.app.explorer.workspace.test.size == 5
    (kept,) = autosaves()
    assert "sesame" not in kept.name + kept.read_text()


async def test_a_saved_tree_asks_first(shop, connections):
    run(
        "grow",
        shop,
        "--query",
        QUERY,
        "--test-table",
        "later",
        "--algorithm",
        "id3",
        "-o",
        "t.json",
    )
    connections.clear()
    async with exploring("t.json", size=(200, 24)) as screen:
        assert all(part in screen.text for part in (shop, QUERY, "Table: later"))
        await screen.press("enter")
        assert (screen.has_quit, connections) == (True, [])
    async with exploring("t.json") as screen:
        text = await screen.press("y")
        assert "Opened a tree with 5 leaves" in text
        assert "changed" not in text
        # Editing the table keeps the test rows that are in memory.
        assert "Edit the table" in await screen.press("@")
        assert "now has 14 rows" in await screen.press("ctrl+s")
    assert len(connections) == 2


async def test_a_long_query_is_read_to_its_end_before_agreeing(shop, connections):
    run("grow", shop, "--query", QUERY + "\nAND 2 = 2" * 20 + "\nAND 3 = 3", "-o", "t.json")
    connections.clear()
    async with exploring("t.json") as screen:
        assert "Space read on" in await screen.press("y")
        assert not connections
        text = await screen.press("space")
        assert "AND 3 = 3" in text
        assert "y connect" in text
        assert "Opened a tree" in await screen.press("y")


async def test_the_address_can_be_given_again(server, connections):
    server.holding(golf_and_later())
    address = server.address(f"ann:{ENCODED}")
    run("grow", address, "--query", QUERY, "--algorithm", "id3", "-o", "t.json")
    connections.clear()
    async with exploring(named(address), model=load_model("t.json")) as screen:
        assert (QUERY in screen.text, connections) == (True, [])
        assert "Opened a tree" in await screen.press("y")


async def test_resuming_asks_for_the_test_table_and_keeps_tables_apart(shop, connections):
    async with exploring(named(shop, "golf"), test_file=named(shop, "later"), **PLAY) as screen:
        await screen.press("s")
    async with exploring(named(shop, "later"), **PLAY) as screen:
        assert "no earlier work" in await screen.press("R")
    async with exploring(named(shop, "golf"), **PLAY) as screen:
        connections.clear()
        assert "Table: later" in await screen.press("R")
        assert not connections
        assert "Resumed a tree with 3 leaves" in await screen.press("y")


@pytest.mark.parametrize("name", ["shop.db", "shared.csv", "data.json", "test.json", "address"])
async def test_a_seat_reaches_no_database(shop, tmp_path, name, connections):
    own, tables = tmp_path / "work" / "ann", tmp_path / "tables"
    own.mkdir(parents=True)
    tables.mkdir()
    shop = shutil.copy(shop, own)
    shutil.copy(shop, tables / "shared.csv")
    run("grow", shop, "--table", "golf", "-o", own / "data.json")
    run(
        "grow",
        "golf",
        "--ignore",
        "Day",
        "--test-file",
        shop,
        "--test-table",
        "later",
        "-o",
        own / "test.json",
    )
    connections.clear()
    async with exploring(app_options={"access": SeatAccess(tmp_path, own)}) as screen:
        assert "Nothing matches" in await screen.type("a database")
        await screen.press("ctrl+u", *"a file", "enter")
        await screen.paste(f"postgresql:///shop?host={tmp_path}" if name == "address" else name)
        await screen.press("enter")
        assert "A seat can't connect" in "".join(text for text, _ in screen.app.message)
    assert not connections


async def test_a_browser_tab_asks_before_it_connects(server):
    server.holding(golf_and_later())
    address = server.address(f"ann:{ENCODED}")
    run("grow", address, "--query", QUERY, "--algorithm", "id3", "-o", "t.json")
    with serving("t.json") as served:
        async with served.tab() as tab:
            await tab.sees(QUERY)
            await tab.type("y")
            await tab.sees("Password")
            await tab.type(PASSWORD + "\r")
            await tab.sees("Opened a tree with 5 leaves")
