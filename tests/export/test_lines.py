"""A file's own lines pass through only where they are what its cells would be written as."""

import random

import pytest

from tests.cli.running import run
from tui_tree.export import lines
from tui_tree.reading import blocks
from tui_tree.reading.options import ReadOptions
from tui_tree.reading.read import read
from tui_tree.reading.reading import Reading
from tui_tree.reading.sources import Piped

NUMBERS = ["1", "2", "-3", "4.50", "-0.25", "+7", "1e3", "-2E-2", "-.5", "6.", "", "NA"]
ODD_NUMBERS = [
    *("-inf", "+inf", "inf", "-Infinity", "-1e 1", "+1.E 1", "-1e999", "007", "1,5", "-1,5", "-x"),
    *(" 1", "  -1", "-1 ", "\t1", "1\t", "\v-1", "-1\f", "1\n", "1\r", "9" * 25, "-" + "9" * 25),
    *("True", "?", "#N/A", "a;b", "1|2", "-1+1"),
]
WORDS = ["red", "dark blue", "é", "日本", "", "Smith, J", 'a "b"', "it's", "-", "-5 %"]
ODD_WORDS = [
    *("=1+1", "=a,b", '="a"', "@a", "+a", "-a", "＝a", "\u00a0=a", " =a", " a", "  a", "a ", " "),
    *("a;b", "a|b", "a\tb", "\ta", "a\nb", "a\n\nb", "a\r\nb", "a\rb", "a,\nb", '"', '""', ","),
    *("5'10\"", "'a,b", "a\0b", "\x1a", "\u2028", "\x85", "\ufeffa", "2e 4", "a, b,  c", "\\"),
]
RAW = ['5"', '"a"b', '"a,"b', 'a"b"', ' "a,b"', '"a" ', '""a', "'a'"]
OPTIONS = [
    *([[]] * 8),
    ["--missing=-x"],
    ["--missing", "a;b"],
    ["--missing", "1|2"],
    ["--ragged", "skip"],
    ["--decimal", ","],
    ["--totals", "drop"],
]


def random_file(seed):
    """A table's bytes and options. Most have few oddities, as one can hide another."""
    chance = random.Random(seed)
    separator = chance.choice(",,,,,,;;\t\t| ")
    between = separator + chance.choice([""] * 6 + [" "])
    quoting, oddness = chance.choice([0, 0, 0.3, 1]), chance.choice([0, 0.01, 0.03, 0.1])
    names = ["x", "w", *chance.sample(["n", "t", "leaf", ""], chance.randrange(4))]
    chance.shuffle(names)
    odd_numbers, odd_words = chance.sample(ODD_NUMBERS, 2), chance.sample(ODD_WORDS, 2)
    has_raw = chance.random() < 0.1

    def cell(name, is_late):
        usual, odd = (NUMBERS, odd_numbers) if name in ("x", "n") else (WORDS, odd_words)
        # An odd number near the top would make its column text.
        is_odd = chance.random() < oddness and (is_late or usual is WORDS)
        if is_odd and has_raw:
            return chance.choice(RAW)
        text = chance.choice(odd if is_odd else usual)
        if chance.random() < quoting or any(mark in text for mark in separator + '"\r\n'):
            return '"' + text.replace('"', '""') + '"'
        return text

    rows = [
        between.join(cell(name, row > 12) for name in names) for row in range(chance.randrange(60))
    ]
    gaps = separator * (len(names) - 1)
    header = separator.join(names)
    for extra in ("", gaps, " ", header, "# a remark", "1", "1" + gaps + separator):
        if chance.random() < 0.08:
            rows.insert(chance.randint(0, len(rows)), extra)
    above = chance.choice([[]] * 4 + [["A title", ""], ["A title" + gaps]])
    below = chance.choice([[]] * 4 + [["Total" + gaps], ["", "Source: us" + gaps]])
    ending = chance.choice(["\n", "\n", "\n", "\r\n", "\r\n", "\r"])
    text = ending.join([*above, header, *rows, *below]) + chance.choice([ending, ending, ""])
    return text.encode(chance.choice(["utf-8"] * 6 + ["utf-8-sig", "utf-16"])), chance.choice(
        OPTIONS
    )


@pytest.fixture
def made_again(monkeypatch):
    """The rows whose cells were asked for."""
    asked, cells = [], Reading.cells

    def noting(reading, rows):
        asked.extend(rows.tolist())
        return cells(reading, rows)

    monkeypatch.setattr(Reading, "cells", noting)
    return asked


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tree")
    (folder / "a.csv").write_text('x,w,y\n1,red,=a\n2,é,"b,\nc"\n8,red,d\n9,é,d\n', "utf-8")
    run("grow", folder / "a.csv", "--algorithm", "id3", "-o", folder / "a.json")
    return folder / "a.json"


@pytest.mark.parametrize("batch", range(4))
def test_predictions_are_the_same_either_way(batch, tree, tmp_path, monkeypatch, made_again):
    monkeypatch.setattr("tui_tree.reading.delimited._HEAD_LINES", 12)
    monkeypatch.setattr(blocks, "_BLOCK_BYTES_A_COLUMN", 0)
    passed = written = 0
    for seed in range(100 * batch, 100 * batch + 100):
        data, options = random_file(seed)
        (path := tmp_path / "new.csv").write_bytes(data)
        monkeypatch.setattr(blocks, "BLOCK_BYTES", (150, 10_000)[seed % 2])
        monkeypatch.setattr(lines, "PIECE_BYTES", (0, 50, 9999)[seed % 5 % 3])
        monkeypatch.setattr("tui_tree.workspace.predictions.PIECE_CELLS", (99, 999, 999)[seed % 3])
        made_again.clear()
        with monkeypatch.context() as general:
            general.setattr(Reading, "verbatim", None)
            general.setattr(blocks, "_WORTH_SKIPPING", 1)
            expected = run("predict", tree, path, *options)
        length = len(made_again)
        made_again.clear()
        assert run("predict", tree, path, *options) == expected, (seed, data)
        passed, written = passed + length - len(made_again), written + length
    assert written / 4 < passed < written


@pytest.mark.parametrize(
    ("text", "expected", "slow"),
    [
        ("a,b\n007,-1.50\nx y,+2e3\n", ["007,-1.50", "x y,+2e3"], []),
        ("a,b\r\nx,1\r\n\r\n,\r\ny,NA", ["x,1", "y,NA"], []),
        ("Sales\n\na,b\nx,1\ny,2\nz,4\nTotal,7\n", ["x,1", "y,2", "z,4"], []),
        ('"a","b"\n"x","1"\n"y, z",2\n"5""",3\n"",4\n', ["x,1", '"y, z",2', '"5""",3', ",4"], []),
        ("a, b\nx, 1\ny z, 2\n", ["x,1", "y z,2"], []),
        ('a\tb\n"x"\t1\ny,z\t2\nw\t3\n', ["x,1", '"y,z",2', "w,3"], [1]),
        ("a,b\n=x,1\ny,-inf\nz,3\np;q,4\n", ["'=x,1", "y,'-inf", "z,3", '"p;q",4'], [0, 1, 3]),
        ('a,b\n"x\ny",1\nz,2\n', ['"x\ny",1', "z,2"], [0, 1]),
        ("a;b\nx;1,5\ny;2\n", ['x,"1,5"', "y,2"], [0, 1]),
    ],
)
def test_only_the_rows_that_need_it_are_made_again(text, expected, slow, made_again):
    reading = read(Piped(text.encode()), ReadOptions(header=True))
    assert [line for _, some in lines.csv_lines(reading, 2) for line in some] == expected
    assert made_again == slow
