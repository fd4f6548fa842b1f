"""The engine's questions about a dataset, each answered by a query."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

import ibis
import numpy as np

from tui_tree.engine.cases import Cases
from tui_tree.engine.conditions import Condition, Test, meets, tests_in
from tui_tree.engine.dataset import Dataset, Summary
from tui_tree.engine.in_database import CountedCases, DatabaseDataset, counted
from tui_tree.engine.progress import unwatched
from tui_tree.engine.routing import Step, route, shares_of
from tui_tree.engine.search.counts import Counter
from tui_tree.engine.search.scores import Scores
from tui_tree.engine.settings import Algorithm, Scoring
from tui_tree.engine.splits import Split
from tui_tree.engine.table import Column
from tui_tree.engine.tree import Tree
from tui_tree.errors import UserError
from tui_tree.reading.databases.counting.condensed import Cell, Condensed, condensed
from tui_tree.reading.databases.counting.counter import MOST_NODES, DatabaseCounter, batches
from tui_tree.reading.databases.counting.draws import TEST, is_drawn
from tui_tree.reading.databases.counting.engines import changed
from tui_tree.reading.databases.counting.fields import any_of, is_missing
from tui_tree.reading.databases.counting.rows import RowQuery
from tui_tree.reading.databases.counting.terms import Path, fails

MOST_KNOWN_NODES = 200_000
MOST_KEPT = 8


@dataclass(frozen=True, eq=False)
class QueriedDataset(DatabaseDataset):
    query: RowQuery = field(kw_only=True)

    @cached_property
    def _known(self) -> dict[Path, CountedCases]:
        """The nodes that have been counted."""
        return {}

    @cached_property
    def _kept(self) -> dict[object, Condensed]:
        """The last few answers: a split is previewed and then made, and a tree judged often."""
        return {}

    @cached_property
    def _whole(self) -> Condensed:
        return condensed(self.query, self, [()])

    @cached_property
    def lightest_case(self) -> float:
        return self._whole.lightest

    def follow_each(self, paths: Sequence[Path]) -> list[CountedCases]:
        found = {path: self._known.get(path) for path in paths}
        new = [path for path in paths if found[path] is None]
        for start in range(0, len(new), MOST_NODES):
            some = new[start : start + MOST_NODES]
            rows = condensed(self.query, self, some) if some[0] else self._whole
            found |= {
                path: self._noted(rows, rows.cases_at(at), path) for at, path in enumerate(some)
            }
        return [counted(cases) for path in paths if (cases := found[path]) is not None]

    def _noted(self, rows: Condensed, cases: Cases, path: Path) -> CountedCases:
        if len(self._known) > MOST_KNOWN_NODES:
            self._known.clear()
        self._known[path] = found = rows.counted(cases, path)
        return found

    def divide(self, nodes: Iterable[tuple[Cases, Split]]) -> Iterator[list[tuple[Cases, Summary]]]:
        waiting = iter(nodes)
        while some := list(islice(waiting, MOST_NODES)):
            rows = self._under(some)
            for at, (cases, split) in enumerate(some):
                parts = route(split, rows.dataset.table, rows.cases_at(at))
                shares = shares_of([part.size for part in parts])
                steps = (
                    Step(split, n, share * split.spreads_gaps) for n, share in enumerate(shares)
                )
                found = [
                    self._noted(rows, part, (*counted(cases).steps, step))
                    for part, step in zip(parts, steps, strict=True)
                ]
                yield [(each, each.summary) for each in found]

    def for_split(self, cases: Cases, split: Split) -> tuple[Dataset, Cases]:
        rows = self._under([(cases, split)])
        return rows.dataset, rows.cases_at(0)

    def _under(self, nodes: Sequence[tuple[Cases, Split]]) -> Condensed:
        key = tuple((counted(cases).steps, split) for cases, split in nodes)
        if kept := self._kept.get(key):
            return kept
        tests = _tests_by_column(split for _, split in nodes)
        users: dict[str, list[int]] = {name: [] for name in tests}
        for at, (_, split) in enumerate(nodes):
            for name in split.columns:
                users[name].append(at)
        cells = [
            Cell(self.query.terms[name].cell(tests[name]), at if len(at) < len(nodes) else None)
            for name, at in users.items()
        ]
        rows = condensed(self.query, self, [path for path, _ in key], list(tests), cells)
        return self._keep(key, rows, [cases for cases, _ in nodes])

    def for_tree(self, tree: Tree) -> Dataset:
        """A row is known by where it stops. One that a gap spreads, or that a condition on several
        columns has sent there, is known by its side of each test too."""
        if not tree.root.split:
            return self._whole.dataset
        key = tuple(node.split for node in tree.nodes)
        if kept := self._kept.get(key):
            return kept.dataset
        terms, splits = self.query.terms, list(filter(None, key))
        tests = _tests_by_column(splits)
        joint = {name for split in splits if _is_compound(split) for name in split.columns}
        gaps = [terms.meets(is_missing(n)) for n in tree.spread_columns if n in terms.with_gaps]
        is_spread = any_of(gaps).fill_null(False)
        cells = [Cell(terms.stop_in(tree)), *([Cell(is_spread)] if gaps else [])]
        for name in tests if gaps else sorted(joint):
            cell = terms[name].cell(tests[name])
            cells.append(Cell(cell if name in joint else ibis.cases((is_spread, cell))))
        rows = condensed(self.query, self, [()], list(tests), cells)
        return self._keep(key, rows, [self.cases]).dataset

    def _keep(self, key: object, rows: Condensed, level: Sequence[Cases]) -> Condensed:
        for at, cases in enumerate(level):
            now = rows.counted(rows.cases_at(at), ())
            if len(now) != len(cases) or not _agree(now.summary, counted(cases).summary):
                raise changed()
        for old in list(self._kept)[: 1 - MOST_KEPT]:
            self._kept.pop(old, None)
        self._kept[key] = rows
        return rows

    def batches(self, level: Sequence[Cases], columns: int) -> Iterator[list[int]]:
        return batches(list(map(len, level)), columns)

    def counter(self, level: Sequence[Cases], scoring: Scoring) -> Counter:
        lightest = self.lightest_case if scoring.spreads_gaps else 0.0
        return DatabaseCounter(self.query, list(map(counted, level)), scoring, lightest)

    def varying(self, cases: Cases, columns: Sequence[Column], scoring: Scoring) -> set[Column]:
        lenient = replace(scoring, min_leaf=0.0, algorithm=Algorithm.ID3)
        is_limited = scoring.min_leaf or scoring.spreads_gaps or scoring.algorithm is Algorithm.C45
        if not (columns and is_limited):
            return set()
        counter = DatabaseCounter(self.query, [counted(cases)], lenient, 0.0)
        possible = Scores(counter, columns, unwatched).possible[:, 0]
        return {column for column, varies in zip(columns, possible, strict=True) if varies}

    def apart(self, held: Condition | tuple[float, int]) -> tuple[Dataset, Dataset]:
        query = self.query
        if not isinstance(held, tuple):
            there = query.terms.meets(held)
            here = meets(held, self.table, np.arange(self.table.length))
        elif self.counts is not None:
            raise UserError(
                "A database can't part the cases that one row counts, so it can't hold out a "
                "share of them. Use --test-where, or --count none."
            )
        else:
            there, here = (
                is_drawn(k, held[0], TEST, held[1]) for k in (query.terms.rows.row_key, query.keys)
            )
        weights = 1.0 if self.weights is None else self.weights

        def part(condition: ibis.Value, is_in: np.ndarray) -> Dataset:
            counts = None if self.counts is None else self.counts * is_in
            return replace(
                self, weights=weights * is_in, counts=counts, query=query.meeting(condition)
            )

        return part(fails(there), ~here), part(there, here)


def _tests_by_column(splits: Iterable[Split]) -> dict[str, list[Test]]:
    found: dict[str, list[Test]] = {}
    for test in (test for split in splits for each in split.branches for test in tests_in(each)):
        found.setdefault(test.column, []).append(test)
    return found


def _is_compound(split: Split) -> bool:
    return len(split.columns) > 1


def _agree(now: Summary, before: Summary) -> bool:
    if now.counts is not None and before.counts is not None:
        return bool(np.allclose(now.counts, before.counts, rtol=1e-10, atol=0))
    margin = 1e-6 * before.variance**0.5
    return bool(np.allclose([now.size, now.mean], [before.size, before.mean], 1e-10, [0, margin]))
