"""Many small nodes are routed and summarized as each would be alone."""

import numpy as np
import pandas as pd
import pytest

from tui_tree.engine.cases import Cases
from tui_tree.engine.routing import matched
from tui_tree.engine.together import matched_together
from tui_tree.language.parse import parse_split
from tui_tree.reading.options import Roles
from tui_tree.reading.read import read
from tui_tree.workspace.state import begin

SPLITS = ["x <= 2", "x <= 2 or missing", "x < 2", "x > 1", "x = 3", "x at 1, 3", "x is missing"]
SPLITS += ["c = a", "c != a", "c in a, b or missing", "c is missing", "x > 1 and c = b"]


@pytest.mark.parametrize("task", ["classify", "regress"])
@pytest.mark.parametrize("seed", range(5))
def test_as_one_at_a_time(task, seed):
    random = np.random.default_rng(seed)
    cells = {"x": [0, 1, 2, 3, 4, np.nan], "c": ["a", "b", "c", "d", None], "y": [1.0, 2.0, 1e9]}
    frame = pd.DataFrame({name: list(random.choice(own, 400)) for name, own in cells.items()})
    dataset = begin(read(frame), Roles("y", task=task)).train
    table, lengths = dataset.table, random.integers(0, 9, 50)
    cases = Cases(np.arange(lengths.sum()), random.random(lengths.sum()) + 0.1 if seed else None)
    texts = random.choice(SPLITS, 50).tolist()
    splits = [parse_split(text, table, lambda _: random.random() < 0.5) for text in texts]
    alone = [
        part
        for split, own in zip(splits, cases.parted(lengths), strict=True)
        for part in matched(split, table, own)
    ]
    joined, sizes = matched_together(splits, table, cases, lengths)
    assert [list(part.rows) for part in joined.parted(sizes)] == [list(p.rows) for p in alone]
    for found, part in zip(dataset.summaries(joined, sizes), alone, strict=True):
        expected = dataset.summarize(part)
        assert found.is_pure == expected.is_pure
        for name in ("size", "counts") if task == "classify" else ("size", "mean", "variance"):
            assert getattr(found, name) == pytest.approx(getattr(expected, name), rel=1e-12)
