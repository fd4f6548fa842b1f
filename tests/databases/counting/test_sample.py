"""What needs single rows uses the sample, and never passes it off as the table."""

import io

import numpy as np
import pandas as pd
import pytest

from tests.cli.running import run
from tests.databases.counting.tables import assert_same_tree, opened
from tui_tree.classroom.plain.exploring import Exploring
from tui_tree.classroom.plain.talk import Talk
from tui_tree.errors import UserError
from tui_tree.ui.access import Access
from tui_tree.workspace.columns import Role, with_role
from tui_tree.workspace.edits import grown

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


@pytest.mark.parametrize("values", [["a", "b", "b", "c"], [1.5, 2.5, 2.5, 9.0]])
@pytest.mark.parametrize("where", [None, "x < 5"])
def test_a_target_whose_values_the_sample_misses(in_parquet, frame, values, where):
    frame["late"] = pd.Series(values, index=range(1234, 1238))
    path, options = in_parquet(frame), {"algorithm": "id3", "where": where}
    usual = opened(path, "y", in_database=True, **options)
    assert usual.table["late"].is_missing(usual.table["late"].values).all()
    ours, theirs = with_role(usual, "late", Role.TARGET), opened(frame, "late", **options)
    assert_same_tree(grown(ours).tree, grown(theirs).tree)
    assert ours.prepared.notes == theirs.prepared.notes and ours.sample_text
    assert with_role(ours, "y", Role.TARGET).sample_text == usual.sample_text


def test_a_target_with_no_value_in_the_table_is_refused(in_parquet, frame):
    with pytest.raises(UserError, match="The target 'late' has no values"):
        opened(in_parquet(frame.assign(late=np.nan)), "late", in_database=True)
