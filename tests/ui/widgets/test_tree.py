import re

from tests.ui.screen import ID3, exploring
from tui_tree.language.labels import label


def tree_lines(screen):
    return [line[1:].partition("│▸" if line[0] == "│" else "┃")[0] for line in screen.lines[3:13]]


async def test_a_grown_tree_shows_both_branches_of_its_root_with_whole_conditions():
    async with exploring("cars") as screen:
        await screen.press("H", "enter", "a")
        tree = screen.app.explorer.tree
        for number in (n for n, depth in enumerate(tree.depths) if depth in (1, 2)):
            screen.line_with(f" {label(tree.condition(number))}  ")
        assert "…" not in "".join(tree_lines(screen))


async def test_the_selected_nodes_whole_path_is_in_sight_wherever_the_cursor_goes():
    async with exploring("cars") as screen:
        explorer = screen.app.explorer
        await screen.press("H", "enter", "a", *"+++")
        for _ in range(12):
            await screen.press("pagedown")
            shown = " ".join(tree_lines(screen))
            assert explorer.path
            for condition in explorer.path:
                assert re.search(re.escape(label(condition)) + "( ›|  )", shown), screen.text


async def test_levels_open_and_close():
    async with exploring("titanic", choices=ID3) as screen:
        await screen.press("a")
        assert "Class = 1st" not in "".join(tree_lines(screen))
        assert "Age = Child" not in await screen.press("+")
        screen.line_with("Class = 1st", "145")
        assert "Age = Child" in await screen.press("+")
        assert "Every level is open" in await screen.press("+")
        await screen.press("down", "down", "down", "-", "-")
        screen.line_with("▸├▶ Sex = Female")


async def test_siblings_are_a_key_apart():
    async with exploring("golf") as screen:
        await screen.press("a", "down")
        for key, value in zip("}}}{", ["Rain", "Sunny", "Overcast", "Sunny"], strict=True):
            await screen.press(key)
            screen.line_with("3 Rows", f"Outlook = {value}")


async def test_class_counts_are_written_as_in_the_textbook():
    async with exploring("golf") as screen:
        await screen.press("s", "#")
        screen.line_with("all rows", "[9+, 5−]")
        screen.line_with("Outlook = Sunny", "[2+, 3−]")
        screen.line_with("[Yes +, No −]")
        assert "[9+" not in await screen.press("#")
    async with exploring("penguins") as screen:
        await screen.press("a", "#")
        screen.line_with("all rows", "[152, 68, 124]")
    async with exploring("cars") as screen:
        assert "no classes to count" in await screen.press("#")
