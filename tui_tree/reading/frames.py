"""DataFrames, and Parquet files, which arrive as one."""

from __future__ import annotations

import io
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from typing import IO, Any

import pandas as pd
from numpy.typing import NDArray

from tui_tree.engine.table import Kind, Rows
from tui_tree.errors import UserError
from tui_tree.reading.cells import Cells, Sheet, Texts, cells_of, column_names, text_of
from tui_tree.reading.limits import check_unpacked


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
        kinds=dict.fromkeys(categorical, Kind.CATEGORICAL),
        headings=headings,
        orders={
            name: tuple(map(text_of, each.dtype.categories))
            for name, each in zip(names, series, strict=True)
            if isinstance(each.dtype, pd.CategoricalDtype) and each.dtype.ordered
        },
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


def parquet_cells(file: IO[bytes]) -> int:
    """From its footer alone. 0 if that can't be read, which reading it will explain."""
    with suppress(ImportError, ValueError, OSError):
        from pyarrow import parquet

        about = parquet.read_metadata(file)
        return int(about.num_rows * about.num_columns)
    return 0


def read_parquet(data: bytes, old_rules: bool) -> Sheet:
    if not find_spec("pyarrow"):
        raise UserError(
            'Parquet files need pyarrow. In a checkout of tui-tree: pip install ".[parquet]"'
        )
    import pyarrow
    from pyarrow import parquet

    try:
        # In nanoseconds, a date after 2262 wraps round.
        file = parquet.ParquetFile(io.BytesIO(data), coerce_int96_timestamp_unit="us")
        check_unpacked(2 * file.metadata.num_rows * file.metadata.num_columns, len(data))
        # Beside a gap, whole numbers would become floats, and long ones would merge.
        whole = {pyarrow.int64(): pd.Int64Dtype(), pyarrow.uint64(): pd.UInt64Dtype()}
        frame = file.read().to_pandas(types_mapper=None if old_rules else whole.get)
    except UserError:
        raise
    except (ValueError, OSError, NotImplementedError, OverflowError) as error:
        raise UserError(f"The Parquet file can't be read: {error}") from error
    is_named = any(name is not None and name not in frame.columns for name in frame.index.names)
    return read_frame(frame.reset_index(allow_duplicates=True) if is_named else frame)
