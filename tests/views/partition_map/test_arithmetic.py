import math

import numpy as np
import pytest

from tests.engine.tables import dataset
from tui_tree.engine.learn import learn
from tui_tree.engine.routing import follow
from tui_tree.engine.settings import Settings
from tui_tree.views.partition_map.arithmetic import (
    Box,
    columns_by_use,
    off_plane,
    one_row_per_cell,
    partition,
)

AXES = ("a", "b")


def test_each_row_lies_in_one_region_which_is_on_its_way_down_the_tree():
    random = np.random.default_rng(1)
    a, b, c = random.normal(size=(3, 150))
    outcomes = ["pq"[int(value > 0)] for value in a * b + c / 3 + a]
    a[::9] = np.nan
    data = dataset({"a": a, "b": b, "c": c}, outcomes)
    tree = learn(data, Settings())
    stops = tree.stops(data.table)
    assert "c" in tree.columns
    for selected in range(len(tree.nodes)):
        parts = partition(tree, selected, AXES, lambda _: True)
        rows = follow(off_plane(tree, selected, AXES), data.table, data.cases).rows
        for row in rows[~np.isnan(a[rows])]:
            (region,) = [r for r in parts.regions if holds(r.box, a[row], b[row])]
            way = tree.lineage(stops[row])
            assert region.number == stops[row] or (
                region.number in way and region in parts.elsewhere
            )
            assert (selected in way) == bool(
                parts.selected and holds(parts.selected, a[row], b[row])
            )


def holds(box, x, y):
    return box.left < x <= box.right and box.low < y <= box.high


def test_cutting_stops_where_there_is_no_room_but_not_above_the_selected_node():
    data = dataset({"b": [0, 0, 0, 0, 1], "a": [0, 0, 0, 1, 1]}, list("pppqr"))
    tree = learn(data, Settings())
    assert columns_by_use(tree) == ["a", "b"]
    assert [r.number for r in partition(tree, 0, AXES, lambda _: False).too_fine] == [2]
    deep = partition(tree, 4, AXES, lambda _: False)
    assert (deep.selected, deep.too_fine) == (Box(0.5, math.inf, 0.5, math.inf), [])


def test_the_row_drawn_for_a_cell_follows_the_weights():
    data = dataset({"a": [0.0] * 4000}, list("pq") * 2000, [3, 1] * 2000)
    drawn = one_row_per_cell(data.cases, data.rows // 2, 2500)
    assert (drawn // 2).tolist() == list(range(2000))
    assert (drawn % 2 == 0).mean() == pytest.approx(0.75, abs=0.03)
