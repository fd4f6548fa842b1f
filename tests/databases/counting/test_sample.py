"""What needs single rows uses the sample, and never passes it off as the table."""


import numpy as np
import pandas as pd
import pytest

from tests.cli.running import run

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
