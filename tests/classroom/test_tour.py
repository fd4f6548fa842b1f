import random

from tests.ui.screen import exploring
from tui_tree.classroom.actions import classroom_actions
from tui_tree.drawing.lines import plain, wrapped


def touring(folder, source=None, then="tour"):
    options = {"more_actions": classroom_actions(folder, None), "work_folder": folder}
    return exploring(source, then=then, app_options=options)


def banner(screen):
    line = screen.app.guide.banner()
    assert len(wrapped(line, 58)) <= 4, "It must fit the smallest screen."
    return plain([line])


async def test_doing_as_it_says_builds_the_textbook_tree(tmp_path):
    script = [
        ("1/11", "0.940", "]"),
        ("2/11", "0.152", "["),
        ("3/11", "0.247", "w"),
        ("4/11", "= 0.24675", "e"),
        ("5/11", "0.247", "e"),
        ("6/11", "Outlook", "s"),
        ("7/11", "leaf", "down"),
        ("8/11", "pure", "down"),
        ("9/11", "Wind now gains 0.971", "s"),
        *[("10/11", "Your turn", "down")] * 3,
        ("10/11", "Humidity", "s"),
    ]
    async with touring(tmp_path) as screen:
        for number, words, key in script:
            said = banner(screen)
            assert number in screen.text
            assert words in said
            assert f"ress {key.replace('down', '↓')} " in said
            assert "Hint " in await screen.press("enter")
            assert banner(screen) == said
            assert "Hint " not in await screen.press(key)
        assert "all 5 leaves are pure" in banner(screen)
        assert "Tour" not in await screen.press("Q", "enter")
        assert "Tour" not in await screen.press("escape", "escape")


async def test_it_leads_back_from_a_poor_split_or_another_criterion(tmp_path):
    async with touring(tmp_path) as screen:
        await screen.press("]", "]", "s")
        assert "split on Wind, but Outlook would do better" in banner(screen)
        await screen.press("u", "b")
        assert "Press u" in banner(screen)
        await screen.press("u", "a")
        assert "Finished" in banner(screen)
        await screen.press("u", "[", "[")
        assert "3/11" in banner(screen)


async def test_it_starts_from_the_start_screen_and_the_palette(tmp_path):
    async with touring(tmp_path, then=None) as screen:
        await screen.type("tour")
        assert "Tour 1/11" in await screen.press("enter")
    async with touring(tmp_path, "iris", then=None) as screen:
        await screen.type(":tour")
        assert "Tour 1/11" in await screen.press("enter")
        await screen.type("oiris")
        assert "Tour" not in await screen.press("enter")


async def test_earlier_work_on_golf_is_not_written_over(tmp_path):
    async with touring(tmp_path, "golf", then=None) as screen:
        await screen.type("]s:tour")
        await screen.press("enter", "s")
    (kept,) = tmp_path.glob("*.json")
    assert "Humidity" in kept.read_text().split('"nodes"')[1]


async def test_wandering_never_leaves_a_student_without_a_key_to_press(tmp_path):
    keys = random.Random(1).choices([*"[]swexuanz123b ", "up", "down", "down", "left"], k=250)
    async with touring(tmp_path) as screen:
        for key in keys:
            await screen.press(key)
            assert "ress " in banner(screen)


async def test_it_comes_first_for_someone_new(tmp_path):
    async with touring(tmp_path / "toured", then=None) as screen:
        assert screen.chosen.startswith("tour")
        assert "Tour 1/11" in await screen.press("enter")
    async with touring(tmp_path / "worked", "iris", then=None) as screen:
        await screen.press("s")
    for folder in ("toured", "worked"):
        async with touring(tmp_path / folder, then=None) as screen:
            assert screen.chosen.startswith("golf")
            screen.line_with("tour", "guided minutes")


async def test_escape_asks_before_ending_it_and_enter_then_does_what_it_used_to(tmp_path):
    async with touring(tmp_path) as screen:
        screen.line_with("Enter hint")
        assert "1 leaf" in await screen.press("2", "enter")
        for answer in ("enter", "escape"):
            assert "End the tour?" in await screen.press("escape")
            assert "Tour 1/11" in await screen.press(answer)
        assert "Tour" not in await screen.press("escape", "down", "enter")
        assert "hint" not in screen.text
        assert "3 leaves" in await screen.press("2", "enter")


async def test_the_chart_step_allows_for_a_branch_above_the_line(tmp_path):
    """Sunny and Rain have an entropy of 0.971, and the root 0.940."""
    async with touring(tmp_path) as screen:
        await screen.press("e")
        assert "less what sticks out above it, is the gain, 0.247" in banner(screen)
        for _ in range(3):
            await screen.press("]")
            assert "less what sticks out" in banner(screen)
        await screen.press("]")
        assert "The space under the line is the gain, 0.245" in banner(screen)
