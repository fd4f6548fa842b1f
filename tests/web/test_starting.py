"""`--web` takes what the explorer takes, and refuses a mistake before it prints an address."""

import os
import socket
import subprocess
import sys
import threading

import aiohttp
import pytest

from tests.cli.running import run
from tests.web.served import serving

TABLE = b"Colour,Size,Ripe\n" + b"red,big,yes\ngreen,big,no\nred,small,yes\n" * 4


def assert_refused(result, words):
    assert (result.status, result.out) == (2, "")
    assert words in result.err
    assert len(result.err.splitlines()) == 1


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["absent.csv"], "There is no file"),
        (["empty.csv"], "empty"),
        (["golf", "--target", "Plya"], "Did you mean 'Play'"),
        (["golf", "--port", "70000"], "70000"),
        (["fruit.csv", "--ignore", "Color"], "Did you mean 'Colour'"),
        (["fruit.csv", "--test-where", "Weight > 1"], "Weight"),
        (["fruit.csv", "--test-file", "absent.csv"], "There is no file"),
        (["--max-depth", "-1"], "depth"),
        (["golf.json", "--data", "fruit.csv"], "Play"),
        (["golf.json", "--max-depth", "-1"], "depth"),
    ],
)
def test_a_mistake_gets_one_message_and_no_address(arguments, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.csv").touch()
    (tmp_path / "fruit.csv").write_bytes(TABLE)
    run("grow", "golf", "-o", "golf.json")
    assert_refused(run(*arguments, "--web"), words)


def test_a_port_in_use_is_refused():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert_refused(run("golf", "--web", "--port", port), f"Can't use port {port}")


def test_a_port_needs_web():
    assert_refused(run("golf", "--port", 8000), "Add --web")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "textual_serve", None)
    assert_refused(run("golf", "--web"), 'pip install ".[web]"')


def test_the_terminal_explorer_loads_nothing_of_the_web():
    code = "import sys, tui_tree.cli.main, tui_tree.cli.explore; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"aiohttp", "textual_serve", "tui_tree.web"}.isdisjoint(loaded)


def test_a_chosen_port_is_used():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with serving("golf", "--port", port) as served:
        assert served.origin == f"http://127.0.0.1:{port}"


async def test_with_no_data_the_bundled_sets_are_offered():
    with serving() as served:
        async with served.tab() as tab:
            await tab.sees("penguins")


async def test_piped_data_opens_in_every_tab():
    with serving("-", "--target", "Ripe", piped=TABLE + b"red,big,yes\n" * 20_000) as served:
        async with served.tab() as first, served.tab() as second:
            await first.sees("20,012")
            await second.sees("20,012")


async def test_a_named_pipe_and_a_piped_test_file_are_read_once(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[TABLE], daemon=True).start()
    with serving(pipe, "--target", "Ripe", "--test-file", "-", piped=TABLE) as served:
        async with served.tab() as tab:
            await tab.sees("Colour")


@pytest.mark.parametrize("more", [[], ["--data", "golf"]])
async def test_a_saved_tree_opens(more, tmp_path):
    run("grow", "golf", "-o", tmp_path / "golf.json")
    with serving(tmp_path / "golf.json", *more) as served:
        async with served.tab() as tab:
            await tab.sees("5 leaves")


async def test_a_last_column_that_cant_be_the_target_is_no_mistake(tmp_path):
    rows = "".join(f"{number % 2},name{number}\n" for number in range(3000))
    (tmp_path / "people.csv").write_text("Stayed,Name\n" + rows)
    assert run("rank", tmp_path / "people.csv", "--target", "Name").status == 2
    with serving(tmp_path / "people.csv") as served:
        async with served.tab() as tab:
            await tab.sees("Stayed")


async def test_names_stay_text_and_no_file_beside_the_data_is_run(tmp_path):
    name, target = "<b>'\"; touch a; $(touch b) $title.csv", "`touch c`"
    (tmp_path / name).write_bytes(TABLE.replace(b"Ripe", target.encode()))
    (tmp_path / "pandas.py").write_text("open('d', 'w')")
    with serving(name, "--target", target, cwd=tmp_path) as served:
        async with served.tab() as tab, aiohttp.request("GET", served.address) as response:
            await tab.sees(target)
            page = await response.text()
    assert "<title>&lt;b&gt;&#39;&#34;; touch a; $(touch b) $title.csv" in page
    assert {path.name for path in tmp_path.iterdir()} == {name, "pandas.py"}
