"""What needs single rows uses the sample, and never passes it off as the table."""

import io

import numpy as np
import pandas as pd
import pytest

from tests.cli.running import run
from tests.databases.counting.tables import opened
from tui_tree.classroom.plain.exploring import Exploring
from tui_tree.classroom.plain.talk import Talk
from tui_tree.ui.access import Access

pytestmark = pytest.mark.usefixtures("as_if_large")


@pytest.fixture
def frame():
    """The sample has none of the rows from 1234 to 1237."""
    frame = pd.DataFrame({"x": np.arange(5000) % 7, "kind": "usual", "y": ["no", "yes"] * 2500})
    frame.loc[1234:1237, "kind"] = "rare"
    return frame


def test_pairs_tell_a_node_that_the_sample_misses_from_an_empty_one(in_parquet, frame):
    command = ["rank", in_parquet(frame), "--in-database", "--pairs", "--where"]
    assert "has 4 rows where kind = rare, but the sample" in run(*command, "kind = rare").err
    assert "No row has x > 9." in run(*command, "x > 9").err


def test_the_plain_explorer_reads_out_the_samples_rows(in_parquet, frame, tmp_path):
    workspace, said = opened(in_parquet(frame), "y", in_database=True), io.BytesIO()
    talk = Talk(io.BytesIO(b"split x <= 0\ngo 1\nrows\n"), said)
    Exploring(talk, Access(), tmp_path, tmp_path, None).run(workspace)
    text, zeros = said.getvalue().decode(), (workspace.table["x"].values == 0).sum()
    assert f"of 5,000 rows, this node has {zeros} rows." in text
    rows = [line for line in text.splitlines() if line.startswith("Row ")]
    assert rows and all(", x 0, " in line for line in rows)
