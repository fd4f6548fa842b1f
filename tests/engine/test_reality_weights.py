import pytest

from tests.engine.tables import dataset
from tui_tree.engine.ranking import rank
from tui_tree.engine.reality import Verdict, check_reality
from tui_tree.engine.settings import Scoring


@pytest.mark.parametrize("first_weight", [300, 300.5])
def test_one_fractional_weight_leaves_the_other_counts_as_cases(first_weight):
    data = dataset({"x": list("aabb")}, list("pqpq"), [first_weight, 100, 100, 300])
    ranking = rank(data, data.rows, Scoring())
    (check,) = check_reality(data, None, (), ranking, seed=0).checks
    assert (check.verdict, check.matched) == (Verdict.REAL, 0)
