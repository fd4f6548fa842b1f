"""The segment table, the class of interest, importance, and the ranking's mark for chance."""

import csv
import io

import pytest

import tui_tree
from tests.cli.running import run_json
from tests.ui.screen import exploring
from tests.views.test_using_trees import cells
from tui_tree.drawing.lines import plain
from tui_tree.exporting import export
from tui_tree.reading.options import Roles
from tui_tree.views.importance.text import importance_lines

ID3 = {"algorithm": "id3"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def predictions(screen):
    return screen.app.explorer.tree.predictions.tolist()


async def test_leaves_start_with_the_rarer_class_and_follow_the_cursor():
    async with exploring("titanic", choices=ID3) as screen:
        await screen.press("s", "L")
        assert " ".join(cells(screen, "470", "2.27")) == (
            "1 Yes 470 73% 69–77 2.27 21% 2.27 Sex = Female"
        )
        await screen.press("down")
        assert screen.app.explorer.number == 2
        await screen.press("f")
        assert cells(screen, "1,731", "1.16")[:4] == ["2", "No", "1,731", "79%"]
        await screen.press("-", "enter")
        assert screen.app.explorer.number == 1


async def test_the_export_equals_the_screen():
    choices = ID3 | {"test": 0.3, "max_depth": 2}
    async with exploring("titanic", size=(140, 40), choices=choices) as screen:
        await screen.press("a", "L", "f", "z")
        rows = list(
            csv.DictReader(io.StringIO(export(screen.app.explorer.workspace.model, "leaves")))
        )
        first = screen.lines.index(screen.line_with("condition")) + 1
        assert len(rows) > 4
        for row, line in zip(rows, screen.lines[first:], strict=False):
            words = line.strip("┃▸ ").split()
            assert words[:2] == [row["leaf"], row["prediction"]] and row["condition"] in line
            for name in ("lift", "test_lift", "cumulative_lift", "test_cumulative_lift"):
                assert f"{float(row[name]):.2f}" in words


async def test_a_segment_that_fell_back_is_marked_at_80_columns(folder):
    years = {1: (70, 60, 10, 5), 2: (75, 20, 12, 5)}
    lines = [
        f"{year},{group},{'yes' if row < yeses else 'no'}\n"
        for year, counts in years.items()
        for group, yeses in zip("abcd", counts, strict=True)
        for row in range(100)
    ]
    (folder / "d.csv").write_text("year,g,y\n" + "".join(lines))
    async with exploring(
        "d.csv", roles=Roles("y"), choices=ID3 | {"test_where": "year = 2"}
    ) as screen:
        assert "1 didn't hold up" in await screen.press("a", "L", "down")
        assert "!" in cells(screen, "60%", "50–69", "20%", "13–29", "g = b")
        assert "!" not in cells(screen, "70%", "75%", "g = a")
        assert "test: rows 100, % yes 20%, 95% 13–29, lift 0.71" in await screen.press(" ")


async def test_seen_rows_are_called_so():
    async with exploring("iris", choices=ID3, test_file="iris") as screen:
        await screen.press("s", "L", "z")
        assert "seen so far" in screen.text and "test" not in screen.text


async def test_f_is_one_saved_edit_and_mirrors_a_cutoff():
    async with exploring("titanic", choices=ID3 | {"cutoff": 0.3}) as screen:
        await screen.press("a", "L")
        before = predictions(screen)
        assert "cutoff 0.7. Each leaf predicts as before" in await screen.press("f")
        settings = screen.app.explorer.workspace.model.settings
        assert (settings.focus, settings.cutoff, predictions(screen)) == ("No", 0.7, before)
        await screen.press("u")
        settings = screen.app.explorer.workspace.settings
        assert (settings.focus, settings.cutoff) == ("Yes", 0.3)


async def test_f_says_when_predictions_change():
    choices = ID3 | {"focus": "virginica", "cutoff": 0.4}
    async with exploring("iris", size=(120, 30), choices=choices) as screen:
        assert "drops the cutoff" in await screen.press("s", "L", "f")
        assert "prediction changes in 1 leaf" in await screen.press(*"setosa", "enter")
        await screen.press("f", *"None", "enter")
        assert screen.app.explorer.tree.focus is None


async def test_importance_follows_the_tree_and_leads_to_a_split():
    async with exploring("golf", choices=ID3) as screen:
        assert "no split yet" in await screen.press("I", "enter")
        await screen.press("a")
        # The tree removes all 0.940 bits, and its first split 0.247 of them.
        screen.line_with("Outlook", "26.2%")
        screen.line_with("2 attributes not used")
        await screen.press("enter")
        assert screen.app.explorer.node.split.columns == ("Wind",)


def test_importance_is_printed_only_where_there_is_something_to_compare():
    def printed(**options):
        model = tui_tree.grow("golf", **ID3, **options).model
        return plain(importance_lines(model.tree, model.settings.criterion, 80))

    assert printed().count("36.9%") == 2 and not printed(max_depth=1)


@pytest.mark.parametrize("size", [(60, 16), (80, 24), (120, 40)])
async def test_the_ranking_marks_a_gain_that_chance_would_give(folder, size):
    lines = (f"v{n % 41},{'ab'[n % 2]},{'pq'[n * n % 7 < 2 + n % 2]}\n" for n in range(120))
    (folder / "d.csv").write_text("tail,few,y\n" + "".join(lines))
    records = {each["name"]: each for each in run_json("rank", "d.csv")["attributes"]}
    assert records["tail"]["by_chance"] and not records["few"]["by_chance"]
    async with exploring("d.csv", roles=Roles("y"), size=size, choices=ID3) as screen:
        await screen.press("2", *["down"] * list(records).index("tail"))
        screen.line_with("tail", f"{records['tail']['score']:.3f}?")
        screen.line_with(f"{records['few']['score']:.3f} ")
        assert "? largely chance" in screen.text
        assert size[0] < 80 or "? 41 values get" in screen.text
