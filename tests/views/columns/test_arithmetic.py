import numpy as np
import pytest

from tui_tree.engine.table import Column, Kind
from tui_tree.views.columns.arithmetic import BINS, profile


def numbers(values):
    return Column("x", Kind.NUMERIC, np.array(values, float))


def test_numbers_are_counted_as_numpy_counts_them():
    values = np.random.default_rng(0).normal(size=500)
    found = profile(numbers([*values, np.nan]), None)
    assert (found.distinct, found.missing) == (500, 1)
    assert found.bins.tolist() == np.histogram(values, BINS)[0].tolist()
    assert found.landmarks == pytest.approx((values.min(), np.median(values), values.max()))


def test_a_weight_repeats_its_row():
    weighted = profile(numbers([1, 2, 9, np.nan, 50]), np.array([3.0, 1, 2, 2, 0]))
    assert (weighted.distinct, weighted.missing, weighted.landmarks) == (3, 2, (1, 1.5, 9))


def test_categories_come_commonest_first():
    found = profile(
        Column("x", Kind.CATEGORICAL, np.array([0, 1, 1, 2], np.uint8), ("a", "b")), None
    )
    assert (found.commonest, found.bins.tolist(), found.missing) == (("b", "a"), [2, 1], 1)


@pytest.mark.parametrize("values", [[np.nan], [4, 4], [-1e308, 1e308], [0, 5e-324]])
def test_awkward_numbers(values):
    assert profile(numbers(values), None).bins.sum() == np.isfinite(values).sum()
