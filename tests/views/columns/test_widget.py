from tests.ui.screen import exploring
from tui_tree.reading.options import Roles


def ranked(screen):
    return {entry.name: entry for entry in screen.app.explorer.view.ranking.entries}


async def find(screen, name):
    await screen.press("/", *name, "enter")


async def test_each_column_is_described():
    async with exploring("penguins", size=(130, 36)) as screen:
        await screen.press("C")
        mass = screen.line_with("body_mass_g", "2700 to 6300, median 4050")
        assert mass.split()[2:6] == ["used", "numbers", "94", "2"]
        screen.line_with("species", "target", "categories")


async def test_space_ignores_a_column_and_undo_brings_its_splits_back():
    async with exploring("titanic") as screen:
        await screen.press("s", "C")
        await find(screen, "sex")
        assert "'Sex' is now ignored. Its splits are gone" in await screen.press(" ")
        assert list(ranked(screen)) == ["Class", "Age"]
        assert "now used" in await screen.press(" ") and "Sex" in ranked(screen)
        await screen.press("u", "u")
        assert screen.app.explorer.tree.columns == ("Sex",)


async def test_kinds_change_both_ways():
    async with exploring("penguins") as screen:
        await screen.press("C")
        await find(screen, "year")
        await screen.press("enter", *"categories", "enter")
        assert ranked(screen)["year"].ways == 3
        await screen.press("enter", *"numbers", "enter")
        assert ranked(screen)["year"].split.threshold in (2007.5, 2008.5)
        await find(screen, "island")
        assert "can't be read as numbers" in await screen.press("enter", *"numbers", "enter")


async def test_the_weight_and_the_target_change():
    async with exploring("titanic") as screen:
        explorer = screen.app.explorer
        await screen.press("C")
        await find(screen, "freq")
        await screen.press(" ")
        assert explorer.workspace.train.size == explorer.workspace.table.length
        await screen.press("enter", *"weight", "enter")
        assert explorer.workspace.train.size == 2201
        await find(screen, "class")
        await screen.press("enter", *"target", "enter")
        assert explorer.tree.classes == ("1st", "2nd", "3rd", "Crew")
        assert "Make another column the target first" in await screen.press(" ")


async def test_an_identifier_can_be_used():
    async with exploring("golf") as screen:
        await screen.press("C")
        screen.line_with("set aside as an identifier")
        await screen.press("enter", *"use it", "enter")
        assert list(ranked(screen))[:2] == ["Outlook", "Day"]


async def test_notes_on_the_file_and_on_columns(tmp_path):
    rows = "".join(f"{n * 7 % 31},{'ab'[n % 2]}\n" for n in range(30))
    (data := tmp_path / "d.csv").write_text(f"Exported on Monday\n\nx,y\n{rows}oops,a\n")
    async with exploring(str(data), roles=Roles("y")) as screen:
        notes = screen.app.explorer.workspace.notes
        assert {note.column for note in notes} == {None, "x"}
        for key in "CN":
            await screen.press(key)
            assert all(note.text[:40] in screen.text for note in notes)


async def test_a_new_column_widens_the_names():
    async with exploring("iris", size=(130, 36)) as screen:
        await screen.press("C", "%", *"petal_length_squared = petal_length ^ 2", "enter")
        assert "petal_length_squared" in screen.line_with("used", "numbers", "= petal_length ^ 2")
