"""JSON: records in a list or one to a line, or the shapes that pandas writes."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_tree.errors import UserError
from tui_tree.reading.cells import Cells, Sheet, cells_from, column_names
from tui_tree.reading.formats import BETWEEN_DOCUMENTS
from tui_tree.reading.limits import check_spread

Record = dict[Any, Any]


def read_json(data: bytes, old_rules: bool) -> Sheet:
    try:
        headings, columns = _table_of(_documents(data.decode()), old_rules)
        cells = [_cells(values, old_rules) for values in columns]
    except json.JSONDecodeError as error:
        raise UserError(f"The JSON is broken in line {error.lineno}: {error.msg}.") from error
    except UserError:
        raise
    except (ValueError, TypeError, RecursionError, OverflowError) as error:
        raise UserError(
            'The JSON doesn\'t hold a table. It should be a list of records: [{"a": 1}, {"a": 2}].'
        ) from error
    names, notes = column_names(headings)
    return replace(Sheet.of(names, cells), notes=tuple(notes), headings=headings)


def _documents(text: str) -> list[Any]:
    decode, documents = json.JSONDecoder().raw_decode, []
    skip, position = re.compile(BETWEEN_DOCUMENTS).match, 0
    while (gap := skip(text, position)) and gap.end() < len(text):
        document, position = decode(text, gap.end())
        documents.append(document)
    return documents


def _table_of(documents: list[Any], old_rules: bool) -> tuple[list[Any], list[list[Any]]]:
    """The headings, and each column's values."""
    whole = documents[0] if len(documents) == 1 else documents
    if isinstance(whole, dict):
        values, rows = list(whole.values()), whole.get("data", ())
        lists = [value for value in values if _are_records(value)]
        if _are_records(rows) or len(lists) == 1:
            whole = rows if _are_records(rows) else lists[0]
        elif isinstance(headings := whole.get("columns"), list) and isinstance(rows, list):
            columns = zip(*rows, strict=True) if rows else [()] * len(headings)
            return headings, [list(cells) for _, cells in zip(headings, columns, strict=True)]
        elif all(isinstance(value, list) for value in values):
            if len(set(map(len, values))) > 1:
                raise ValueError
            return list(whole), values
        elif not _are_records(values):
            whole = [whole]
        elif all(map(str.isdecimal, whole)):
            whole = values
        else:  # Each column's cells stand under their rows' labels.
            return list(whole), [list(row) for row in zip(*_by_key(values).values(), strict=True)]
    if whole != [] and not _are_records(whole):
        raise ValueError
    records = [dict(_flattened(r)) if dict in map(type, r.values()) else r for r in whole]
    by_key = _by_key(records)
    # A key that only later records have must not take the target's place at the end.
    endings = Counter(next(reversed(record)) for record in records if record)
    for last, _ in () if old_rules else endings.most_common(1):
        by_key[last] = by_key.pop(last)
    return list(by_key), list(by_key.values())


def _flattened(record: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """At the top, plain values come before nested ones, as in pandas."""
    items = list(record.items())
    for key, value in items if prefix else sorted(items, key=lambda item: type(item[1]) is dict):
        if type(value) is dict:
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _by_key(records: list[Record]) -> dict[Any, list[Any]]:
    keys = set().union(*records)
    advice = "Give the records the same keys."
    check_spread(len(records), len(keys), sum(map(len, records)), advice)
    columns: dict[Any, list[Any]] = defaultdict(lambda: [None] * len(records))
    for row, record in enumerate(records):
        for key, value in record.items():
            columns[key][row] = value
    return columns


def _cells(values: list[Any], old_rules: bool) -> Cells:
    if old_rules and None in values and set(map(type, values)) <= {int, float, type(None)}:
        return np.array(values, np.float64)
    cells: NDArray[Any] = np.fromiter(("" if v is None else v for v in values), object, len(values))
    return cells_from(cells)


def _are_records(value: object) -> bool:
    return isinstance(value, list) and set(map(type, value)) == {dict}
