import re

import numpy as np
import pytest

from tui_tree.engine.conditions import AllOf, Between, Not, OneOf, meets
from tui_tree.engine.splits import Split
from tui_tree.engine.table import Column, Kind, Table
from tui_tree.errors import UserError
from tui_tree.language.labels import branch_label, label, rule, split_summary
from tui_tree.language.parse import parse_condition, parse_split

NEW_YEAR = 1_577_836_800.0
ROWS = np.arange(4)


def categories(name, *cells):
    levels = tuple(sorted(set(cells) - {None}))
    codes = [len(levels) if cell is None else levels.index(cell) for cell in cells]
    return Column(name, Kind.CATEGORICAL, np.array(codes, np.uint8), levels)


TABLE = Table(
    (
        categories("Sex", "Male", "Female", "Male", None),
        categories("Class", "1st", "2nd", "3rd", "Crew"),
        categories("odd", "[red]", "O'Neil", "<=50K", "Never-married"),
        categories("Dept", "Research and Development", "Paris, TX", "NA", "(18, 65]"),
        categories("gene", "AA", "Aa", "aa", "missing"),
        Column("Age", Kind.NUMERIC, np.array([5, 30, 70, np.nan])),
        Column("ticket price", Kind.NUMERIC, np.array([10.0, 20, 30, 40])),
        Column("time in hospital", Kind.NUMERIC, np.array([1.0, 2, 3, 4])),
        Column("length (cm)", Kind.NUMERIC, np.array([1.0, 2, 3, 4])),
        Column("2020", Kind.NUMERIC, np.array([1.0, 2, 3, 4])),
        Column("When", Kind.DATE, NEW_YEAR + 86_400 * np.arange(4.0)),
    ),
    4,
)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Sex = Male", [0, 2]),
        ("Sex != Male", [1]),
        ("Sex != Male or missing", [1, 3]),
        ("Class in 1st, 2nd", [0, 1]),
        ("Class not in 1st, 2nd", [2, 3]),
        ("Age <= 30", [0, 1]),
        ("Age < 30", [0]),
        ("Age >= 30", [1, 2]),
        ("Age > 9.5 or missing", [1, 2, 3]),
        ("18 < Age <= 65", [1]),
        ("Age in 5, 70", [0, 2]),
        ("Age is missing", [3]),
        ("Age is not missing", [0, 1, 2]),
        ("Class = 3rd and Sex = Male", [2]),
        ("not (Class = 3rd and Sex = Male)", [0, 1, 3]),
        ("(Age <= 9.5 or missing) and Class = Crew", [3]),
        ("odd in [red], O'Neil, <=50K, Never-married", [0, 1, 2, 3]),
        ("odd = <=50K", [2]),
        ("Dept = Paris, TX", [1]),
        ('Dept in "Paris, TX", "(18, 65]"', [1, 3]),
        ('gene = "missing"', [3]),
        ("gene = Aa", [1]),
        ("ticket price > 20", [2, 3]),
        ('"time in hospital" <= 1', [0]),
        ("not (length (cm) > 1)", [0]),
        ("2020 < 2", [0]),
        ("1 < 2020 <= 3", [1, 2]),
        ("When <= 2020-01-02", [0, 1]),
        ("When > 2020-01-02 12:00:00", [2, 3]),
        ("When = 2020-01-02", [1]),
        ("all rows", [0, 1, 2, 3]),
    ],
)
def test_a_label_picks_its_rows_and_prints_as_typed(text, rows):
    condition = parse_condition(text, TABLE)
    assert ROWS[meets(condition, TABLE, ROWS)].tolist() == rows
    assert label(condition) == text


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("  sex==MALE ", "Sex = Male"),
        ("Sex is male", "Sex = Male"),
        ("Sex is not 'male'", "Sex != Male"),
        ("Sex <> “Male”", "Sex != Male"),
        ("Sex = missing", "Sex is missing"),
        ("Sex != missing", "Sex is not missing"),
        ("AGE IS NULL", "Age is missing"),
        ("Dept is NA", "Dept = NA"),
        ("Age≤9,5", "Age <= 9.5"),
        ("Age ≥ 50,000", "Age >= 50000"),
        ("Age > −1e3", "Age > -1000"),
        ("18 < age", "Age > 18"),
        ("65 >= Age > 18", "18 < Age <= 65"),
        ("class IN (1ST,'2nd')", "Class in 1st, 2nd"),
        ("Class = 1st, 2nd", "Class in 1st, 2nd"),
        ("Class = 1st or Class = 2nd", "Class in 1st, 2nd"),
        ("not Sex = Male", "not (Sex = Male)"),
        ('"Ticket Price" > 20 AND sex = male', "ticket price > 20 and Sex = Male"),
        ("time in hospital > 3", '"time in hospital" > 3'),
        ("dept = research and development", 'Dept = "Research and Development"'),
        ("When < 2020/01/02T06:00", "When < 2020-01-02 06:00:00"),
        ("Age > $1,200", "Age > 1200"),
        ("Age > 1.234,5 € and Age < 1'500", "Age > 1234.5 and Age < 1500"),
        ("Age <= 6 years or missing", "Age <= 6 or missing"),
        ("$5 < Age <= $1,000.50", "5 < Age <= 1000.5"),
        ("Age in $1,200, $2,500", "Age in 1200, 2500"),
        ("Age in 10%,20%", "Age in 10, 20"),
        ("Age in 1 year, 2 years", "Age in 1, 2"),
        ("When <= 31 Jan 2024", "When <= 2024-01-31"),
        ("When = January 31, 2024 1:30 pm", "When = 2024-01-31 13:30:00"),
        ("1 Jan 2024 < When <= 31/01/2024", "2024-01-01 < When <= 2024-01-31"),
        ("When > 02/02/2024", "When > 2024-02-02"),
        ("When > 45322", "When > 2024-01-31"),
        ("When > 2024-W05-3", "When > 2024-01-31"),
    ],
)
def test_typing_is_forgiven(typed, meant):
    assert label(parse_condition(typed, TABLE)) == meant


