import csv
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.reading.samples import CLEAN, HEADER, ROWS, assert_clean, contents, notes, opened, text
from tui_tree.engine.progress import Cancelled
from tui_tree.errors import UserError
from tui_tree.reading import blocks
from tui_tree.reading.read import read
from tui_tree.reading.sources import Piped

TOP, BODY = text(rows=[HEADER]), text(rows=ROWS)
SILENT = {
    **{f"separator {mark!r}": text(mark) for mark in (",", ";", "\t", "|", ", ", "; ", " | ")},
    "sep line": "sep=;\n" + text(";"),
    "windows line ends": text(end="\r\n"),
    "old mac line ends": text(end="\r"),
    "no last line end": text().rstrip(),
    "quoted": text(", ", [[f'"{cell}"' for cell in row] for row in (HEADER, *ROWS)]),
    "empty rows": "\n" + TOP + ",,,\n  \n" + BODY + "\n,,,\n",
    "empty columns": text(rows=[["", row[0], "", *row[1:], ""] for row in (HEADER, *ROWS)]),
    "trailing separators under the header": TOP + text(rows=ROWS, end=",\n"),
    "padded names": " town ,price  ,\xa0sold,y\n" + BODY,
    "byte order mark": text().encode("utf-8-sig"),
    "single quotes": text(",", [[f"'{cell}'" for cell in row] for row in (HEADER, *ROWS)]),
    "some single quotes": text().replace("Málaga", "'Málaga'"),
    "Orange's header": text(
        "\t", [HEADER, ["d", "c", "t", "no yes"], ["", "", "", "class"], *ROWS]
    ),
    "Orange's header with no flags": text("\t", [HEADER, list("dctd"), [""], *ROWS]),
    "Orange's short header": "D#town,C#price,T#sold,cD#y\n" + BODY,
}
NOTED = {
    **{name: (text().encode(name), "gives 'Málaga'") for name in ("utf-16", "utf-16-le", "cp1252")},
    "comment as wide as the table": ("# sales, 2024, by town, net\n" + text(), "Skipped 1 line"),
    "many comments": ("# one, two; three\n#\n" * 150 + text(), "Skipped 300 lines"),
    "comments lower down": (
        TOP + "# first, checked\n" + BODY + "# a, b, c, d, e, f\n#end\n",
        "comments in lines 2, 8, 9",
    ),
    "C4.5's comments": ("| sales\n" + TOP + BODY + "| the end\n", "comments in line 8"),
    "rule": (TOP + "---,---,---,---\n" + BODY, "as units"),
    "types": (TOP + "string,float,date,string\n" + BODY, "as units"),
    "longer names": (TOP + "Which town?,The price,When,Why\n" + BODY, "second header"),
    "footnote after a gap": (
        text() + "\nProvisional,,,\nAsk first,,,\n",
        "'Provisional', as a foot",
    ),
    "totals and footnote": (text() + "Total,2257.3,,\nNote: net,,,\n", "totals row"),
    "title": ("Sales report\n\n" + text(), "Skipped 2 lines"),
    "padded title": ("Sales report,,,\n" + text(), "Skipped 1 line"),
    "details": ("Exported by,Ann,,\nDate,2024-05-01,,\n" + text(), "Skipped 2 lines"),
    "group names": ("Where,Sale,Sale,Result\n" + text(), "Skipped 1 line"),
    "units": (TOP + ",EUR,,\n" + BODY, "'EUR', as units"),
    "second header": (TOP + "Stadt,Preis,Datum,Ziel\n" + BODY, "second header"),
    "totals": (text() + "Total,2257.25,,\n", "row 6 (line 7), 'Total, 2257.25', as a totals row"),
    "unlabelled totals": (text() + ",2257.25,,\n", "totals row"),
    "footnote": (text() + "\nSource: the shop,,,\n", "footnote"),
    "joined files": (text(rows=[HEADER, *ROWS[:3], HEADER, *ROWS[3:]]), "repeat of the header"),
    "pandas index": ("," + TOP + text(rows=[[str(n), *r] for n, r in enumerate(ROWS)]), "unnamed"),
    "R row names": (TOP + text(rows=[[f"r{n}", *r] for n, r in enumerate(ROWS)]), "unnamed"),
}


@pytest.mark.parametrize("form", SILENT)
def test_ordinary_forms_read_as_the_clean_file(form):
    reading = opened(SILENT[form])
    assert_clean(reading)
    assert not reading.notes


