import pytest
from textual import events

from tests.ui.screen import exploring


async def drag_over(screen, text):
    line = screen.line_with(text)
    x, y = line.index(text), screen.lines.index(line)
    await screen.point(events.MouseDown, x, y)
    await screen.point(events.MouseMove, x + len(text) - 1, y)
    await screen.point(events.MouseUp, x + len(text) - 1, y)


@pytest.mark.parametrize("text", ["Outlook = Sunny", "0.152", "14 rows"])
async def test_text_is_selected_and_copied_and_then_the_same_key_quits(text):
    async with exploring("golf") as screen:
        await screen.press("s")
        await drag_over(screen, text)
        assert "Copied" in await screen.press("ctrl+c")
        assert screen.app.clipboard == text
        assert screen.app.explorer.number == 0
        await screen.press("ctrl+c")
        assert screen.has_quit


async def test_every_cell_has_the_themes_ground():
    async with exploring("golf") as screen:
        for keys in ("s", "w", "A"):
            await screen.press(keys)
            assert all(part.style.bgcolor for strip in screen.strips for part in strip)


@pytest.mark.parametrize("keys", ["wsjw", "zsjjz"])
async def test_a_pane_that_was_hidden_comes_back_up_to_date(keys):
    async with exploring("golf") as screen:
        await screen.press(*keys)
        assert "Sunny     Hot" not in screen.text
        assert screen.text == await screen.drawn_afresh()