@pytest.mark.parametrize(
    ("typed", "rows"),
    [("Age < 9 or Class = Crew", [0, 3]), ("When != 2020-01-02", [0, 2, 3])],
)
def test_forms_that_have_no_label_of_their_own(typed, rows):
    assert ROWS[meets(parse_condition(typed, TABLE), TABLE, ROWS)].tolist() == rows


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("Sx = Male", "Did you mean 'Sex'?"),
        ("Agee", "Did you mean 'Age'?"),
        ("Agee at 3", "Did you mean 'Age'?"),
        ("18 < Agee < 65", "Did you mean 'Age'?"),
        ("Sex = Mal", "Did you mean 'Male'?"),
        ("Class in 1st, 2dn", "Did you mean '2nd'?"),
        ("gene = aA", "own letter case"),
        ("Sex > 3", "no order"),
        ("Sex at 3", "no order"),
        ("Age > old", "'old' is not a number"),
        ("Age > nan", "'nan' is not a number"),
        ("Age > 1e999", "not a number"),
        ("Age > 5 million", "not a number"),
        ("Age > 5 Sex=Male", "not a number"),
        ("Age at $1,200,$2,500", "not a number"),
        ("When > 01/02/2020", "could be 2020-01-02 or 2020-02-01"),
        ("When > 24/01/31", "could be 2024-01-31 or 2031-01-24"),
        ("When > 30 Feb 2020", "not a date"),
        ("When > 0000-01-01", "not a date"),
        ("Age >", "Age <= 5"),
        ("Age at", "Finish"),
        ("Sex Male", "Sex = Female"),
        ("Sex = Male and", "Type a condition"),
        ("", "Type a condition"),
        ("(Sex = Male", "never closed"),
        ('Sex = "Male', "never closed"),
        ("Sex = Male)", "no '('"),
        ("18 < Age > 65", "low < Age <= high"),
        ("Age at 100,200", "100200 or 100, 200"),
        ("(" * 500, "nested"),
    ],
)
def test_a_mistake_is_named(typed, message):
    with pytest.raises(UserError, match=re.escape(message)):
        parse_split(typed, TABLE, lambda column: column.has_gaps)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("age", "Age"),
        (' "ticket price" ', "ticket price"),
        ("Time In Hospital", "time in hospital"),
    ],
)
def test_a_bare_attribute_is_its_exact_name(typed, name):
    assert parse_split(typed, TABLE, lambda column: column.has_gaps) == name


@pytest.mark.parametrize(
    ("typed", "rows", "labels"),
    [
        ("Age at 65,18", ROWS[:3], ["Age <= 18", "18 < Age <= 65", "Age > 65"]),
        ("Age at 18", ROWS, ["Age <= 18", "Age > 18", "Age is missing"]),
        ("Age at 50,000", ROWS[:3], ["Age <= 50000", "Age > 50000"]),
        ("Age at 1,500, 2,500", ROWS[:3], ["Age <= 1500", "1500 < Age <= 2500", "Age > 2500"]),
        ("when at 2020-01-02", ROWS, ["When <= 2020-01-02", "When > 2020-01-02"]),
        ("When at Thu, Jan 2, 2020", ROWS, ["When <= 2020-01-02", "When > 2020-01-02"]),
        ("Sex = Male", ROWS, ["Sex = Male", "Sex != Male or missing"]),
        ("Sex = Male", ROWS[:3], ["Sex = Male", "Sex != Male"]),
    ],
)
def test_a_typed_split_has_these_branches(typed, rows, labels):
    split = parse_split(typed, TABLE, lambda column: None in map(column.cell, rows))
    assert list(map(label, split.branches)) == labels


def test_a_rule_merges_each_columns_conditions():
    path = [Between("Age", high=65), OneOf("Sex", ("Male",)), Between("Age", low=18)]
    assert rule(path) == "18 < Age <= 65 and Sex = Male"
    assert rule([]) == "all rows"


def test_short_forms():
    low, high = Between("Age", high=9.5), Between("Age", low=9.5, or_missing=True)
    groups = (OneOf("x", ("a", "b")), OneOf("x", ("c",)))
    gap, both = OneOf("x", (), or_missing=True), AllOf((low, groups[1]))
    assert [branch_label(c) for c in (low, high, *groups, gap, Between("Age", 1, 2), both)] == [
        "<= 9.5",
        "> 9.5 or missing",
        "a, b",
        "c",
        "missing",
        "> 1 and <= 2",
        "Age <= 9.5 and x = c",
    ]
    many = OneOf("x", tuple("abcdefghijkl"))
    splits = [(low, high), groups, (*groups, gap), (both, Not(both)), (many, OneOf("x", ("z",)))]
    assert [split_summary(Split(branches)) for branches in splits] == [
        "<= 9.5",
        "a, b | c",
        "3 branches",
        "2 branches",
        "z | others",
    ]