@pytest.mark.parametrize("form", NOTED)
def test_what_is_left_out_is_named(form):
    content, note = NOTED[form]
    reading = opened(content)
    assert_clean(reading)
    assert note in notes(reading)


@pytest.mark.parametrize(
    ("form", "option", "rows", "columns"),
    [("units", "units", 6, 4), ("totals", "totals", 6, 4), ("pandas index", "index", 5, 5)],
)
def test_options_keep_what_was_left_out(form, option, rows, columns):
    table = opened(NOTED[form][0], **{option: "keep"}).table
    assert (table.length, len(table.columns)) == (rows, columns)


def test_options_state_the_layout():
    assert_clean(opened("a,b,c,d\n" + text(":"), skip=1, separator=":"))
    assert_clean(opened(TOP + "x,1,2020-01-01,no\n" + BODY, units="drop"))
    assert_clean(opened(text() + "x,1,2020-01-01,no\n", totals="drop"))
    assert_clean(opened(text().encode("cp850"), encoding="cp850"))
    assert opened(text(), header=False, units="keep").table.length == 6
    assert list(opened("1,2\n3,4\n", header=True).table.by_name) == ["1", "2"]


@pytest.mark.parametrize("body", [BODY, "a,x,no\nb,z,yes\na,z,no\nb,x,yes\n", "1,2\n3,4\n"])
def test_no_header(body):
    reading = opened(body)
    assert reading.table.length == body.count("\n")
    assert reading.table.columns[0].name == "column 1"
    assert "--header" in notes(reading)


@pytest.mark.parametrize(
    "content",
    [
        "0,1,2\n5,9,7\n1,9,3\n",
        "400,410,420,430,y\n5,9,7,2,a\n1,9,3,4,b\n",
        "town,2019,2020\nOslo,5,7\nBern,9,3\n",
        "kind,size,2020\na,5,7\na,9,3\n",
        "x,y\na,y\nb,n\na,y\n",
    ],
)
def test_headers_that_could_pass_for_data(content):
    assert ",".join(opened(content).table.by_name) == content.splitlines()[0]


def test_details_above_two_columns():
    assert contents(opened("By,Ann\n\nx,y\n1,a\n2,b\n").table) == {"x": ["1", "2"], "y": ["a", "b"]}


def test_spaces_as_separators():
    assert contents(opened("a  b c\n1  2 x\n3 40 z\n").table)["b"] == ["2", "40"]


def test_repeated_names_are_numbered():
    reading = opened("a,a,a 2,\n1,2,3,4\n5,6,7,9\n")
    assert list(reading.table.by_name) == ["a", "a 3", "a 2", "column 4"]
    assert "'a' is repeated" in notes(reading)


def test_a_firm_called_total_is_data():
    assert opened("firm,n\nShell,4\nBP,6\nTotal Energies,3\n").table.length == 3


@pytest.mark.parametrize("line", [2, 4, 6])
def test_a_long_line_is_refused_by_its_number(line):
    lines = text().splitlines(keepends=True)
    lines.insert(line - 1, "a,1,5,2024-01-01,no\n")
    with pytest.raises(UserError, match=f"too many cells in line {line}: 5"):
        opened("".join(lines))
    reading = opened("".join(lines), ragged="skip")
    assert_clean(reading)
    assert f"Left out line {line}," in notes(reading)


def test_a_short_line_is_named():
    reading = opened(TOP + '"two\nlines, here",1,2024-01-01,no\n\nOslo,3\n' + BODY)
    assert "too few cells in line 5," in notes(reading)
    assert reading.row_name(2) == "row 3 (line 6)"
    assert contents(reading.table)["y"] == ["no", "", *CLEAN["y"]]


def test_stray_quotes_are_named():
    with pytest.raises(UserError, match="opens in line 3 and never closes"):
        opened('a,b\n1,x\n2,"y\n3,z\n')
    assert "row 2 (line 3) seems to hold" in notes(opened('a,b\n1,x\n2,"y\n3,z"\n4,x\n'))


def test_control_characters_are_kept():
    assert opened("a,y\n\x1b[31mx,1\nb,2\n").table["a"].levels == ("\x1b[31mx", "b")


