"""ARFF is read as Weka reads it. Where Weka is installed, it is asked too."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.reading.samples import contents, opened
from tui_tree.errors import UserError
from tui_tree.reading.roles import prepare

WEKA = Path("/usr/share/java/weka.jar")
HEADER = r"""@relation r
@attribute 'a b' {'x y', z, '?', "it's", '5%', 'A\tB'} % a comment
@attribute n numeric
@attribute c {p q}
@data
"""
ROWS = {
    "z 1 p": ("z", "1", "p", 1),
    "z\t2\tq": ("z", "2", "q", 1),
    "z,,3 , p,": ("z", "3", "p", 1),
    "z,4,q%5,6": ("z", "4", "q", 1),
    "'x y'5'p'": ("x y", "5", "p", 1),
    r"'it\'s',6,q": ("it's", "6", "q", 1),
    '"5%",007,q % "': ("5%", "7", "q", 1),
    r"'\101\tB',8,p": ("A\tB", "8", "p", 1),
    "'?',?,?": ("?", "", "", 1),
    "?,9,p,{2.5}": ("", "9", "p", 2.5),
    "{}": ("x y", "0", "p", 1),
    "{0 z 2 q} {3}": ("z", "0", "q", 3),
    "{ 0 'it\\'s', 1 ? }": ("it's", "", "p", 1),
}
DATES = [
    ("yyyy-dd-MM", "2003-01-02", "2003-02-01"),
    ("yyyyMMddHHmm", "200301021530", "2003-01-02 15:30:00"),
    ("dd MMM yy", "02 Jan 03", "2003-01-02"),
    ("h:mm a 'on' d/M/yyyy", "3:30 PM on 2/1/2003", "2003-01-02 15:30:00"),
    ("yyyy-MM-dd'T'HH:mm:ssZ", "2003-01-02T01:00:00+0100", "2003-01-02"),
    ("MM/yyyy", "02/2003", "2003-02-01"),
    ("HH:mm", "15:30", "1970-01-01 15:30:00"),
]
PRINTER = """
public class Print {
  public static void main(String[] paths) throws Exception {
    for (String path : paths) {
      weka.core.Instances rows = new weka.core.Instances(new java.io.FileReader(path));
      for (int r = 0; r < rows.numInstances(); r++) {
        weka.core.Instance row = rows.instance(r);
        for (int c = 0; c < rows.numAttributes(); c++)
          System.out.print((row.isMissing(c) ? "" : rows.attribute(c).isNominal()
              ? row.stringValue(c) : "" + (long) row.value(c)) + "|");
        System.out.println(row.weight());
      }
    }
  }
}
"""


def dated(pattern, cell):
    return f'@relation r\n@attribute d date "{pattern}"\n@data\n"{cell}"\n'


def test_tokens():
    reading = opened(HEADER + "\n".join(ROWS))
    *columns, weights = contents(reading.table).values()
    assert list(zip(*columns, map(float, weights), strict=True)) == list(ROWS.values())
    assert prepare(reading).dataset.weights.tolist() == [row[3] for row in ROWS.values()]


@pytest.mark.parametrize(("pattern", "cell", "moment"), DATES)
def test_date_patterns(pattern, cell, moment):
    assert contents(opened(dated(pattern, cell)).table) == {"d": [moment]}


@pytest.mark.skipif(not (WEKA.exists() and shutil.which("javac")), reason="needs Weka and a JDK")
def test_weka_reads_the_same(tmp_path):
    texts = [HEADER + "\n".join(ROWS), *(dated(pattern, cell) for pattern, cell, _ in DATES)]
    for number, text in enumerate(texts):
        (tmp_path / str(number)).write_text(text + "\n")
    (tmp_path / "Print.java").write_text(PRINTER)
    command = ["java", "-Duser.timezone=UTC", "-Duser.language=en", "-cp", WEKA, "Print.java"]
    command += map(str, range(len(texts)))
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    moments = [opened(text).table["d"].values[0] for text in texts[1:]]
    assert ran.stdout.splitlines() == [
        *("|".join([*cells, str(float(weight))]) for *cells, weight in ROWS.values()),
        *(f"{round(1000 * seconds)}|1.0" for seconds in moments),
    ]


def test_rows_that_weka_refuses_but_commas_explain():
    found = contents(opened(HEADER + "x y,1,p\nz,,q\n").table)
    assert found == {"a b": ["x y", "z"], "n": ["1", ""], "c": ["p", "q"]}


@pytest.mark.parametrize("row", ["{3 p}", "{0}", "{0 z", "{x z}", "z 1 p q", "z 1 {2}"])
def test_a_bad_row_is_refused_by_its_line(row):
    with pytest.raises(UserError, match="line 7"):
        opened(HEADER + "z,1,p\n" + row)
