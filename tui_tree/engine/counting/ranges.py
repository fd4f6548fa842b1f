"""Numbers encoded once, as small codes in sorted order, so that ranking counts and never sorts
a whole column."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from tui_tree.engine.table import Column, Floats

MOST_RANGES = 1 << 15
MISSING = np.iinfo(np.uint16).max
KEY_BITS = 21
LOOKUP_FROM_ROWS = 1 << 13
CHUNK = 1 << 16

Codes = NDArray[np.uint16]


@dataclass(frozen=True, eq=False)
class Ranges:
    """Each row's range. A lower code always means a lower value."""

    codes: Codes
    count: int
    values: Floats | None
    """Each range's value, if no range holds more than one."""
    has_missing: bool


_encoded: WeakKeyDictionary[Column, Ranges] = WeakKeyDictionary()


def is_encoded(column: Column) -> bool:
    return column in _encoded


def ranges_of(column: Column) -> Ranges:
    if not is_encoded(column):
        _encoded[column] = _encode(column.values)
    return _encoded[column]


def _encode(values: Floats) -> Ranges:
    """A sample places the edges. It decides how fast a ranking is, never what it finds."""
    most = int(min(max(16 * len(values) ** 0.5, 1024), MOST_RANGES))
    step = len(values) // (8 * most) | 1
    sample = _present(values[::step])
    distinct = _distinct(sample)
    if len(distinct) <= most and step > 1:
        # There may be few enough values to give each its own range, which is worth a full look.
        sample = _present(values)
        distinct = _distinct(sample)
    few = len(distinct) <= most
    marks = distinct if few else _distinct(sample[np.arange(most) * len(sample) // most])
    if len(values) < LOOKUP_FROM_ROWS or not len(marks):
        # A binary search is several times quicker for values that come in order.
        order, codes, count = values.argsort(), np.empty(len(values), np.uint16), len(marks)
        codes[order] = marks[1:].searchsorted(values.take(order), side="right")
    else:
        codes, count = _looked_up(values, marks)
    missing = np.isnan(values).nonzero()[0]
    codes[missing] = MISSING
    exact = marks if few and count == len(marks) else None
    return Ranges(codes, max(count, 1), exact, bool(len(missing)))


def _looked_up(values: Floats, marks: Floats) -> tuple[Codes, int]:
    """Codes from a table of keys, which is many times quicker than a binary search for each row.

    Marks that share a key share a range.
    """
    centre = marks[len(marks) // 2]
    starts = _distinct(_keys(marks, centre))
    starts[0] = 0
    code_of_key = np.arange(len(starts), dtype=np.uint16).repeat(
        np.diff(starts, append=1 << KEY_BITS)
    )
    codes = np.empty(len(values), np.uint16)
    for start in range(0, len(values), CHUNK):
        part = slice(start, start + CHUNK)
        code_of_key.take(_keys(values[part], centre), out=codes[part], mode="wrap")
    return codes, len(starts)


def _present(values: Floats) -> Floats:
    ordered = np.sort(values)
    return ordered[: ordered.searchsorted(np.nan)]


def _distinct(ordered: np.ndarray) -> np.ndarray:
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def _keys(values: Floats, centre: float) -> NDArray[np.int32]:
    """The leading bits of each value's distance from the centre, which sort as the values do."""
    with np.errstate(over="ignore", invalid="ignore"):
        distance = (values - centre).astype(np.float32)
    distance += 0.0  # Turns -0.0 into 0.0.
    bits = distance.view(np.int32)
    bits ^= (bits >> 31) & 0x7FFFFFFF
    bits >>= 32 - KEY_BITS
    bits += 1 << (KEY_BITS - 1)
    return bits