def test_floats_are_exact():
    values = np.random.default_rng(0).integers(0, 2**62, 3000).view(float)
    lines = [f"{value!r};a\n" for value in values.tolist()]
    for content in ("".join(lines), "".join(lines).replace(".", ",")):
        assert opened("x;y\n" + content).table["x"].values.tolist() == values.tolist()


@pytest.mark.parametrize("stray", ["", "5'10\""])
def test_many_blocks_read_as_one(monkeypatch, stray):
    rows = [[f"{n * 7 % 300}", '"a\nb"' if n % 3 else "c", "no"] for n in range(600)]
    rows[550][0], rows[5][2] = "oops", stray or "no"
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 500)
    monkeypatch.setattr(blocks, "_BLOCK_BYTES_A_COLUMN", 0)
    reading = opened(text(rows=[["x", "t", "y"], *rows]))
    found = contents(reading.table)
    assert found["x"] == ["" if n == 550 else str(n * 7 % 300) for n in range(600)]
    assert found["t"] == [row[1].strip('"') for row in rows]
    assert "'oops' in row 551 (line 918)" in notes(reading)


def test_cells_come_from_their_own_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 50)
    monkeypatch.setattr(blocks, "_BLOCK_BYTES_A_COLUMN", 0)
    reading = opened("x,y\n" + "".join(f"{n:03},a\n,\n" for n in range(100)))
    assert reading.cells(np.array([99, 7]))["x"].tolist() == ["099", "007"]


def test_loading_reports_progress_and_can_be_cancelled():
    shares = []
    read(Piped(text().encode()), progress=shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1

    def cancel(_):
        raise Cancelled

    with pytest.raises(Cancelled):
        read(Piped(text().encode()), progress=cancel)


CELLS = [
    st.sampled_from(["red", "green", "dark, blue", 'a "b"', "x;y", "p|q", ""]),
    st.sampled_from(["1", "2.5", "-30", "400", ""]),
    st.text("abcdefgh", min_size=1, max_size=5),
]


@given(
    st.data(), st.sampled_from(",;\t|"), st.lists(st.sampled_from(CELLS), min_size=1, max_size=4)
)
def test_a_clean_table_loses_nothing(data, separator, columns):
    row = st.tuples(*columns, st.sampled_from(["yes", "no"]))
    rows = data.draw(st.lists(row, min_size=1, max_size=12))
    names = [f"v{index}" for index in range(len(columns) + 1)]
    lines = [names, *rows]
    lines.insert(data.draw(st.integers(0, len(lines))), [])
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(lines)
    expected = dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))
    assert contents(opened(out.getvalue()).table) == expected


@settings(max_examples=300)
@given(st.text('ab1.,;"\n\r\t -\0#', max_size=40) | st.binary(max_size=40))
def test_any_input_is_read_or_refused_clearly(content):
    try:
        reading = opened(content)
    except UserError as error:
        assert str(error)
    else:
        assert len(reading.cells()) == reading.table.length > 0


@pytest.mark.parametrize(
    "word", ["£12", "m²", "España", "Genève", "São Paulo", "Tromsø", "naïve", "Århus", "“½”"]
)
@pytest.mark.parametrize("rows", [5, 200])
def test_a_western_table_with_one_accent(word, rows):
    content = "name,town,sold\n" + "Ann,Leeds,yes\nBob,York,no\n" * rows + f"Eve,{word},no\n"
    assert word in opened(content.encode("cp1252")).table["town"].levels


def test_western_accents_are_not_taken_for_big5():
    content = "town,sold\n" + "Málaga,yes\nZürich,no\nKöln,no\n" * 5
    assert opened(content.encode("cp1252")).table["town"].levels == ("Köln", "Málaga", "Zürich")


COURSE_TABLES = {
    "cp1254": "Hava,Sıcaklık,Oyna Güneşli,Sıcak,Hayır Bulutlu,Sıcak,Evet Yağmurlu,Ilık,Hayır",
    "cp932": "天気,気温,ゴルフ 晴れ,暑い,しない 曇り,暑い,する 雨,涼しい,しない",
    "cp949": "날씨,기온,경기 맑음,더움,안함 흐림,더움,함 비,시원함,안함",
}


@pytest.mark.parametrize("encoding", COURSE_TABLES)
def test_course_tables_in_other_scripts(encoding):
    content = COURSE_TABLES[encoding].replace(" ", "\n")
    assert contents(opened(content.encode(encoding)).table) == contents(opened(content).table)
