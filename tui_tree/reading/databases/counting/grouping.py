"""Many columns' counts from one scan.

Ibis has no GROUPING SETS, so that clause is written here, around its SQL. It holds only our own
short names and whole numbers.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tui_tree.errors import UserError
from tui_tree.reading.databases.counting.engines import Engine

MOST_KEYS = 30
"""In one query. Spark can't group by many more."""
MOST_COUNTS = 10_000_000


def grouped(
    engine: Engine,
    rows: str,
    keys: Mapping[str, bool],
    by: Sequence[str] = (),
    sums: Sequence[str] = (),
    where: str = "TRUE",
) -> list[pa.Table]:
    """For each of `keys`, which say whether they are text: its values as `key`, each with `by`,
    the number of `lines` and the `sums`."""
    which = " ".join(f"WHEN GROUPING({key}) = 0 THEN {at}" for at, key in enumerate(keys))
    kinds = {f"key{kind:d}": [key for key in keys if keys[key] == kind] for kind in keys.values()}
    selected = [
        f"CASE {which} END AS which",
        *(f"COALESCE({', '.join(names)}) AS {kind}" for kind, names in kinds.items()),
        *by,
        "COUNT(*) AS lines",
        *(f"SUM({name}) AS {name}" for name in sums),
    ]
    sets = ", ".join(f"({', '.join([key, *by])})" for key in keys)
    found = limited(
        engine,
        f"SELECT {', '.join(selected)} FROM ({rows}) AS counted WHERE {where} "
        f"GROUP BY GROUPING SETS ({sets})",
    )
    found = found.set_column(0, "which", found["which"].cast(pa.int32()))
    parts = (found.filter(pc.field("which") == at) for at in range(len(keys)))
    return [
        part.rename_columns({f"key{is_text:d}": "key"})
        for part, is_text in zip(parts, keys.values(), strict=True)
    ]


def limited(engine: Engine, sql: str) -> pa.Table:
    found = engine.run(f"{sql} LIMIT {MOST_COUNTS + 1}")
    if len(found) > MOST_COUNTS:
        raise UserError(
            f"That would bring back over {MOST_COUNTS:,} counts, which is as good as the rows. "
            "On so many distinct numbers, use auto, id3 or cart, with gaps down one branch and "
            "any criterion but error."
        )
    return found


def floats(values: pa.ChunkedArray) -> NDArray[Any]:
    """With NaN for NULL."""
    return np.asarray(values.cast(pa.float64(), safe=False).to_numpy())


def ints(values: pa.ChunkedArray) -> NDArray[Any]:
    return np.asarray(values.cast(pa.int64()).to_numpy())
