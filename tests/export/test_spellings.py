"""The Python export reads every cell as `predict` does."""

import subprocess
import sys
from datetime import UTC, datetime, time, timedelta, timezone

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.export.models import CASES, grown
from tests.export.test_agreement import by_tree, in_python
from tests.reading.samples import contents, notes
from tests.reading.spellings import JUNK, UNITS, as_file, spelled_date, spelled_number, with_a_slip
from tui_tree.exporting import export
from tui_tree.reading.options import ReadOptions, Roles
from tui_tree.reading.read import read_like

# The only notes under which the manual lets a file's other rows change a cell.
OVERRULED = ("unlike in training", "fit both day first and month first")


def trained_on(cells, separator=",", **options):
    """A tree with a leaf for each cell."""
    rows = [("x", "y"), *((cell, f"class {n}") for n, cell in enumerate(cells))]
    options = ReadOptions(header=True, separator=separator, **options)
    return grown(as_file(rows, separator), Roles("y", use=("x",)), options)


def new_data(model, cells, separator=","):
    file = as_file([("x", "k"), *((cell, "k") for cell in cells)], separator)
    options = ReadOptions(header=True, separator=separator, skip=0, totals="keep", units="keep")
    return read_like(file, model.formats, ["x"], options)


def exported_values(model, cells):
    module = {}
    exec(export(model, "python"), module)
    read, *how = module["COLUMNS"]["x"]
    return [read(cell, *how) for cell in cells]


def values(reading):
    return [reading.table["x"].cell(row) for row in range(reading.table.length)]


@settings(max_examples=120)
@given(st.randoms(use_true_random=True), st.booleans())
def test_generated_spellings(random, are_dates):
    def any_style():
        if are_dates:
            return (random.choice(["dmy", "mdy", "ymd"]),)
        return random.choice(".,"), random.choice(list(UNITS))

    spell, style = spelled_date if are_dates else spelled_number, any_style()
    training = [spell(random, *style)[0] for _ in range(12)]
    options = {"date" if are_dates else "numeric": ("x",)}
    if random.random() < 0.3:
        options["missing"] = ("-999", "9,999", "inf", training[0])
    if are_dates and style == ("ymd",):
        options["date_order"] = "ymd"
    model = trained_on(training, random.choice(",;"), **options)

    cells = [*training[:4], *random.sample(JUNK, 2), random.choice(["-999.0", "9999", "1.234"])]
    cells += [spell(random, *any_style())[0] for _ in range(5)]
    cells += [with_a_slip(random, spell(random, *style)[0]) for _ in range(3)]
    exported = exported_values(model, cells)
    for cell, value in zip(cells, exported, strict=True):
        alone = new_data(model, [cell], random.choice(",;"))
        assert values(alone) == [value] or OVERRULED[1] in notes(alone), cell
    whole = new_data(model, cells, random.choice(",;"))
    if not any(note in notes(whole) for note in OVERRULED):
        assert values(whole) == exported
        assert in_python(model, [{"x": cell} for cell in cells]) == by_tree(model, whole.table)


@pytest.mark.parametrize(
    ("training", "cells", "expected"),
    [
        (["1", "300"], ["$200", "5 kg", "6 kg"], ["200", "5", "6"]),
        (["1 kg", "9 kg"], ["7 kg", "5 lb", "6 lb", "8"], ["7", "", "", "8"]),
        (["1,5", "2,5"], ["1.234", "7"], ["1234", "7"]),
        (["1", "300"], ["<5", ">= 7", "10+", "<true", "<<5"], ["5", "7", "10", "", ""]),
        (["01", "02"], ["1", "2.0", "002", "3.0"], ["01", "02", "02", "3.0"]),
        (["2024-01-01", "2024-03-01"], ["45322", "20240201"], ["2024-01-31", "2024-02-01"]),
        (["25/01/2024", "26/06/2024"], ["01/06/2024", "01/13/2024"], ["2024-06-01", "2024-01-13"]),
    ],
)
def test_a_cell_does_not_depend_on_its_neighbours(training, cells, expected):
    model = trained_on(training, ";")
    whole = new_data(model, cells)
    assert contents(whole.table)["x"] == expected
    assert [contents(new_data(model, [cell]).table)["x"][0] for cell in cells] == expected
    assert exported_values(model, cells) == values(whole)


@pytest.mark.parametrize(
    ("training", "cells", "note"),
    [
        (["1,5", "2,5"], ["1.234", "2.5", "3.5"], "unlike in training"),
        (["1,5", "2,5"], ["1.234"], "use --decimal ."),
        (["1 kg", "9 kg"], ["5 lb"], "'5 lb'"),
        (["2024-01-01", "2024-03-01"], ["01/02/2024", "25/12/2024"], "read day first"),
        (["25/01/2024", "26/06/2024"], ["01/06/2024", "01/13/2024"], "'01/13/2024'"),
    ],
)
def test_a_doubtful_cell_gets_a_note(training, cells, note):
    assert note in notes(new_data(trained_on(training, ";"), cells))


EAST = timezone(timedelta(hours=5, minutes=30, seconds=7))


@pytest.mark.parametrize(
    "training",
    [["1,5", "2,5"], ["2024-01-01", "2024-03-01"], ["true", "false"], ["1e-7", "2024-01-31", "a"]],
    ids=["numbers", "dates", "booleans", "categories"],
)
@pytest.mark.parametrize(
    "column",
    [
        [1.234, 1e-7, -0.0, 45322.5, np.inf, None],
        np.array([0.1, 2], np.float32),
        pd.array([0, 1, 45322, None], "Int64"),
        [True, False, None],
        [datetime(2024, 1, 31), datetime(2024, 1, 31, 1, 2, 3, 4), None],
        [datetime(2024, 1, 31, 2, tzinfo=EAST), None],
        [datetime(2024, 1, 31, tzinfo=UTC).date(), None],
    ],
    ids=["floats", "float32", "whole", "booleans", "moments", "zoned", "days"],
)
def test_values_that_are_not_text(training, column):
    model, frame = trained_on(training, ";"), pd.DataFrame({"x": column})
    assert exported_values(model, list(frame["x"])) == values(
        read_like(frame, model.formats, ["x"])
    )


def test_a_duration_is_its_seconds():
    assert exported_values(trained_on(["1", "100"]), [timedelta(minutes=1), pd.NaT]) == [60, None]


def test_a_time_of_day_is_its_seconds():
    model = grown(pd.DataFrame({"x": [time(9), time(17)], "y": ["a", "b"]}))
    cells = [time(9, 30), "9:30", "09:30:05", 7]
    assert exported_values(model, cells) == [34_200, 34_200, 34_205, 7]
    assert values(new_data(model, cells)) == [34_200, 34_200, 34_205, 7]


def test_the_export_runs_with_no_packages(tmp_path):
    model = grown(CASES / "reading" / "plural_unit.csv")
    (tmp_path / "t.py").write_text(export(model, "python") + "print(predict({'r': '6 rooms'}))")
    ran = subprocess.run([sys.executable, "-IS", tmp_path / "t.py"], capture_output=True, text=True)
    assert ran.stdout == "large\n"


def test_the_export_holds_only_what_its_columns_need():
    code = export(trained_on(["a", "b"]), "python")
    assert "def read_category" in code
    assert "read_number" not in code
    assert "read_date" not in code
