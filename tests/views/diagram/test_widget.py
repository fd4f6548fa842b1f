from tests.ui.screen import ID3, exploring


async def test_the_diagram_and_the_other_panes_follow_each_other():
    async with exploring("golf") as screen:
        await screen.press("a", "d", "down", "right", "right")
        screen.line_with("▸", "Outlook = Sunny")
        screen.line_with("┃ Humidity? ")
        await screen.press("1", "{")
        screen.line_with("┃ Wind? ")
        await screen.press("3", "space")
        assert "Strong" not in "".join(screen.lines[9:])
        line = screen.line_with("Humidity?")
        await screen.click(line.index("Humidity?"), screen.lines.index(line))
        screen.line_with("▸", "Outlook = Sunny")


async def test_a_large_diagram_scrolls_to_the_selected_node():
    async with exploring("cars", choices=ID3) as screen:
        await screen.press("H", "enter", "a", *"++++", "G", "d")
        screen.line_with("┃ displacement <= 350.5? ┃")
        await screen.press("home")
        screen.line_with("displacement <= 189.5?")
