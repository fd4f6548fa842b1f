import ast
from pathlib import Path

import pytest
from rich.cells import cell_len

import tui_tree
from tui_tree.drawing.palette import FILLS, MARKS
from tui_tree.ui.terminal.ascii import to_ascii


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
        for part in ("ui", "views", "drawing", "describing", "language", "classroom")
        for path in (package / part).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        for glyph in node.value
        if not glyph.isascii() and glyph.isprintable()
    }
    assert "█" in glyphs
    assert [glyph for glyph in glyphs if "?" in to_ascii(glyph)] == []
    assert all(len(to_ascii(glyph)) == cell_len(glyph) for glyph in glyphs)
