"""DataFrames, and the formats that arrive as one: JSON and Parquet."""

from __future__ import annotations

import io
import json
import re
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

import pandas as pd
from numpy.typing import NDArray

from tui_tree.engine.table import Rows
from tui_tree.errors import UserError
from tui_tree.reading.cells import Cells, Sheet, Texts, cells_of, column_names

BETWEEN_DOCUMENTS = r"(?:\s|//.*+|```.*+)*+"
"""Spaces, comment lines, and the fences around text that was copied from a web page."""


def read_frame(frame: pd.DataFrame) -> Sheet:
    """Each column is converted when it is first wanted."""
    headings = [
        " ".join(map(str, c)) if isinstance(c, tuple) else c for c in frame.columns.tolist()
    ]
    names, notes = column_names(headings)
    series = [column for _, column in frame.items()]

    @cache
    def column(index: int) -> Cells:
        return cells_of(series[index])

    def written(indices: Sequence[int], rows: Rows | None) -> list[NDArray[Any]]:
        some = (series[i] if rows is None else series[i].iloc[rows] for i in indices)
        return [Texts.of(cells).spread() for cells in some]

    categorical = (
        n for n, s in zip(names, series, strict=True) if isinstance(s.dtype, pd.CategoricalDtype)
    )
    return Sheet(
        names,
        len(frame),
        column,
        written,
        notes=tuple(notes),
        categorical=frozenset(categorical),
        headings=headings,
    )


def stored_types(frame: pd.DataFrame, names: Sequence[str]) -> dict[str, str]:
    """What a program's own frame holds, so that predictions can be handed back in kind."""
    found = {}
    for name, kind in zip(names, frame.dtypes, strict=True):
        if isinstance(kind, pd.StringDtype):
            found[name] = "text"
        elif isinstance(kind, pd.CategoricalDtype) and kind.categories.dtype.kind in "iuf":
            found[name] = "numbers"
    return found


def read_parquet(data: bytes) -> Sheet:
    if not find_spec("pyarrow"):
        raise UserError(
            "Parquet files need pyarrow, from the extra tui-tree[parquet]: pip install pyarrow"
        )
    try:
        frame = pd.read_parquet(io.BytesIO(data))
    except (ValueError, OSError, NotImplementedError) as error:
        raise UserError(f"The Parquet file can't be read: {error}") from error
    is_named = any(name is not None and name not in frame.columns for name in frame.index.names)
    return read_frame(frame.reset_index(allow_duplicates=True) if is_named else frame)


def read_json(data: bytes) -> Sheet:
    """Records in a list or one to a line, or the shapes that pandas writes."""
    try:
        frame = _frame_of(_documents(data.decode()))
    except json.JSONDecodeError as error:
        raise UserError(f"The JSON is broken in line {error.lineno}: {error.msg}.") from error
    except (ValueError, TypeError, RecursionError, OverflowError):
        frame = None
    if frame is None:
        raise UserError(
            'The JSON doesn\'t hold a table. It should be a list of records: [{"a": 1}, {"a": 2}].'
        )
    return read_frame(frame)


def _documents(text: str) -> list[Any]:
    decode, documents = json.JSONDecoder().raw_decode, []
    skip, position = re.compile(BETWEEN_DOCUMENTS).match, 0
    while (gap := skip(text, position)) and gap.end() < len(text):
        document, position = decode(text, gap.end())
        documents.append(document)
    return documents


def _frame_of(documents: list[Any]) -> pd.DataFrame | None:
    whole = documents[0] if len(documents) == 1 else documents
    if isinstance(whole, dict):
        values = list(whole.values())
        lists = [value for value in values if _are_records(value)]
        if (
            isinstance(whole.get("columns"), list)
            and isinstance(whole.get("data"), list)
            and not _are_records(whole["data"])
        ):
            return pd.DataFrame(whole["data"], columns=whole["columns"])
        if _are_records(whole.get("data")) or len(lists) == 1:
            whole = whole["data"] if _are_records(whole.get("data")) else lists[0]
        elif all(isinstance(value, list) for value in values) or _are_records(values):
            frame = pd.DataFrame(whole)
            is_by_row = all(map(str.isdecimal, whole)) and _are_records(values)
            return pd.DataFrame(values) if is_by_row else frame
        else:
            whole = [whole]
    if whole == []:
        return pd.DataFrame()
    if not _are_records(whole):
        return None
    frame = pd.DataFrame(whole)
    is_nested = any(
        dict in set(map(type, cells)) for _, cells in frame.items() if cells.dtype == object
    )
    return pd.json_normalize(whole) if is_nested else frame


def _are_records(value: object) -> bool:
    return isinstance(value, list) and set(map(type, value)) == {dict}
