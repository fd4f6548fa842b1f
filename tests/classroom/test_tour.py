import random

import pytest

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


@pytest.mark.parametrize(
    ("tour", "own_keys", "presses"), [("tour", "[]we", 250), ("forest tour", "HXf", 80)]
)
async def test_wandering_never_leaves_a_student_without_a_key_to_press(
    tour, own_keys, presses, tmp_path
):
    keys = [*own_keys, *"sxuanz123b ", "up", "down", "down", "left", "enter"]
    async with touring(tmp_path, then=tour) as screen:
        for key in random.Random(1).choices(keys, k=presses):
            await screen.press(*[key, "enter"] if key == "H" else [key])
            await screen.close_dialogs()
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
            screen.line_with("Type a table")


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


async def test_the_second_goes_from_overfitting_through_pruning_to_a_forest(tmp_path):
    script = [
        ("1/10", "hold out", "H"),
        ("1/10", "Enter", "enter"),
        ("2/10", "other 280 rows", "a"),
        ("3/10", "100% of the training rows", "X"),
        ("4/10", "prune", "enter"),
        ("5/10", "forest", "f"),
        ("6/10", "100 unpruned trees", "right"),
        ("6/10", "outvoted", "space"),
        ("7/10", "random sample", "space"),
        ("8/10", "out-of-bag", "space"),
        ("9/10", "importance", "f"),
        ("10/10", "Finished", "escape"),
    ]
    names = {"right": "→", "escape": "Esc", "enter": "Enter", "space": "Space"}
    async with touring(tmp_path, then="forest tour") as screen:
        found = {}
        for number, words, key in script:
            said = banner(screen)
            assert number in said
            assert words in said
            assert f" {names.get(key, key)} " in said
            found[number] = screen.app.explorer.workspace
            if key == "right":
                view = screen.app.main.lower
                assert view.shown.errors[-1] < view.single() - 0.05
            await screen.press(key)
        assert "Tour" not in screen.text
    full, pruned = found["3/10"], found["5/10"]
    assert full.test_fit.figure() < min(0.8, pruned.test_fit.figure())
    assert len(pruned.tree.leaves) < len(full.tree.leaves) / 2
    assert not pruned.is_test_seen
    assert not list(tmp_path.glob("*.json"))


async def test_the_second_leads_back_from_a_tree_with_no_test(tmp_path):
    async with touring(tmp_path, then=None) as screen:
        await screen.type("forest tour")
        await screen.press("enter", "a")
        assert "A fair test needs" in banner(screen)
        await screen.press("u", "H", "enter", "s", "down")
        assert "Press 1, Home and then a" in banner(screen)
        await screen.press("1", "home", "a", "d")
        assert "Have a look around" in banner(screen)
        await screen.press("escape", "X", "1")
        assert "Press 3 and then Enter" in banner(screen)
        assert "Hint" in await screen.press("enter")
