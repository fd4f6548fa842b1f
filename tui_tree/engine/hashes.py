"""A row's values as one number. Saved trees depend on these hashes, so they can never change."""

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tui_tree.engine.table import Column, Rows

Keys = NDArray[np.uint64]

SPARE_BITS, MOST_BITS = 10, 36
_MIXERS = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


def bits_for(rows: int) -> int:
    """Saved hashes are cut so short that one in a thousand of all possible rows fits one."""
    return min(rows.bit_length() + SPARE_BITS, MOST_BITS)


def hashed(columns: Sequence[Column], rows: Rows | slice, earlier: Keys | None = None) -> Keys:
    """`earlier` are the hashes of the same rows' other columns."""
    keys = np.zeros(len(columns[0].values[rows]), np.uint64) if earlier is None else earlier.copy()
    for column in columns:
        keys ^= _cell_bits(column, column.values[rows])
        keys ^= keys >> 30
        keys *= _MIXERS[0]
    keys ^= keys >> 27
    keys *= _MIXERS[1]
    keys ^= keys >> 31
    return keys


def distinct(keys: Keys) -> Keys:
    """As np.unique, which is many times slower for many keys."""
    rising = np.sort(keys)
    return np.append(rising[:1], rising[1:][rising[1:] != rising[:-1]])


def _cell_bits(column: Column, values: np.ndarray) -> Keys:
    if not column.is_categorical:
        plain = values + 0.0  # Turns -0.0 into 0.0.
        plain[np.isnan(plain)] = np.inf
        return np.asarray(plain.view(np.uint64))
    # Which spelling stands for a word can change with the data.
    used, of_code = np.flatnonzero(np.bincount(values)), np.zeros(len(column.levels) + 1, np.uint64)
    used = used[used < len(column.levels)]
    texts = (column.levels[code].lower().encode(errors="surrogatepass") for code in used.tolist())
    of_code[used] = [zlib.crc32(text) for text in texts]
    return of_code.take(values)
