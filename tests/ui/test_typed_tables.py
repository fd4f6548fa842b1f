"""A table that is typed, pasted or edited."""

import pickle

import pytest

import tui_tree
from tests.cli.running import run, run_json
from tests.ui.screen import ID3, exploring
from tui_tree.reading.bundled import BUNDLED
from tui_tree.reading.options import Roles
from tui_tree.reading.read import read
from tui_tree.reading.typed import LONGEST, table_text
from tui_tree.storage.saved import load_model, save_model
from tui_tree.workspace.reopening import reopened
from tui_tree.workspace.retyping import retyped, text_to_edit, with_text
from tui_tree.workspace.state import begin

ROWS = [["sky cover", "wind", "play"], ["very dull", "3", "no"], ["clear", "4", "yes"]]
ROWS += [["clear", "9", "yes"], ["very dull", "5", "no"]]
SHEET = "".join("\t".join(row) + "\r\n" for row in ROWS)
FORMS = {
    "a spreadsheet": SHEET,
    "commas": SHEET.replace("\t", ", "),
    "an exam paper": "\n" + "".join("   ".join(c.ljust(9) for c in row) + "\n" for row in ROWS),
    "markdown": "\n".join(
        "| " + " | ".join(row) + " |" for row in [ROWS[0], ["---"] * 3, *ROWS[1:]]
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_tables_text_is_data_for_a_command_and_for_python(form):
    top = run_json("rank", FORMS[form])["attributes"][0]
    assert (top["name"], top["score"]) == ("sky cover", pytest.approx(1))
    assert tui_tree.grow(FORMS[form], "play").predict("sky cover,wind\nclear,1").tolist() == ["yes"]


def test_it_is_saved_with_the_tree_but_not_pickled_or_exported(tmp_path):
    tree = tui_tree.grow(SHEET + "hailstorm\t1\t\n", "play", test=0.25)
    tree.save(path := tmp_path / "tree.json")
    assert tui_tree.load(path).evaluate() == tree.evaluate()
    assert run("prune", path).status == 0
    assert b"hailstorm" not in pickle.dumps(tree)
    assert "hailstorm" not in tree.export("report") + tree.export("python")


def test_too_long_a_text_is_refused():
    with pytest.raises(tui_tree.UserError, match="at most 100,000"):
        tui_tree.rank("a,b\n" + "1,2\n" * LONGEST)


@pytest.mark.parametrize("name", ["golf", "penguins", "cars", "titanic", "watermelon"])
def test_a_table_that_is_not_changed_reads_back_the_same(name):
    before = read(name)
    after = retyped(before, text_to_edit(before))

    def cells(reading):
        columns = reading.table.columns
        return [(c.name, c.kind, list(map(c.cell, range(reading.table.length)))) for c in columns]

    assert cells(after) == cells(before)


async def test_a_pasted_table_opens_and_is_there_next_time():
    async with exploring() as screen:
        await screen.press(*"paste", "enter")
        await screen.paste(SHEET + "\x1b[2J\t1\tno")
        screen.line_with("5 rows of 3 columns")
        assert "\x1b" not in screen.text
        await screen.press("f2", "enter")
        screen.line_with("typed table", "5 rows", "target play")
    async with exploring() as screen:
        await screen.press(*"paste", "enter", "down", "enter")
        screen.line_with("typed table", "5 rows", "target play")


async def test_keys_sent_for_a_paste_only_type_and_one_esc_loses_nothing():
    async with exploring() as screen:
        await screen.press(*"paste", "enter", "a", "tab", "q", "enter", "1", "tab", "2", "escape")
        screen.line_with("Esc again")
        assert screen.app.dialog.area.text == "a\tq\n1\t2"
        assert "Open a file" in await screen.press("escape")


async def test_a_noisy_day_moves_the_gains_and_leaves_the_file_alone(tmp_path):
    (path := tmp_path / "golf.csv").write_bytes(original := BUNDLED["golf"].path.read_bytes())
    async with exploring(str(path), roles=Roles("Play"), choices=ID3) as screen:
        await screen.press("s", "@", *["down"] * 16)
        await screen.paste("15, Overcast, Hot, High, Weak, No")
        await screen.press("ctrl+s")
        screen.line_with("golf, edited", "15 rows")
        # 0.971 before, less two thirds of that, less a third of the 0.722 that Overcast now has.
        screen.line_with("Outlook", "0.083")
        screen.line_with("Overcast", "5")
        assert "0.247" in await screen.press("u")
        await screen.press("U")
    assert path.read_bytes() == original
    async with exploring(str(path), roles=Roles("Play")) as screen:
        screen.line_with("14 rows")
        await screen.press("R")
        screen.line_with("golf, edited", "15 rows")


async def test_an_edit_that_loses_the_target_is_not_taken_and_a_large_table_is_refused():
    async with exploring("golf") as screen:
        await screen.press("@", "end", "x", "f2")
        screen.line_with("no column 'Play'")
    async with exploring("mushroom") as screen:
        assert "at most 100,000" in await screen.press("@")


AWKWARD = {
    "a.csv": "day;kg;word;y\n13/01/2024;1,250 kg;NA;a\n"
    "20/03/2024;2,5 kg;Yes;b\n14/01/2024;1 kg;yes;a\n",
    "b.arff": "@relation r\n@attribute w {null,NA,Yes,yes}\n@attribute y {a,b}\n"
    "@data\nnull,a\nYes,b\nyes,a\n?,b\n",
    "c.tab": "name\tsky\ty\nd\td\td\nmeta\t\tclass\np\tsun\ta\nq\train\tb\n",
}


@pytest.mark.parametrize("name", AWKWARD)
def test_an_edited_table_is_still_read_as_its_file_was(name, tmp_path):
    (tmp_path / name).write_text(AWKWARD[name])
    before = begin(read(tmp_path / name), Roles("y"))
    save_model(with_text(before, text_to_edit(before.reading)).model, tmp_path / "tree.json")
    after = reopened(load_model(tmp_path / "tree.json"))
    assert after.reading.formats == before.reading.formats
    assert after.train.set_aside == before.train.set_aside
    assert text_to_edit(before.reading) == table_text(after.table, after.reading.formats)


def test_a_tree_on_a_typed_table_is_marked_and_says_how_it_was_shaped(tmp_path):
    tui_tree.grow(SHEET, "play", algorithm="id3", where="wind < 9").save(tmp_path / "tree.json")
    marks = run("mark", tmp_path).out
    assert "where wind < 9" in marks and "typed or edited" in marks


async def test_the_prediction_outlives_its_row():
    async with exploring("golf", choices=ID3) as screen:
        await screen.press("a", "@", *["down"] * 16)
        await screen.paste("15, Overcast, Hot, High, Weak, No")
        assert "row 15" in await screen.press("f2", "3", "end", "p", "enter")
        assert "a typed row" in await screen.press("u")
