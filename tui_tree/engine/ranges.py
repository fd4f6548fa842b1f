"""Numbers encoded once, as small codes in sorted order, so that ranking counts and never sorts
a whole column."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from tui_tree.engine.table import Column, Floats

MOST_RANGES = 4096
MISSING = np.iinfo(np.uint16).max
KEY_BITS = 20
SAMPLE = 1 << 15
CHUNK = 1 << 16

Codes = NDArray[np.uint16]


@dataclass(frozen=True, eq=False)
class Ranges:
    """Each row's range. A lower code always means a lower value."""

    codes: Codes
    count: int
    values: Floats | None
    """Each range's value, if no range holds more than one."""


_encoded: WeakKeyDictionary[Column, Ranges] = WeakKeyDictionary()


def ranges_of(column: Column) -> Ranges:
    if column not in _encoded:
        _encoded[column] = _encode(column.values)
    return _encoded[column]


def _encode(values: Floats) -> Ranges:
    """A sample places the edges. It decides how fast a ranking is, never what it finds."""
    sample = _present(values[:: max(1, len(values) // SAMPLE) | 1])
    distinct = _distinct(sample)
    if len(distinct) <= MOST_RANGES and len(values) > SAMPLE:
        # There may be few enough values to give each its own range, which is worth a full look.
        sample = _present(values)
        distinct = _distinct(sample)
    few = len(distinct) <= MOST_RANGES
    marks = distinct if few else sample[np.arange(MOST_RANGES) * len(sample) // MOST_RANGES]
    if len(values) <= SAMPLE or not len(marks):
        edges = _distinct(marks)
        codes = edges[1:].searchsorted(values, side="right").astype(np.uint16)
        codes[np.isnan(values)] = MISSING
        return Ranges(codes, max(1, len(edges)), edges if few else None)
    # Looking a key up in a table is many times quicker than a binary search for each row.
    centre = marks[len(marks) // 2]
    mark_keys = np.unique(_keys(marks, centre))
    spans = np.diff([0, *mark_keys[1:].tolist(), 1 << KEY_BITS])
    code_of_key = np.arange(len(mark_keys), dtype=np.uint16).repeat(spans)
    codes = np.empty(len(values), np.uint16)
    for start in range(0, len(values), CHUNK):
        part, part_codes = values[start : start + CHUNK], codes[start : start + CHUNK]
        code_of_key.take(_keys(part, centre), out=part_codes, mode="clip")
        part_codes[np.isnan(part)] = MISSING
    return Ranges(codes, len(mark_keys), marks if few and len(mark_keys) == len(marks) else None)


def _present(values: Floats) -> Floats:
    ordered = np.sort(values)
    return ordered[: ordered.searchsorted(np.nan)]


def _distinct(ordered: Floats) -> Floats:
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def _keys(values: Floats, centre: float) -> NDArray[np.int32]:
    """The leading bits of each value's distance from the centre, which sort as the values do."""
    with np.errstate(over="ignore"):
        distance = (values - centre).astype(np.float32)
    distance += 0.0  # Turns -0.0 into 0.0.
    bits = distance.view(np.int32)
    bits ^= (bits >> 31) & 0x7FFFFFFF
    bits >>= 32 - KEY_BITS
    bits += 1 << (KEY_BITS - 1)
    return bits
