"""The search takes count tables from anyone: here, from SQL."""

import sqlite3

import numpy as np
import pytest
from hypothesis import given

from tests.engine.tables import dataset, problems
from tui_tree.engine.progress import unwatched
from tui_tree.engine.ranking import rank
from tui_tree.engine.search.counts import CategoryCounts, RangeCounts, ValueCounts
from tui_tree.engine.search.nodes import Nodes
from tui_tree.engine.search.scores import Scores

RANGES = 4


class SqlCounter:
    """One node and a column at a time, with `GROUP BY`."""

    is_threaded = False

    def __init__(self, data, scoring):
        self.nodes = nodes = Nodes([data.summarize(data.cases)], scoring)
        outcomes = data.target.values[data.rows]
        weights = np.ones(len(outcomes)) if data.cases.weights is None else data.cases.weights
        labels, amounts = (outcomes if nodes.labels is None else nodes.labels[0, outcomes]), weights
        if nodes.is_regression:
            labels = np.zeros(len(outcomes), int)
            amounts = weights * (outcomes - nodes.means[0]) / nodes.units[0] ** 0.5
        columns = {c.name: c.values[data.rows] for c in data.attributes}
        columns |= {"label": labels, "amount": amounts, "weight": weights}
        self.database = sqlite3.connect(":memory:")
        self.database.execute(f"CREATE TABLE t ({', '.join(columns)})")
        rows = zip(*(values.tolist() for values in columns.values()), strict=True)
        self.database.executemany(f"INSERT INTO t VALUES ({', '.join('?' * len(columns))})", rows)

    def grouped(self, keys, where="TRUE"):
        """The keys, the label, and the sums of the amounts and the weights."""
        groups = ", ".join([*keys, "label"])
        query = f"SELECT {groups}, SUM(amount), SUM(weight) FROM t WHERE {where} GROUP BY {groups}"
        found = self.database.execute(f"{query} ORDER BY {groups}").fetchall()
        return np.array(found, float).reshape(-1, len(keys) + 3).T

    def categories(self, columns):
        def count(column):
            codes, labels, sums, sizes = self.grouped([column.name])
            width = len(column.levels) + 1
            return CategoryCounts(
                [column], width, codes.astype(int), labels.astype(int), sums, sizes
            )

        return [lambda column=column: count(column) for column in columns]

    def numbers(self, columns, shares_floor, progress):
        def count(column):
            x = column.name
            code = f"IFNULL(({x} > -1) + ({x} > 2) + ({x} > 500), {RANGES})"
            codes, rises, labels, amounts, weights = self.grouped([code, "amount > 0"])
            codes, rises, labels = (each.astype(int) for each in (codes, rises, labels))
            sums, swings = (np.zeros((n, 1, 1, RANGES + 1)) for n in (len(self.nodes.totals), 2))
            np.add.at(sums, (labels, 0, 0, codes), amounts)
            np.add.at(swings, (rises, 0, 0, codes), amounts)
            sizes = np.bincount(codes, weights, RANGES + 1)[None, None]

            def inside(wanted):
                listed = ", ".join(map(str, np.flatnonzero(wanted)))
                cells, values, labels, *added = self.grouped([code, x], f"{code} IN ({listed})")
                return ValueCounts(cells.astype(int), values, labels.astype(int), *added)

            swings = swings if self.nodes.is_regression else None
            return RangeCounts([column], sums, sizes, swings, inside)

        return [lambda column=column: count(column) for column in columns]


@given(problems())
def test_a_databases_counts_give_the_same_ranking(problem):
    data, scoring = dataset(*problem[:3]), problem[3]
    if data.is_regression and abs(data.target.values[0]) > 1e6:
        data = dataset(problem[0], [outcome - 1e9 for outcome in problem[1]], problem[2])
    counter = SqlCounter(data, scoring)
    scores, ranking = Scores(counter, data.attributes, unwatched), rank(data, data.cases, scoring)
    counter.database.close()
    for index, column in enumerate(data.attributes):
        entry = ranking[column.name]
        assert scores.score[index, 0] * scores.nodes.units[0] == pytest.approx(
            entry.score, abs=1e-9
        )
        assert bool(scores.possible[index, 0]) == bool(entry.split)
        if entry.score > 1e-9:
            assert scores.split(index, 0) == entry.split
