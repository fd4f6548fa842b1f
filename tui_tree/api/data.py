"""Whatever a program holds its data in becomes a pandas DataFrame, which the reader knows."""

from __future__ import annotations

import os
import sys
from collections.abc import Hashable, Iterable, Mapping, Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from tui_tree.api.arguments import described
from tui_tree.errors import UserError
from tui_tree.reading.cells import LARGEST_EXACT
from tui_tree.reading.databases.address import Kept, named
from tui_tree.reading.sources import Piped, Source
from tui_tree.reading.typed import Typed
from tui_tree.workspace.predictions import unused_ending

if TYPE_CHECKING:
    import narwhals.stable.v2 as nw


class Frame(Protocol):
    """A frame of pandas, polars, Arrow or DuckDB, eager or lazy."""

    @property
    def columns(self) -> Any: ...


Data = str | os.PathLike[str] | Frame | Iterable[Any]
Target = Hashable | Iterable[Any]
"""A column's name, or its values."""
USUAL_TARGET = "y"
S = TypeVar("S", bound=Source | None)


def as_source(data: object, *layouts: Sequence[str]) -> Source:
    """Columns with no names take those of the layout that is as wide; with none, x0, x1 and on."""
    if isinstance(data, str | os.PathLike | Piped | Typed | Kept):
        return data
    return as_frame(data, *layouts)


def with_database(source: S, options: Mapping[str, Any]) -> S | Source:
    """If it names a database, the table or the query that the options choose there."""
    return named(
        source, options.get("table"), options.get("query"), bool(options.get("in_database"))
    )


def to_learn_from(data: object, options: Mapping[str, Any]) -> object:
    """An Ibis table's rows stay where they are, unless `in_database` is False."""
    wanted = options.get("in_database")
    if (
        "ibis" in sys.modules
        and isinstance(data, sys.modules["ibis"].Table)
        and wanted is not False
    ):
        from tui_tree.reading.databases.counting.opening import of_ibis

        return of_ibis(data)
    if wanted and not isinstance(data, str | os.PathLike):
        raise UserError(
            "in_database needs a file, a folder, a database or an Ibis table, "
            f"not {described(data)}."
        )
    return data


def as_frame(data: object, *layouts: Sequence[str]) -> pd.DataFrame:
    if isinstance(data, type):
        raise UserError(f"The data must be a table, not the class {data.__name__} itself.")
    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, pd.Series):
        known = {name for names in layouts for name in names}
        is_named = 1 < len(data) <= len(known) and known.issuperset(map(str, data.index))
        is_row = is_named or data.index.inferred_type == "string"
        return pd.DataFrame([data.to_dict()], [data.name]) if is_row else data.to_frame()
    try:
        if isinstance(data, Mapping):
            is_row = not any(map(is_list_like, data.values()))
            return _from_values([data] if is_row else dict(data))
        if isinstance(data, list | tuple | np.ndarray):
            return _from_rows(data, layouts)
    except UserError:
        raise
    except (ValueError, TypeError) as error:
        raise UserError(f"The data isn't a table: {str(error).rstrip('.')}.") from error
    return _from_other_library(data)


def _from_rows(rows: Any, layouts: Sequence[Sequence[str]]) -> pd.DataFrame:
    if isinstance(rows, np.ndarray) and rows.dtype.names:
        return pd.DataFrame(rows)
    is_array = isinstance(rows, np.ndarray)
    if not is_array and all(isinstance(row, Mapping) or hasattr(row, "_fields") for row in rows):
        return _from_values(list(rows))
    if not (rows.ndim == 2 if is_array else all(map(is_list_like, rows))):
        raise UserError(
            "The data must have rows and columns. Write one row as [[1, 2]], "
            "and one column as [[1], [2]]."
        )
    if not is_array and len(set(map(len, rows))) > 1:
        raise UserError("The data's rows differ in length. Write None for a gap.")
    frame = pd.DataFrame(rows, copy=False).infer_objects() if is_array else _from_values(rows)
    width = frame.shape[1]
    for names in layouts or [numbered(width)]:
        if len(names) == width:
            return frame.set_axis(list(names), axis=1)
    raise UserError(
        f"The data's columns have no names, so the tree needs {len(layouts[0]):,} of them, "
        f"in the order that it was grown on, and not {width:,}."
    )


def _from_values(values: Any) -> pd.DataFrame:
    """Beside a gap, pandas makes floats of whole numbers, and long ones would merge."""
    frame = pd.DataFrame(values)
    floats = frame.select_dtypes(float)
    if len(long := floats.columns[floats.abs().max() >= LARGEST_EXACT]):
        frame[long] = pd.DataFrame(values, dtype=object)[long]
    return frame


def numbered(width: int) -> list[str]:
    """As scikit-learn names them."""
    return [f"x{index}" for index in range(width)]


