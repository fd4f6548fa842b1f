import ast
from pathlib import Path

import pyte
import pytest
from rich.cells import cell_len
from rich.color import ColorSystem

import tui_tree
from tests.ui.screen import exploring
from tui_tree.drawing.palette import FILLS, MARKS
from tui_tree.ui.terminal.ascii import to_ascii
from tui_tree.ui.terminal.painter import Painter
from tui_tree.ui.theme import DARK


def terminal(size):
    screen = pyte.Screen(*size)
    stream = pyte.ByteStream(screen)
    stream.feed(b"\x1b[?7l")
    return screen, stream


def cells(screen):
    return [[screen.buffer[y][x] for x in range(screen.columns)] for y in range(screen.lines)]


async def test_changes_add_up_to_the_whole_frame():
    size, painter = (100, 30), Painter(ColorSystem.TRUECOLOR, is_ascii=False)
    shown, stream = terminal(size)
    async with exploring("penguins", size) as screen:
        for key in ["s", "down", "s", "?", "escape", "tab", "down", "z", "z", "3", "end"]:
            await screen.press(key)
            frame = screen.app.canvas.frame
            stream.feed(painter.changes(frame, DARK))
            assert shown.display == screen.lines
            assert painter.changes(frame, DARK) == b""
    whole, stream = terminal(size)
    stream.feed(Painter(ColorSystem.TRUECOLOR, is_ascii=False).changes(frame, DARK))
    assert cells(shown) == cells(whole)
    assert shown.buffer[0][1].fg == "b79cff"


@pytest.mark.parametrize(
    ("data", "size", "colours"),
    [
        ("mushroom", (80, 24), ColorSystem.TRUECOLOR),
        ("mushroom", (160, 48), ColorSystem.TRUECOLOR),
        ("penguins", (160, 48), ColorSystem.EIGHT_BIT),
    ],
)
async def test_a_cursor_move_sends_at_most_8_kb(data, size, colours):
    painter, sizes = Painter(colours, is_ascii=False), []
    async with exploring(data, size) as screen:
        await screen.press("a", "down")
        painter.changes(screen.app.canvas.frame, DARK)
        for _ in range(12):
            await screen.press("down")
            sizes.append(len(painter.changes(screen.app.canvas.frame, DARK)))
    assert 0 < max(sizes) <= 8000


@pytest.mark.parametrize(
    ("text", "expected"),
    [("┏━┓│", "+=+|"), ("log₂ Σ", "log2 S"), ("café 合計", "cafe ????"), ("⠀⠉⣀⣿", " '.:")],
)
def test_ascii_keeps_every_width(text, expected):
    assert to_ascii(text) == expected


@pytest.mark.parametrize("patterns", [FILLS, MARKS])
def test_classes_stay_distinct_in_ascii(patterns):
    assert len(set(to_ascii(patterns))) == len(patterns)


def test_every_glyph_that_is_drawn_has_a_swap():
    package = Path(tui_tree.__file__).parent
    glyphs = {
        glyph
        for part in ("ui", "render", "classroom")
        for path in (package / part).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        for glyph in node.value
        if not glyph.isascii() and glyph.isprintable()
    }
    assert "█" in glyphs
    assert [glyph for glyph in glyphs if "?" in to_ascii(glyph)] == []
    assert all(len(to_ascii(glyph)) == cell_len(glyph) for glyph in glyphs)
