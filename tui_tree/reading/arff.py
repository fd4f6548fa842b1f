"""Weka's ARFF: a header that declares each attribute, then rows, in the tokens that Weka sees."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from tui_tree.engine.progress import Progress, portion
from tui_tree.engine.table import Kind
from tui_tree.errors import UserError
from tui_tree.reading.blocks import Body, Hint
from tui_tree.reading.cells import Cells, Sheet, Texts, column_names, text_of
from tui_tree.reading.dates import ORDERS
from tui_tree.reading.delimited import read_body
from tui_tree.reading.limits import check_spread
from tui_tree.reading.options import ColumnFormat, Note, ReadOptions

_QUOTED = r"""'(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?"""
# Commas and spaces only part the tokens. A quote that never closes ends with its line.
_TOKEN = re.compile(rf"""{_QUOTED}|%.*|[{{}}]|[^\0- ,%'"{{}}]+""")
_BETWEEN_COMMAS = re.compile(rf"(?:^|,)\s*+((?:{_QUOTED})(?=\s*+(?:,|$))|[^,]*)")
_ESCAPE = re.compile(r"\\([0-3][0-7]{2}|[0-7]{1,2}|.)")
_ESCAPES = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_ATTRIBUTE = re.compile(rf"\s*@attribute\s+({_QUOTED}|[^\s{{]+)(.*)", re.IGNORECASE)
_DATA = re.compile(r"^[ \t]*+@data\b", re.IGNORECASE | re.MULTILINE)
_PATTERN_PIECE = re.compile(r"'[^']*'|([A-Za-z])\1*|.")
# Java's letters in a date pattern, by how many stand together: one, two, three or more.
_DATE_FIELDS = {
    "y": "YyYY",
    "M": "mmbB",
    "E": "aaaA",
    **{java: field * 4 for java, field in zip("dDHhmsSaZXz", "djHIMSfpzzZ", strict=True)},
}


@dataclass(frozen=True)
class _Attribute:
    heading: str
    kind: Kind
    zero: str = "0"
    """The token that a sparse row means by leaving a cell out."""
    pattern: str = ""


def read_arff(data: bytes, options: ReadOptions, progress: Progress) -> Sheet:
    text = data.decode().replace("\r\n", "\n").replace("\r", "\n")
    marker = _DATA.search(text)
    header = text[: marker.start()].split("\n") if marker else []
    attributes = [_attribute(*found.groups()) for found in map(_ATTRIBUTE.match, header) if found]
    if not marker or not attributes:
        raise UserError("An ARFF file needs @attribute lines and then a @data line.")
    rows = _Rows(text[marker.end() :], len(header), attributes, portion(progress, 0, 0.5))
    if rows.has_weights:
        attributes.append(_Attribute("weight", Kind.NUMERIC))
    names, notes = column_names(each.heading for each in attributes)

    above = len(header) - 1
    body = Body(b"\n" * above + rows.csv.encode(), above, above, ",", len(names), ".", ("?",))
    hints = [Hint.NUMBERS if each.kind is Kind.NUMERIC else Hint.WORDS for each in attributes]
    sheet = read_body(body, names, hints, options, portion(progress, 0.5, 1))
    columns, declared = [], {}
    for index, (name, each) in enumerate(zip(names, attributes, strict=True)):
        cells = sheet.column(index)
        columns.append(cells if options.old_rules else _by_pattern(cells, each.pattern))
        has_question = index in rows.with_question and not options.old_rules
        order = "".join(dict.fromkeys(re.findall("[yMd]", each.pattern))).lower()
        declared[name] = ColumnFormat(
            name,
            each.kind.value,
            () if has_question else ("?",),
            date_order=order if order in ORDERS and not each.pattern.startswith("yyyy") else None,
        )
    if rows.has_weights:
        notes.append(Note(f"The rows' weights in braces are the column '{names[-1]}'.", names[-1]))
    return replace(
        sheet,
        names=names,  # Without any for empty cells past the last attribute.
        column=columns.__getitem__,
        notes=(*notes, *sheet.notes),
        declared=declared,
        roles={names[-1]: "weight"} if rows.has_weights else {},
        decimal=".",
    )


def _attribute(name: str, declaration: str) -> _Attribute:
    heading, (type_, *details) = _unquoted(name), _tokens(declaration) or [""]
    if type_.lower() in ("numeric", "real", "integer") or type_.lower().startswith(
        ("real[", "integer[")
    ):
        return _Attribute(heading, Kind.NUMERIC)
    if type_ == "{":
        return _Attribute(heading, Kind.CATEGORICAL, details[0] if details[1:] else "?")
    if type_.lower() == "string":
        return _Attribute(heading, Kind.CATEGORICAL)
    if type_.lower() == "date":
        return _Attribute(heading, Kind.DATE, "1970-01-01", " ".join(map(_unquoted, details)))
    raise UserError(
        f"The attribute '{heading}' has the type '{type_}'. "
        "Only numeric, nominal, string and date attributes can be read."
    )


