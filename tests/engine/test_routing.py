import numpy as np
import pytest

from tests.engine.tables import dataset
from tui_tree.engine.cases import Cases
from tui_tree.engine.conditions import AllOf, Between, OneOf
from tui_tree.engine.ranking import rank
from tui_tree.engine.routing import Step, follow, route
from tui_tree.engine.settings import Scoring
from tui_tree.engine.splits import by_condition, by_cuts, by_groups

DATA = dataset({"x": [1, 2, 3, None, 5, 6], "w": [*"abcde", None]}, list("ppqqpq"))
SHARES = Cases(np.arange(6), np.array([0.1, 0.2, 0.3, 0.4, 0.5, 0.6]))
BOTH = AllOf((Between("x", low=1), OneOf("w", ("b", "e"))))


@pytest.mark.parametrize(
    ("split", "expected"),
    [
        (by_cuts(DATA.table["x"], [2.5]), [[0, 1], [2, 4, 5]]),
        (by_cuts(DATA.table["x"], [2.5], 0), [[0, 1, 3], [2, 4, 5]]),
        (by_groups(DATA.table["w"], [[4], [0, 5], [1], [2]]), [[4], [0, 5], [1], [2]]),
        (by_condition(BOTH, DATA.table, lambda column: column.has_gaps), [[1, 4], [0, 2, 3, 5]]),
    ],
)
def test_a_row_takes_its_weight_down_its_branch(split, expected):
    for branch, (part, rows) in enumerate(
        zip(route(split, DATA.table, SHARES), expected, strict=True)
    ):
        for found in (part, follow([Step(split, branch)], DATA.table, SHARES)):
            assert found.rows.tolist() == rows
            assert found.weights == pytest.approx([(row + 1) / 10 for row in rows])


def test_a_node_is_ranked_by_its_own_weights_not_the_datasets():
    weighted = dataset({"x": [1, 2, 3, None, 5, 6]}, list("ppqqpq"), SHARES.weights)
    expected = rank(weighted, weighted.cases, Scoring())["x"].score
    assert rank(DATA, SHARES, Scoring())["x"].score == expected
    assert rank(DATA, DATA.cases, Scoring())["x"].score != pytest.approx(expected)
