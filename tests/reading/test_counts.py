"""A file with counts is read as its repeated rows are."""

from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.reading.samples import contents, kinds, notes, opened
from tests.reading.spellings import JUNK, UNITS, as_file, spelled_date, spelled_number
from tui_tree.reading.options import ReadOptions
from tui_tree.reading.read import read

COUNT_WORDS = Path(__file__).parent.parent / "cases" / "reading" / "count_words.csv"
WORDS = [["yes", "Yes", "YES", "no", "No"], ["EU", "US", "NA", "Asia"], ["true", "FALSE", "maybe"]]


def random_cells(random, length):
    decimal, unit = random.choice(".,"), random.choice(list(UNITS))
    order, words = random.choice(["dmy", "mdy"]), random.choice(WORDS)
    spell = random.choice(
        [
            lambda: spelled_number(random, decimal, unit)[0],
            lambda: spelled_number(random, random.choice(".,"), random.choice(["$", "kg"]))[0],
            lambda: random.choice(["1", "2", "3", "1.234", f"2{decimal}5", f"7{decimal}25"]),
            lambda: spelled_date(random, order)[0],
            lambda: random.choice(["01/02/2024", "03/04/2024", "25/12/2024", "12/26/2024"]),
            lambda: random.choice(words),
        ]
    )
    return [spell() if row < 2 or random.random() < 0.8 else "many" for row in range(length)]


@settings(max_examples=200)
@given(st.randoms(use_true_random=True))
def test_counts_are_read_as_repeated_rows(random):
    length, separator = random.randrange(3, 12), random.choice(",;\t")
    counts = [random.choice([1, 3, 250]), *random.choices([0, 0, 1, 2, 40, 250], k=length - 1)]
    lines = list(zip(*(random_cells(random, length) for _ in "abc"), strict=True))
    lines[-1] = (random.choice(JUNK), *lines[-1][1:])
    with_counts = [(*line, n) for line, n in zip(lines, counts, strict=True)]
    source_rows = [row for row, n in enumerate(counts) for _ in range(n)]
    options = ReadOptions(separator=separator, header=True, skip=0, totals="keep", units="keep")

    counted = read(as_file(["abcn", *with_counts], separator), options).with_counts("n")
    repeated = read(as_file(["abc", *(lines[row] for row in source_rows)], separator), options)
    assert counted.formats[:3] == repeated.formats
    found = contents(counted.table)
    for name, cells in contents(repeated.table).items():
        assert [found[name][row] for row in source_rows] == cells


def test_words_that_are_rare_among_the_cases_are_strays():
    lines = read(COUNT_WORDS)
    counted = lines.with_counts("n")
    assert kinds(lines)[0] == "categorical"
    assert contents(counted.table)["dose"] == ["1", "2", "3", "4", "", ""]
    assert "'low' in row 5" in notes(counted)
    assert counted.table["y"] is lines.table["y"]
    assert counted.fingerprint == lines.fingerprint
    assert counted.with_counts("n") is counted
    assert counted.with_counts(None) is lines


def test_counts_outlast_a_change_of_kinds():
    counted = opened("x,w,n\n1,yes,1\n2,yes,1\n3,YES,5\n").with_counts("n")
    changed = counted.with_kinds(ReadOptions(categorical=("x",)))
    assert changed.table["x"].levels == ("1", "2", "3")
    assert changed.table["w"] is counted.table["w"]
    assert changed.table["w"].levels == ("YES",)
    assert changed.with_counts(None).table["w"].levels == ("yes",)
    assert changed.with_kinds(replace(changed.options, categorical=())).formats == counted.formats


def test_a_line_with_no_say_keeps_its_cells():
    frame = pd.DataFrame({"x": ["1 kg", "2 kg", "3 kg"], "w": ["Yes", "YES", "No"], "n": [2, 0, 0]})
    found = contents(read(frame).with_counts("n").table)
    assert (found["x"], found["w"]) == (["1", "2", "3"], ["Yes", "Yes", "No"])


def test_a_column_that_only_such_lines_fill_is_empty():
    counted = opened("x,w,n\n,a,2\nmany,b,0\n").with_counts("n")
    assert counted.formats[:2] == opened("x,w\n,a\n,a\n").formats


def test_the_table_is_the_same_object_if_no_column_changes():
    lines = opened("x,w,n\n1,a,2\n2,b,3\n")
    assert lines.with_counts("n").table is lines.table


@pytest.mark.parametrize("counts", ["1 1", "a b", "2 ?", "2 -1", "0 0"])
def test_what_cannot_count_leaves_the_lines(counts):
    lines = opened("w,n\nyes,{}\nYES,{}\n".format(*counts.split()), header=True)
    assert lines.with_counts("n") is lines
    assert lines.with_counts("absent") is lines