class _Rows:
    """What follows @data, line for line as CSV, with any weights as a last column."""

    def __init__(
        self, text: str, first: int, attributes: list[_Attribute], progress: Progress
    ) -> None:
        self.width, self.zeros = len(attributes), [_for_csv(each.zero) for each in attributes]
        self.with_question: set[int] = set()
        """The columns in which a quoted ? is a value."""
        self.csv, self.has_weights, self._odd_line = text, False, 0
        if not any(mark in text for mark in ("'", '"', "%", "{", " ", "\t", ",,", "\n,")):
            return
        lines = text.split("\n")
        sparse = sum(line.lstrip().startswith("{") for line in lines)
        check_spread(sparse, self.width, len(text) // 4, "Keep the attributes that you need.")
        rows = list(self._each(lines, first, progress))
        self.has_weights = any(weight for _, weight in rows)
        if self.has_weights and self._odd_line:
            raise UserError(f"The row in line {self._odd_line} should have {self.width} cells.")
        self.csv = "\n".join(
            f"{row},{weight or 1}" if row and self.has_weights else row for row, weight in rows
        )

    def _each(self, lines: list[str], first: int, progress: Progress) -> Iterator[tuple[str, str]]:
        for done, line in enumerate(lines):
            if done % 10_000 == 0:
                progress(done / len(lines))
            tokens, weight = _tokens(line), ""
            if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
                tokens, weight = tokens[:-3], _for_csv(tokens[-2])
            if tokens[:1] == ["{"]:
                yield ",".join(self._filled_out(tokens, first + done)), weight
                continue
            if tokens and len(tokens) != self.width and not weight:
                # Weka refuses the row. It may have an empty cell, or a value with a space.
                bare = re.sub(r"\s%.*", "", line)
                between = [cell.strip() for cell in _BETWEEN_COMMAS.findall(bare)]
                tokens = between if len(between) == self.width else tokens
            if len(tokens) not in (0, self.width):
                self._odd_line = self._odd_line or first + done
            row = ",".join(self._cell(index, token) for index, token in enumerate(tokens))
            yield row or '""' * bool(tokens), weight

    def _filled_out(self, tokens: list[str], line: int) -> list[str]:
        if tokens[-1] != "}" or len(tokens) % 2:
            raise UserError(f"The sparse row in line {line} should be like {{0 a, 3 b}}.")
        row = list(self.zeros)
        for index, token in zip(tokens[1:-1:2], tokens[2:-1:2], strict=True):
            if not (index.isdecimal() and len(index) < 10 and int(index) < self.width):
                raise UserError(
                    f"The sparse row in line {line} has a cell {index[:20]}, "
                    f"but the attributes run from 0 to {self.width - 1}."
                )
            row[int(index)] = self._cell(int(index), token)
        return row

    def _cell(self, index: int, token: str) -> str:
        if token in ("'?'", '"?"'):
            self.with_question.add(index)
        return _for_csv(token)


def _tokens(line: str) -> list[str]:
    tokens: list[str] = _TOKEN.findall(line)
    return tokens[:-1] if tokens and tokens[-1][0] == "%" else tokens


def _unquoted(token: str) -> str:
    if not token.startswith(("'", '"')):
        return token

    def character(found: re.Match[str]) -> str:
        return (
            chr(int(found[1], 8)) if found[1][0] in "01234567" else _ESCAPES.get(found[1], found[1])
        )

    return _ESCAPE.sub(character, token[1:].removesuffix(token[0]))


def _for_csv(token: str) -> str:
    if not token.startswith(("'", '"')):
        return "" if token == "?" else token
    return '"' + _unquoted(token).replace('"', '""') + '"'


def _by_pattern(cells: Cells, pattern: str) -> Cells:
    """Dates in ISO 8601. One that doesn't fit the pattern is left to be read as any date is."""
    if not pattern or not isinstance(cells, Texts):
        return cells
    form = _PATTERN_PIECE.sub(_for_strptime, pattern)
    texts = np.array(cells.cleaned, object)
    if "%y" not in form.lower():  # Java's dates start in 1970, and Python's in 1900.
        form, texts = "%Y " + form, "1970 " + texts
    try:
        moments = pd.to_datetime(texts, format=form, utc=True, errors="coerce").tz_localize(None)
    except (ValueError, re.error) as error:
        raise UserError(f"The date pattern '{pattern}' can't be read.") from error
    pairs = zip(moments, cells.distinct, strict=True)
    return Texts(cells.codes, [text_of(moment) or text for moment, text in pairs])


def _for_strptime(found: re.Match[str]) -> str:
    piece, letter = found[0], found[1]
    if letter in _DATE_FIELDS:
        return "%" + _DATE_FIELDS[letter][min(len(piece), 4) - 1]
    return (piece.strip("'") or "'").replace("%", "%%")
