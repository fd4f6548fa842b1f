"""Digits that a number would not hold: those with leading zeros, and very long ones."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_tree.engine.table import Floats
from tui_tree.reading.cells import LARGEST_EXACT, Texts
from tui_tree.reading.numbers import is_number

_PADDED = re.compile("0[0-9]+")
_LONG = re.compile("-?[0-9]{16,40}")
_LONGEST_CODE = 50
_PIECE = 2**17


def padded_code(texts: Sequence[str], uses: Iterable[float]) -> str | None:
    """A text such as 007, if it shows a column of digits to hold codes.

    One 05 among many a 7 and 9 is a slip.
    """
    if not (code := next(filter(_PADDED.fullmatch, texts), None)):
        return None
    if any(is_number(text) for text in texts if not text.isdecimal()):
        return None
    filled = [(text, count) for text, count in zip(texts, uses, strict=True) if text]
    width = min(len(text) for text, _ in filled if _PADDED.fullmatch(text))
    padded = sum(count for text, count in filled if _PADDED.fullmatch(text))
    shorter = sum(count for text, count in filled if len(text) < width and text != "0")
    return code if 10 * padded >= shorter else None


def are_padded(cells: Texts) -> list[bool]:
    return list(map(bool, map(_PADDED.fullmatch, map(str.strip, cells.distinct))))


def count_padded(text: bytes, start: int, end: int, separator: str) -> int:
    """How many runs of digits in some lines start with 0 and stand alone, as a cell's would."""

    def are_edges(found: NDArray[Any]) -> NDArray[Any]:
        # White space and both quotes are early in ASCII.
        return np.asarray((found <= ord("'")) | (found == ord(separator)))

    data = np.frombuffer(text, np.uint8)
    # With no header, the first cell has nothing before it.
    count = int(start == 0 and bool(_PADDED.match(text[:2].decode("latin-1"))))
    for first in range(max(start, 1), end, _PIECE):
        piece = data[first - 1 : min(first + _PIECE + 1, end)]
        starts = are_edges(piece[:-2]) & (piece[1:-1] == ord("0")) & (piece[2:] - ord("0") < 10)
        at = np.flatnonzero(starts) + first
        for _ in range(_LONGEST_CODE):
            if not len(at):
                break
            at += 1
            after = np.where(at < len(data), data.take(at, mode="clip"), ord("\n"))
            count += int(are_edges(after).sum())
            at = at[after - ord("0") < 10]
    return count


def has_long_numbers(values: Floats) -> bool:
    largest = max(np.fmax.reduce(values, initial=0.0), -np.fmin.reduce(values, initial=0.0))
    return bool(LARGEST_EXACT <= largest < 1e40)


def would_merge(texts: Iterable[str]) -> bool:
    """Whether float64 makes one number of different ones."""
    codes = set(filter(_LONG.fullmatch, texts))
    return len(set(map(float, codes))) < len(codes)
