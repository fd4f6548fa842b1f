"""The rows that a dataset counts, as a query: each with its node, its target and its weight."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import ibis
import numpy as np
import pyarrow as pa

from tui_tree.engine.table import Floats, Ints
from tui_tree.reading.databases.counting.engines import changed
from tui_tree.reading.databases.counting.fields import all_of, exactly
from tui_tree.reading.databases.counting.terms import Path, Terms


@dataclass(frozen=True, eq=False)
class Target:
    name: str
    classes: Floats | Ints | None
    """Each class as its column holds it, in rising order. None for a number."""
    origin: float = 0.0
    """A number is measured from this, which keeps a large offset out of the sums."""


@dataclass(frozen=True, eq=False)
class RowQuery:
    terms: Terms
    target: Target
    where: tuple[ibis.Value, ...]
    weight: ibis.Value | None
    count: ibis.Value | None
    """How many separate cases each row is."""
    keys: Ints
    """Those of the sample's rows."""

    def meeting(self, condition: ibis.Value) -> RowQuery:
        return replace(self, where=(*self.where, condition))

    def at(self, paths: Sequence[Path], values: Mapping[str, ibis.Value]) -> ibis.Table:
        """With these values, `node`, the target as `y`, and `w` unless every weight is 1."""
        terms, target = self.terms, self.terms[self.target.name]
        values = {**values, "y": target.number if self.target.classes is None else target.value}
        where = list(self.where)
        if self.weight is not None:
            values["w"] = self.weight
        if any(terms.spreads(step) for path in paths for step in path):
            parts = ibis.array([terms.part_at(path) for path in paths])
            rows = terms.rows.filter(all_of(where)).select(**values, parts=parts)
            rows = rows.unnest("parts", offset="node")
            weight = rows.parts * (exactly(1) if self.weight is None else rows.w)
            return rows.filter(rows.parts > 0).mutate(w=weight).drop("parts")
        if len(paths) == 1:  # A plain filter lets a database skip what can't meet it.
            rows = terms.rows.filter(all_of([*where, terms.along(paths[0])]))
            return rows.select(**values, node=ibis.literal(0, "int32"))
        node = terms.node_among(dict(enumerate(paths)))
        rows = terms.rows.filter(all_of(where)).select(**values, node=node)
        return rows.filter(rows.node.notnull())

    def class_codes(self, found: pa.ChunkedArray) -> Ints:
        assert self.target.classes is not None
        classes, values = self.target.classes, self.terms[self.target.name].read(found)
        codes = classes.searchsorted(values).clip(max=len(classes) - 1)
        if not np.array_equal(classes[codes], values):
            raise changed()
        return np.asarray(codes)
