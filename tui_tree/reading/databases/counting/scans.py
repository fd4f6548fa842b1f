"""One pass over the rows at some nodes, which counts several columns against the target."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import ibis
import numpy as np
import pyarrow as pa

from tui_tree.engine.in_database import CountedCases
from tui_tree.engine.search.nodes import Nodes
from tui_tree.engine.table import Floats, Ints, Mask
from tui_tree.reading.databases.counting.engines import changed
from tui_tree.reading.databases.counting.fields import by_node
from tui_tree.reading.databases.counting.grouping import floats, grouped, ints
from tui_tree.reading.databases.counting.rows import RowQuery


@dataclass(frozen=True, eq=False)
class Tally:
    """Counts, with sums and labels as `Nodes` defines them."""

    segment: Ints
    plane: Ints
    """The label or, for a numeric target, whether the amounts are above 0."""
    sums: Floats
    sizes: Floats
    lines: Ints

    @classmethod
    def joined(cls, parts: Sequence[Tally], nodes: int) -> Tally:
        """Each part's segments follow those of the one before, by so many nodes."""
        segments = [part.segment + at * nodes for at, part in enumerate(parts)]
        rest = zip(*((p.plane, p.sums, p.sizes, p.lines) for p in parts), strict=True)
        return cls(np.concatenate(segments), *map(np.concatenate, rest))

    def __getitem__(self, chosen: Mask | Ints | slice) -> Tally:
        sums, sizes = self.sums[chosen], self.sizes[chosen]
        return Tally(self.segment[chosen], self.plane[chosen], sums, sizes, self.lines[chosen])

    def labels(self, nodes: Nodes) -> Ints:
        return 0 * self.plane if nodes.is_regression else self.plane


class Scan:
    def __init__(
        self,
        query: RowQuery,
        level: Sequence[CountedCases],
        nodes: Nodes,
        values: Mapping[str, ibis.Value],
    ) -> None:
        self.query, self.level, self.nodes = query, level, nodes
        rows = query.at([cases.steps for cases in level], values)
        self._sums = ["w"] if "w" in rows.columns else []
        if nodes.is_regression:
            rows = rows.mutate(y=rows.y - by_node(rows.node, nodes.means))
            rows = rows.mutate(amount=rows.y * rows.w if self._sums else rows.y, y=rows.y > 0)
            self._sums.append("amount")
        self._rows = query.terms.engine.sql(rows)

    def whole(
        self, keys: Mapping[str, str], texts: Collection[str] = ()
    ) -> list[tuple[pa.ChunkedArray, Tally]]:
        """The values of each key, which is SQL on the scan's own names, with their counts."""
        found = self._counts(keys, texts, "TRUE")
        nodes, tally = self.nodes, found[0][1]
        lines = np.bincount(tally.segment, tally.lines, nodes.count)
        if not np.array_equal(lines, list(map(len, self.level))):
            raise changed()
        if not nodes.is_regression:
            cells = tally.plane * nodes.count + tally.segment
            totals = np.bincount(cells, tally.sums, nodes.totals.size)
            if len(totals) > nodes.totals.size or not np.allclose(
                totals, nodes.totals.ravel(), 1e-10, 0
            ):
                raise changed()
        elif not nodes.totals.any():  # They add up to 0 but for rounding, which gains allow for.
            nodes.totals = np.bincount(tally.segment, tally.sums, nodes.count)[None] * 1.0
        return found

    def some(self, keys: Mapping[str, str]) -> list[tuple[Floats, Tally]]:
        """The same for numbers, less the rows whose key is NULL."""
        found = self._counts(keys, (), f"COALESCE({', '.join(keys)}) IS NOT NULL")
        pairs = ((floats(values), tally) for values, tally in found)
        return [(values[values == values], tally[values == values]) for values, tally in pairs]

    def _counts(
        self, keys: Mapping[str, str], texts: Collection[str], where: str
    ) -> list[tuple[pa.ChunkedArray, Tally]]:
        by = ["y", "node"] if self.nodes.count > 1 else ["y"]
        selected = [*(f"{sql} AS {key}" for key, sql in keys.items()), *by, *self._sums]
        rows = f"SELECT {', '.join(selected)} FROM ({self._rows}) AS reached"
        kinds = {key: key in texts for key in keys}
        found = grouped(self.query.terms.engine, rows, kinds, by, self._sums, where)
        return [(each["key"], self._tally(each)) for each in found]

    def _tally(self, found: pa.Table) -> Tally:
        nodes, lines = self.nodes, ints(found["lines"])
        node = ints(found["node"]) if nodes.count > 1 else np.zeros(len(found), np.intp)
        sizes = floats(found["w"]) if "w" in self._sums else lines * 1.0
        if nodes.is_regression:
            sums = floats(found["amount"]) / np.sqrt(nodes.units)[node]
            return Tally(node, ints(found["y"]), sums, sizes, lines)
        codes = self.query.class_codes(found["y"])
        return Tally(
            node, codes if nodes.labels is None else nodes.labels[node, codes], sizes, sizes, lines
        )