def unused(name: str, taken: Iterable[str]) -> str:
    return name + unused_ending([name], taken)


def _from_other_library(data: Any) -> pd.DataFrame:
    import narwhals.stable.v2 as nw

    try:
        frame = nw.from_native(data, pass_through=True)
    except nw.exceptions.DuplicateError:
        raise UserError("Two of the data's columns have the same name. Rename one.") from None
    if isinstance(frame, nw.LazyFrame):
        # By way of Arrow, DuckDB's durations would come as calendar offsets.
        is_timed = (
            frame.implementation.is_duckdb() and nw.Duration in frame.collect_schema().dtypes()
        )
        frame = frame.collect("pandas" if is_timed else None)
    elif not isinstance(frame, nw.DataFrame) and _is_arrow_table(data):
        if not find_spec("pyarrow"):
            raise UserError(f"Reading a {described(data)} needs pyarrow: pip install pyarrow")
        frame = nw.from_arrow(data, backend="pyarrow")
    if not isinstance(frame, nw.DataFrame):
        advice = " Make it dense, with toarray()." if hasattr(data, "toarray") else ""
        raise UserError(
            "The data must be a path, a frame (pandas, polars or Arrow), an array, a dict or a "
            f"list of records, not {described(data)}.{advice}"
        )
    # A column at a time, since polars would need pyarrow for the whole.
    return pd.DataFrame({name: _column(frame[name]) for name in frame.columns}, copy=False)


def _is_arrow_table(data: object) -> bool:
    """A single column can be a stream too, but it has a type where a table has a schema."""
    return hasattr(data, "__arrow_c_stream__") and not {"type", "dtype"} & set(dir(data))


def _column(series: nw.Series[Any]) -> pd.Series[Any]:
    import narwhals.stable.v2 as nw

    kind, name = series.dtype, series.name or None
    values: Any
    if kind in (nw.Categorical, nw.Enum):
        is_ordered = nw.is_ordered_categorical(series)
        order = series.cat.get_categories().to_list() if is_ordered else None
        values = pd.Categorical(series.to_list(), order, is_ordered)
    elif kind.is_nested() or kind in (nw.Int128, nw.UInt128):
        values = series.to_list()
    elif kind.is_integer() and series.null_count():
        # As floats, long ones would merge.
        whole = series.fill_null(0).to_numpy()
        values = pd.arrays.IntegerArray(whole, series.is_null().to_numpy())
    else:
        values = series.to_numpy()
    return pd.Series(values, name=name, copy=False)


def with_target(
    data: object, target: object, *layouts: Sequence[str], name: str | None = None
) -> tuple[Source, object]:
    """The data and its target's name. Values become its last column, under any `name` given."""
    source = as_source(data, *layouts)
    is_name = isinstance(target, tuple) and not (
        isinstance(source, pd.DataFrame) and source.columns.nlevels == 1 and target not in source
    )
    is_values = is_list_like(target) and not is_name
    if not is_values and not hasattr(target, "__arrow_c_stream__"):
        if isinstance(data, np.ndarray) and isinstance(source, pd.DataFrame):
            is_place = isinstance(target, int) and -source.shape[1] <= target < source.shape[1]
            return source, source.columns[target] if is_place else target  # type: ignore[call-overload]
        return source, target
    if not isinstance(source, pd.DataFrame):
        raise UserError("The target of a file is one of its columns, so give that column's name.")
    values = _values(target)
    if len(values) != len(source):
        raise UserError(
            f"The data has {len(source):,} rows, and the target {len(values):,} values. "
            "Give a value for each row, or a column's name."
        )
    values = values.set_axis(source.index)
    if name is None:
        name = values.name if isinstance(values.name, str) and values.name else USUAL_TARGET
        # A column that is the target already must not stay as an attribute.
        if not (name in source.columns and values.equals(source[name])):
            name = unused(name, map(str, source.columns))
    joined = source.copy(deep=False)
    joined[name] = values
    return joined, name


def _values(target: Any) -> pd.Series[Any]:
    if isinstance(target, pd.Series):
        return target
    if isinstance(target, Mapping | set | frozenset):
        raise UserError(f"The target must be a column's name or values, not {described(target)}.")
    if isinstance(target, np.ndarray | list) and any(map(is_list_like, target[:1])):
        target = as_frame(target).rename(columns={"x0": USUAL_TARGET})
    if hasattr(target, "columns"):
        frame = as_frame(target)
        if frame.shape[1] != 1:
            raise UserError(f"A tree has one target, and this has {frame.shape[1]:,} columns.")
        return frame.iloc[:, 0]
    if hasattr(target, "__arrow_c_stream__"):
        import narwhals.stable.v2 as nw

        return _column(nw.from_native(target, series_only=True))
    return pd.Series(target.to_pylist() if hasattr(target, "to_pylist") else target)
