"""Fractional cases on the screen."""

from tests.ui.screen import exploring

FRACTIONS = {"algorithm": "id3", "gaps": "fractions"}


async def test_the_rows_pane_shows_the_part_of_each_row_that_is_at_a_node():
    async with exploring("watermelon", (100, 40), choices=FRACTIONS) as screen:
        await screen.press("s", "down", "down")
        screen.line_with("Rows", "7.93 in 9 lines", "texture = clear")
        assert screen.text.count("×0.467") == 2


async def test_a_row_with_a_gap_is_predicted_by_a_blend():
    async with exploring("watermelon", (100, 40), choices=FRACTIONS) as screen:
        await screen.press("s", "3", *["down"] * 7, "p", "enter")
        # The root's own share of no is 9/17.
        assert "0.200 × 0.941 + 0.467 × 0.185 + 0.333 × 0.765 = 0.529" in " ".join(
            screen.text.replace("┃", "").replace("│", "").split()
        )
        screen.line_with("texture = clear", "× 0.467, as texture is missing")


async def test_a_typed_split_spreads_gaps_unless_it_places_them():
    async with exploring("watermelon", choices=FRACTIONS) as screen:
        for text, spreads in [("texture = clear", True), ("texture = clear or missing", False)]:
            await screen.press("S", *text, "enter")
            assert screen.app.explorer.tree.root.split.spreads_gaps is spreads


async def test_the_charts_give_the_scaled_gain():
    async with exploring("watermelon", (120, 40), choices=FRACTIONS) as screen:
        await screen.press("e")
        screen.line_with("0.480", "15/17 known", "0.424")
        await screen.press("v")
        assert "missing" not in screen.text


async def test_choosing_c45_brings_fractions_and_the_header_judges_rows_by_their_blends():
    async with exploring("watermelon") as screen:
        await screen.press("A", "right", "right", "enter", "a")
        workspace = screen.app.explorer.workspace
        assert workspace.settings.gaps == "fractions"
        header = screen.line_with("training accuracy").split("accuracy ")[1].split()[0]
        await screen.press("r")
        screen.line_with("training rows", header)
