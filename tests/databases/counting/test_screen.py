import asyncio
import threading

import pytest

import tui_tree
from tests.databases.counting.tables import mixed
from tests.ui.screen import ID3, exploring
from tui_tree.engine.in_database import NEEDS_ROWS
from tui_tree.reading.databases.address import named
from tui_tree.reading.databases.counting import engines
from tui_tree.reading.options import ReadOptions, Roles
from tui_tree.storage.saved import load_model

pytestmark = pytest.mark.usefixtures("as_if_large")
WIDE = (160, 40)
ROLES = Roles("band", ignore=("amount", "shop"))


def in_place(source, **choices):
    options = ReadOptions(in_database=True)
    source = named(source, in_database=True)
    return exploring(source, WIDE, options=options, roles=ROLES, choices=choices)


@pytest.fixture(autouse=True)
def no_query_on_the_screens_thread(monkeypatch):
    run, blocked = engines.Engine.run, []

    def watched(engine, sql):
        if threading.current_thread() is threading.main_thread():
            blocked.append(sql)
        return run(engine, sql)

    monkeypatch.setattr(engines.Engine, "run", watched)
    yield
    assert not blocked


async def test_exact_views_show_what_they_show_in_memory(in_parquet):
    path, shown = in_parquet(mixed()), []
    choices = ID3 | {"max_depth": 2, "test_where": "skewed > 20"}
    for opening in (in_place(path, **choices), exploring(path, WIDE, roles=ROLES, choices=choices)):
        async with opening as screen:
            await screen.press("s", "n", "a", "down", "S")
            await screen.type("whole < 2")
            await screen.press("enter")
            for key in "weydLIO=":
                await screen.press(key)
                shown.append(screen.lines[1:])  # The header names the database.
                await screen.press("escape")
    for ours, theirs in zip(shown[:8], shown[8:], strict=True):
        assert ours == theirs


async def test_whatever_uses_the_sample_says_so(in_parquet):
    async with in_place(in_parquet(mixed()), test=0.3) as screen:
        assert screen.line_with("in the database", f"{mixed().band.count():,} rows")
        sample = f"Sample of {screen.app.explorer.workspace.table.length} rows"
        assert screen.line_with(sample, "Rows")
        assert "on a sample of" in await screen.press("a")
        for key in "vmPFifpC":
            assert sample in await screen.press(key), key
            assert NEEDS_ROWS[:20] not in screen.text and "Stopped" not in screen.text
            await screen.press("escape")
        assert "Folds of a sample" in await screen.press("X")
        assert "on a sample of" in await screen.press("r", "enter")
        assert NEEDS_ROWS[:20] in await screen.press("@")
        assert "in a sample of" in await screen.press("E", *"this node")


@pytest.mark.parametrize("keys", [("v", "enter"), ("P", "enter"), ("F", "enter"), ("F", "space")])
async def test_a_split_chosen_in_the_sample_is_counted_on_all_the_rows(in_parquet, keys):
    frame = mixed()
    async with in_place(in_parquet(frame)) as screen:
        await screen.press(*keys)
        tree = screen.app.explorer.tree
        assert tree.root.split
        assert sum(tree.nodes[leaf].summary.size for leaf in tree.leaves) == frame.band.count()


async def test_shaping_holding_out_and_undoing(in_parquet):
    frame = mixed()
    async with in_place(in_parquet(frame), **ID3, max_depth=2) as screen:
        await screen.press("a", "&", *"whole = 3", "enter")
        kept = frame[frame.whole == 3]
        assert screen.line_with(f"{kept.band.count()} rows where whole = 3")
        assert screen.line_with(f"Rows · {len(kept)}") and "Sample" not in screen.text
        assert "Held out 30%" in await screen.press("u", "H", "enter")
        await screen.press("%", *"big = x > 1", "enter", "$", "escape", "c", "escape", "b")
        assert not screen.app.explorer.workspace.is_test_seen
        assert "Using the" in await screen.press("&", *"x > 0", "enter")


async def test_a_visited_node_asks_nothing_more(in_parquet, queries):
    async with in_place(in_parquet(mixed())) as screen:
        first = await screen.press("s", "down")
        await screen.press("down", "up", "up")
        queries.clear()
        assert await screen.press("down") == first
        assert not queries


async def test_a_changed_file_loses_no_work(in_parquet):
    path = in_parquet(mixed())
    async with in_place(path) as screen:
        await screen.press("s")
        mixed(seed=1).to_parquet(path)
        assert "The table has changed" in await screen.press("down")
        assert "The table has changed" in await screen.press("s")
        splits = [node.split for node in screen.app.explorer.tree.nodes]
    async with in_place(path) as screen:
        assert "The data has changed since" in await screen.press("R")
        assert [node.split for node in screen.app.explorer.tree.nodes] == splits


async def test_a_dropped_connection_comes_back(in_postgres, server, tmp_path):
    async with in_place(in_postgres(mixed())) as screen:
        await screen.press("s")
        server.connection.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
            "WHERE pid != pg_backend_pid() AND backend_type = 'client backend'"
        )
        assert "The database couldn't count" in await screen.press("down")
        assert "Esc tries again" in screen.text
        assert "would give" in await screen.press("escape")
        await screen.press("W", "enter")
    (saved,) = tmp_path.glob("*.json")
    assert load_model(saved).tree.root.split


async def test_escape_stops_the_query_in_the_database(in_postgres, server):
    waiting = "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock'"

    async def until_waiting(queries):
        async with asyncio.timeout(30):
            while True:
                server.connection.execute("SELECT pg_stat_clear_snapshot()")
                if server.connection.execute(waiting).fetchone() == (queries,):
                    return
                await asyncio.sleep(0.02)

    async with in_place(in_postgres(mixed())) as screen:
        with server.connection.transaction():
            server.connection.execute("LOCK TABLE t")  # So the idle explorer holds no lock.
            await screen.press_at_once("a", jobs=False)
            await until_waiting(1)
            assert "Cancelled" in await screen.press_at_once("escape")
            await until_waiting(0)
        assert "Split on" in await screen.press("s")


async def test_a_tree_from_memory_opens_in_the_database(in_parquet):
    tui_tree.grow(in_parquet(mixed()), "band", algorithm="id3", max_depth=1).save("tree.json")
    async with in_place("tree.json") as screen:
        assert screen.line_with("in the database", "2 leaves")
