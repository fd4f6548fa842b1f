import ast
from pathlib import Path

import pytest
from textual.app import App
from textual.drivers.linux_driver import LinuxDriver
from textual.screen import Screen
from textual.widgets import Footer

import tui_tree
from tests.ui.screen import exploring


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (["S", *"Class = 3rd", "enter"], "2 leaves"),
        ([":", *"next step", "enter", "n"], "5 leaves"),
        (["t", *"Sex", "enter", "s"], "target Sex"),
        (["?", "s", "escape", "A", "a", "escape", "/", *"sax", "escape"], "1 leaf"),
    ],
)
async def test_keys_typed_ahead_reach_their_dialog_and_nothing_behind_it(typed, shown):
    async with exploring("titanic") as screen:
        assert shown in await screen.press_at_once(*typed)
        assert not screen.app.dialog


async def test_alt_keys_and_pasted_text_edit_nothing():
    async with exploring("golf") as screen:
        await screen.press("alt+s", "alt+a", "meta+n")
        await screen.paste("s\na\n")
        screen.line_with("1 leaf")


def test_the_only_private_names_of_textuals_keep_data_out_of_a_crash_report():
    theirs = [App(), Screen(), Footer(), LinuxDriver]
    private = {name for each in theirs for name in dir(each) if name[0] == "_" != name[1]}
    package, used = Path(tui_tree.__file__).parent, set()
    for path in [*package.glob("ui/**/*.py"), *package.glob("views/*/widget.py")]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("textual"):
                assert "._" not in node.module, path
            used.add(getattr(node, "attr", None) or getattr(node, "name", None))
    used.remove("_exit")  # That is os._exit.
    assert used & private == {"_handle_exception", "_fatal_error"}
