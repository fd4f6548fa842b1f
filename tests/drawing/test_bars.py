from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tui_tree.drawing.bars import class_bar
from tui_tree.drawing.lines import line_width, plain
from tui_tree.engine.dataset import Summary


def bar_of(counts, width):
    return class_bar(Summary(sum(counts), np.array(counts, dtype=float)), width)


@pytest.mark.parametrize(
    ("counts", "width", "expected"),
    [
        ([50, 50, 50], 4, "█▒░·"),
        ([50, 50, 50], 6, "██▒▒░░"),
        ([50, 49, 51], 4, "█▒░·"),
        ([7, 7], 5, "██▒▒·"),
        ([0.1 + 0.2, 0.3], 3, "█▒·"),
        ([99, 1], 8, "███████▒"),
        ([98, 1, 1], 8, "███████·"),
        ([99, 1], 4, "████"),
    ],
)
def test_cells_are_shared_out_fairly(counts, width, expected):
    assert plain([bar_of(counts, width)]) == expected + "\n"


@given(st.lists(st.integers(0, 9), min_size=1, max_size=12).filter(any), st.integers(1, 30))
def test_equal_shares_get_equal_cells_and_a_larger_never_gets_fewer(counts, width):
    line = bar_of(counts, width)
    assert line_width(line) == width
    lengths = {style: len(text) for text, style in line}
    shares = sorted((size, lengths.get(f"class:{at}", 0)) for at, size in enumerate(counts))
    for (small, its_cells), (large, cells) in combinations(shares, 2):
        assert its_cells == cells if small == large else its_cells <= cells
