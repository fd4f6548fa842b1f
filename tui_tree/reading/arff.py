"""Weka's ARFF: a header that declares each attribute, then comma-separated rows."""

import re
from dataclasses import replace

from tui_tree.engine.progress import Progress
from tui_tree.engine.table import Kind
from tui_tree.errors import UserError
from tui_tree.reading.blocks import Body, Hint
from tui_tree.reading.cells import Sheet, column_names
from tui_tree.reading.dates import ORDERS
from tui_tree.reading.delimited import read_body
from tui_tree.reading.options import ColumnFormat, ReadOptions

_QUOTED = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_DATA = re.compile(r"^[ \t]*@data\b.*\n?", re.IGNORECASE | re.MULTILINE)
_QUOTE_OR_COMMENT = re.compile(rf"(?<![^\s,{{])(?:{_QUOTED})|(?<![^\s])%.*")
_VALUE = re.compile(rf"\s*({_QUOTED}|[^,}}]*)")
_SPARSE_ROW = re.compile(r"^[ \t]*\{(.*)\}", re.MULTILINE)
_SPARSE_CELL = re.compile(r'([0-9]+)\s+("(?:[^"]|"")*"|[^,]*)')
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


def read_arff(data: bytes, options: ReadOptions, progress: Progress) -> Sheet:
    text = data.decode().replace("\r\n", "\n").replace("\r", "\n")
    marker = _DATA.search(text)
    header = text[: marker.end()] if marker else ""
    declarations = [
        found for line in header.split("\n") if (found := _ATTRIBUTE.match(line.strip()))
    ]
    if not declarations:
        raise UserError("An ARFF file needs @attribute lines and then a @data line.")
    names, notes = column_names(_unquoted(found[1]) for found in declarations)
    types = [found[2] for found in declarations]
    formats = [_declared(name, type_) for name, type_ in zip(names, types, strict=True)]

    rows = text[len(header) :]
    if any(mark in rows for mark in "'\"%"):
        rows = _QUOTE_OR_COMMENT.sub(lambda found: _for_csv(found[0]), rows)
    if "{" in rows:
        zeros = [_zero(type_) for type_ in types]
        rows = _SPARSE_ROW.sub(lambda found: _filled_out(found[1], zeros), rows)
    separator = "\t" if "\t" in rows and "," not in rows else ","
    above = b"\n" * header.count("\n")
    body = Body(above + rows.encode(), len(above), len(above), separator, len(names), ".", ("?",))
    hints = [Hint.NUMBERS if format_.kind == Kind.NUMERIC else Hint.WORDS for format_ in formats]
    sheet = read_body(body, names, hints, options, progress)
    declared = {format_.name: format_ for format_ in formats}
    return replace(sheet, notes=(*notes, *sheet.notes), declared=declared, decimal=".")


def _declared(name: str, type_: str) -> ColumnFormat:
    lowered = type_.lower()
    if lowered.startswith(("numeric", "real", "integer")):
        return ColumnFormat(name, Kind.NUMERIC.value, ("?",))
    if lowered.startswith(("{", "string")):
        return ColumnFormat(name, Kind.CATEGORICAL.value, ("?",))
    if lowered.startswith("date"):
        order = "".join(dict.fromkeys(re.findall("[yMd]", type_[4:]))).lower()
        return ColumnFormat(
            name, Kind.DATE.value, ("?",), date_order=order if order in ORDERS else None
        )
    raise UserError(
        f"The attribute '{name}' has the type '{type_}'. "
        "Only numeric, nominal, string and date attributes can be read."
    )


def _unquoted(token: str) -> str:
    if not token.startswith(("'", '"')):
        return token
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1])


def _in_quotes(token: str) -> str:
    return '"' + _unquoted(token).replace('"', '""') + '"'


def _for_csv(token: str) -> str:
    return "" if token.startswith("%") else _in_quotes(token)


def _zero(type_: str) -> str:
    """What a sparse row means by leaving a cell out: 0, or the first value declared."""
    first = _VALUE.match(type_, 1) if type_.startswith("{") else None
    return _in_quotes(first[1]) if first else "0"


def _filled_out(cells: str, zeros: list[str]) -> str:
    row = list(zeros)
    for index, value in _SPARSE_CELL.findall(cells):
        if int(index) >= len(row):
            raise UserError(f"A sparse row has a cell {index}, but only {len(row)} are declared.")
        row[int(index)] = value
    return ",".join(row)
