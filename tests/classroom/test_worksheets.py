import math
import re
from collections import Counter
from pathlib import Path

import pytest

from tests.cli.running import run
from tui_tree.cli.main import main
from tui_tree.reading.bundled import BUNDLED

CASES = Path(__file__).parent.parent / "cases"


def write(data, folder, *options):
    return main(["quiz", str(data), "--worksheets", str(folder), *options])


def sample_in(sheet):
    table = sheet.split("## Question")[0]
    return [line.strip("| ").split(" | ") for line in table.splitlines() if line[:2] == "| "][1:]


def test_each_student_has_other_rows_and_a_key_that_is_right_for_them(tmp_path):
    assert write("golf", tmp_path, "--students", "30", "--questions", "12") == 0
    sheets = [path.read_text() for path in sorted(tmp_path.glob("worksheet-*.md"))]
    assert len({str(sample_in(sheet)) for sheet in sheets}) == 30
    checked = 0
    for sheet, key in zip(sheets, sorted(tmp_path.glob("key-*.md")), strict=True):
        assert key.stat().st_mode & 0o077 == 0
        assert not re.search(r"\d\.\d{3}", sheet)
        answer = re.search(r"entropy of Play, among all the rows\?\s+\S+ (\S+)", key.read_text())
        counts = Counter(row[-1] for row in sample_in(sheet)).values()
        if answer:
            checked += 1
            assert answer[1] == f"{-sum(n / 10 * math.log2(n / 10) for n in counts):.3f}"
    assert checked > 5


@pytest.mark.parametrize("data", [*BUNDLED, *sorted(CASES.glob("*.csv"))], ids=str)
def test_any_data_gives_a_worksheet(tmp_path, data):
    assert write(data, tmp_path) == 0
    assert 2 <= len(sample_in((tmp_path / "worksheet-01.md").read_text())) <= 12


def test_more_sheets_can_be_added_but_none_is_replaced(tmp_path, capsys):
    assert write("iris", tmp_path, "--students", "2") == 0
    before = (tmp_path / "key-02.md").read_text()
    assert write("iris", tmp_path, "--students", "3") == 0
    assert write("iris", tmp_path, "--students", "3", "--seed", "1") == 2
    assert "holds something else" in capsys.readouterr().err
    assert (tmp_path / "key-02.md").read_text() == before


def test_the_datas_text_is_never_markup(tmp_path):
    data = tmp_path / "data.csv"
    data.write_text("a|b,y\n" + "<b>*x*,[p](q)\nz,r\n" * 4)
    assert write(data, tmp_path) == 0
    for name in ("worksheet-01.md", "key-01.md"):
        assert not re.search(r"a\|b|(?<!\\)(<b>|\[p|\*x)", (tmp_path / name).read_text())


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--rows", "14", "--students", "2"], "only 1 different sample"),
        (["--rows", "15"], "only 14 rows"),
        (["--students", "0"], "from 1 to"),
    ],
)
def test_what_cannot_be_done_is_refused(tmp_path, capsys, options, words):
    assert write("golf", tmp_path, *options) == 2
    assert words in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_questions_under_c45_give_gaps_a_branch_and_refuse_fractions(tmp_path):
    sheets = []
    for gaps in ([], ["--gaps", "branch"]):
        folder = tmp_path / str(len(gaps))
        assert (
            run("quiz", "watermelon", "--algorithm", "c45", *gaps, "--worksheets", folder).status
            == 0
        )
        sheets.append([path.read_text("utf-8") for path in sorted(folder.iterdir())])
    assert sheets[0] == sheets[1] != []
    assert "no --gaps fractions" in run("quiz", "watermelon", "--gaps", "fractions").err


def test_questions_on_the_error_speak_of_no_logarithms(tmp_path):
    assert write("golf", tmp_path, "--criterion", "error", "--seed", "1") == 0
    text = "".join(path.read_text("utf-8") for path in tmp_path.iterdir())
    assert "error" in text and "logarithm" not in text
