from tests.ui.screen import exploring


async def test_a_says_what_it_chose_and_the_ranking_follows():
    async with exploring("titanic", size=(120, 40)) as screen:
        screen.line_with("Class", "4 branches")
        await screen.press("a")
        explorer = screen.app.explorer
        screen.line_with(f"auto chose {len(explorer.tree.leaves)} leaves, two-way splits")
        screen.line_with("in use", "the best")
        assert "4 branches" not in screen.text
        assert "Brier score against size" in await screen.press("X")
        await screen.press("escape", "H", "enter")
        screen.line_with("Grown again without them", "auto chose")
        await screen.press("u", "u")
        screen.line_with("Class", "4 branches")


async def test_the_form_keeps_auto_s_choices_apart_from_the_user_s():
    async with exploring("penguins", size=(120, 40)) as screen:
        await screen.press("a")
        explorer = screen.app.explorer
        chosen = explorer.workspace.settings
        assert f"auto: {chosen.max_leaves}" in await screen.press("A")
        await screen.press("enter")
        assert explorer.workspace.settings == chosen
        to_max_leaves = ["A", *["down"] * 7]
        await screen.press(*to_max_leaves, "3", "enter", "a")
        assert (len(explorer.tree.leaves), explorer.workspace.settings.given) == (
            3,
            ("max_leaves",),
        )
        screen.line_with("at the limit of 3 leaves")
        await screen.press(*to_max_leaves, "backspace", "enter", "a")
        assert explorer.workspace.settings == chosen


async def test_a_small_table_and_an_impure_leaf_are_explained():
    async with exploring("golf", size=(120, 40), choices={"max_depth": 1}) as screen:
        text = " ".join((await screen.press("a")).split())
        assert "too few to validate" in text
        assert "2 leaves are not pure" in text
