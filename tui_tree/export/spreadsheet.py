"""CSV that is safe to open in a spreadsheet: text never runs as a formula."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from tui_tree.engine.progress import Progress, unwatched

if TYPE_CHECKING:
    import pandas as pd

CHUNK_ROWS = 100_000
_FORMULA = re.compile(r"[\t\r]|\s*[-=+@＝＋－＠]")
_SIGNED_NUMBER = re.compile(r" *[-+]([$€£]?[\d.,][\d., ]*([eE][-+]?\d+)?[%$€£]?|[-+]*) *")
_QUOTED = '",;\t\r\n'
_NEEDS_QUOTES = re.compile(f"[{_QUOTED}]")
_MAY_BE_FORMULA = re.compile(r"\0(?:[\s=+@＝＋－＠]|-(?![0-9.]++\0))")


def to_csv(frame: pd.DataFrame, progress: Progress = unwatched) -> str:
    """The frame without its index. Text that would run as a formula gets a leading apostrophe."""
    pieces = [csv_line(frame.columns)]
    # A line with nothing on it would be skipped when read, so a lone gap is quoted.
    gap = '""' if frame.shape[1] == 1 else ""
    for start in range(0, len(frame), CHUNK_ROWS):
        progress(start / len(frame))
        pieces.append("\n".join(csv_rows(frame.iloc[start : start + CHUNK_ROWS], gap)) + "\n")
    return "".join(pieces)


def csv_rows(frame: pd.DataFrame, gap: str = "") -> list[str]:
    """Each row's line, without its ending."""
    columns = [_cells(column, gap) for _, column in frame.items()]
    return list(map(",".join, zip(*columns, strict=True)))


def csv_line(values: Iterable[object]) -> str:
    return ",".join(map(csv_cell, values)) + "\n"


def csv_table(records: Sequence[Mapping[str, object]]) -> str:
    """The first record's keys as the header, and then a line for each record."""
    return csv_line(records[0]) + "".join(csv_line(record.values()) for record in records)


def needing_care(texts: list[str]) -> list[int]:
    """The positions of the texts that may not be written just as they are."""
    if _are_plain(texts):
        return []
    return [
        at for at, text in enumerate(texts) if _FORMULA.match(text) or _NEEDS_QUOTES.search(text)
    ]


def _cells(column: pd.Series, gap: str) -> list[str]:
    """Each distinct value is written once. A missing one has the code -1, so it comes last."""
    if column.dtype == object:
        if _are_plain(written := column.tolist()):
            return [text or gap for text in written] if gap else written
        column = column.astype(str)  # Or True, 1 and 1.0 would count as one value.
    codes, distinct = column.factorize()
    if column.dtype.kind in "fiu":
        texts = [text.removesuffix(".0") for text in map(repr, distinct.tolist())]
    else:
        texts = [csv_cell(text) or gap for text in distinct.astype(str).tolist()]
    cells: list[str] = np.array([*texts, gap], dtype=object)[codes].tolist()
    return cells


def _are_plain(cells: list[Any]) -> bool:
    """Whether all the cells are text that can be written as it is, found in a few passes."""
    try:
        joined = "\0" + "\0".join(cells) + "\0"
    except TypeError:
        return False
    return not any(mark in joined for mark in _QUOTED) and not _MAY_BE_FORMULA.search(joined)


def csv_cell(value: object) -> str:
    text = "" if value is None else str(value)
    if isinstance(value, float):
        return text.removesuffix(".0")
    if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
