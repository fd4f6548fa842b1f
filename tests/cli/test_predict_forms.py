"""New data in forms that the training file didn't have."""

import csv
import io

from tests.cli.running import run


def predictions(folder, training, new):
    (folder / "train.csv").write_text(training)
    (folder / "new.csv").write_text(new)
    run("grow", folder / "train.csv", "-o", folder / "t.json")
    out = run("predict", folder / "t.json", folder / "new.csv").out
    return [row["prediction"] for row in csv.DictReader(io.StringIO(out))]


def test_a_spreadsheets_day_numbers_are_dates(tmp_path):
    training = "day,y\n2024-01-30,early\n2024-02-01,late\n"
    assert predictions(tmp_path, training, "day\n45322\n45323\n") == ["early", "late"]


def test_a_blank_line_in_a_file_of_one_column_is_a_row(tmp_path):
    training = "x,y\n1,low\n9,high\n,gap\n"
    assert predictions(tmp_path, training, "x\n1\n\n9\n\n") == ["low", "gap", "high"]


def test_long_files_are_written_in_pieces(tmp_path, monkeypatch):
    monkeypatch.setattr("tui_tree.workspace.predictions.PIECE_CELLS", 10)
    found = predictions(tmp_path, "x,y\n1,low\n9,high\n", "x\n" + "1\n9\n" * 10)
    assert found == ["low", "high"] * 10
