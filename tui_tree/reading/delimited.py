"""Text with a separator between its cells. The csv module reads its top, and pandas the rest."""

from __future__ import annotations

import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from tui_tree.engine.progress import Progress
from tui_tree.engine.table import Kind
from tui_tree.errors import UserError
from tui_tree.reading.blocks import Body, Hint, OddLine, RaggedError, records
from tui_tree.reading.categories import MISSING
from tui_tree.reading.cells import Form, Sheet
from tui_tree.reading.layout import Expected, find_layout
from tui_tree.reading.numbers import reads_either_way, shown_decimal
from tui_tree.reading.options import Note, ReadOptions
from tui_tree.reading.top import Record, is_comment
from tui_tree.reading.trimming import trimmed
from tui_tree.text import and_more

# Where two fit equally, the rarer character is less likely to be part of the values.
SEPARATORS = "\t;|,"
_NAMED_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " "}
_SEPARATOR_LINE = re.compile(r'"?sep=([\t -!#-~])"?[,;\s]*', re.IGNORECASE)
_HEAD_LINES, _FEWEST_HEAD_LINES, _HEAD_BYTES = 200, 12, 100_000
_LINES_SHOWN = 5


def read_delimited(
    data: bytes, options: ReadOptions, expected: Expected, progress: Progress
) -> Sheet:
    """`data` is in UTF-8."""
    if re.search(rb"\r[^\n]", data[:_HEAD_BYTES]):
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if not options.old_rules:
        data = _without_c45_comments(data)
    source = iter(io.BytesIO(data))
    above = list(islice(source, options.skip or 0))
    lines = list(_head(source))
    separator = _NAMED_SEPARATORS.get(options.separator or "", options.separator)
    if separator and (len(separator) > 1 or not separator.isascii() or separator in '"\r\n'):
        raise UserError("--separator needs one plain character, such as ; or the word tab.")
    if lines and (told := _SEPARATOR_LINE.fullmatch(lines[0])):
        separator = separator or told[1]
        above.append(lines.pop(0).encode())
    separator = separator or _guess_separator(lines, expected)
    quote, escape = ('"', None) if options.old_rules else _quoting(lines, separator)

    head, ends = [], [0]
    for record, end in records(lines, separator, quote, escape):
        head.append([cell.strip() for cell in record])
        ends.append(end)
    layout = find_layout(head, options, expected)
    taken = lines[: ends[layout.start]]
    start = sum(map(len, above)) + len("".join(taken).encode())
    sample = head[layout.start :]
    decimal = options.decimal or shown_decimal({cell for record in sample for cell in record})
    usual = "," if separator == ";" else "."
    mark = decimal or (expected.marks[0] if expected.marks and separator != "," else usual)
    missing = MISSING if options.missing is None else options.missing
    if expected.names and len(layout.headings) == 1 and b'"' not in data:
        # With one column, a blank line is a row whose value is missing, and it needs a prediction.
        data = data[:start] + re.sub(rb"(?m)^(?=\r?\n)", b'""', data[start:].rstrip())
    body = Body(
        data,
        start,
        len(above) + len(taken),
        separator,
        len(layout.headings),
        mark,
        missing,
        quote,
        escape,
    )
    is_settled = bool(decimal) or separator == ","
    words = {*expected.categorical, *map(str.lower, options.categorical)}
    words |= {name.lower() for name, kind in layout.kinds.items() if kind is Kind.CATEGORICAL}
    rows = [record for record in sample if not is_comment(record)]
    hints = [
        Hint.WORDS if heading.lower() in words else _hint(rows, index, body, is_settled)
        for index, heading in enumerate(layout.headings)
    ]
    if not options.decimal and set(expected.marks) - {mark}:
        # Only its text shows whether a number would read otherwise with the mark from training.
        # Text is ten times slower, so a file that shows its mark is trusted beyond its head.
        doubtful = {at for row in sample for at, cell in enumerate(row) if reads_either_way(cell)}
        hints = [
            Hint.ANYTHING if hint is Hint.NUMBERS and (at in doubtful or not decimal) else hint
            for at, hint in enumerate(hints)
        ]
    sheet = read_body(body, layout.headings, hints, options, progress)
    notes = (*layout.notes, *sheet.notes)
    head_rows = 0 if options.decimal else _head_rows(lines, sample)
    sheet = replace(sheet, notes=notes, decimal=decimal, usual_decimal=usual, head_rows=head_rows)
    form = Form(body.lines_above, separator, quote, escape, layout.headings)
    return trimmed(replace(sheet, form=form), layout, options, expected)


def read_body(
    body: Body, headings: list[str], hints: list[Hint], options: ReadOptions, progress: Progress
) -> Sheet:
    """The lines under a header, with those of the wrong length named."""
    try:
        sheet = body.sheet(headings, hints, progress)
        if not body.may_have_short_lines(sheet):
            return sheet
    except RaggedError:
        sheet = None
    width = max((index for index, name in enumerate(headings, 1) if name), default=body.width)
    odd = list(body.odd_lines(progress))
    notes = []
    if not options.old_rules and (comments := [line for line in odd if line.is_comment]):
        body, sheet = body.without(comments), None
        odd = [line for line in odd if not line.is_comment]
        notes.append(f"Left out the comments in {_numbered(comments)}.")
    long = [line for line in odd if line.filled > body.width]
    short = [line for line in odd if line.cells < width]
    if options.ragged == "skip" and long + short:
        body, sheet = body.without(sorted(long + short)), None
        notes.append(f"Left out {_numbered(sorted(long + short))}, with too many or too few cells.")
    elif long:
        raise UserError(
            f"There are too many cells in {_numbered(long)}: {long[0].cells}, where the table has "
            f"{body.width} columns. Put quotes around any value that holds '{body.separator}', or "
            "use --ragged skip to leave such lines out. If the table starts lower down, use --skip."
        )
    elif short:
        notes.append(
            f"There are too few cells in {_numbered(short)}, so the last ones count as missing. "
            "Use --ragged skip to leave such lines out."
        )
    if sheet is None:
        spare = max([line.cells - body.width for line in odd if line.filled <= body.width] + [0])
        body = replace(body, width=body.width + spare)
        try:
            sheet = body.sheet(headings + [""] * spare, hints + [Hint.WORDS] * spare, progress)
        except RaggedError as error:
            raise UserError(f"The file doesn't hold a table: {error}") from error
    verbatim = None if odd else sheet.verbatim
    return replace(sheet, notes=(*sheet.notes, *map(Note, notes)), verbatim=verbatim)


def _numbered(lines: list[OddLine]) -> str:
    numbers = ", ".join(str(line.first) for line in lines[:_LINES_SHOWN])
    noun = "lines" if len(lines) > 1 else "line"
    return f"{noun} {numbers}{and_more(len(lines) - _LINES_SHOWN)}"


def _head(source: Iterator[bytes]) -> Iterator[str]:
    size = number = 0
    for line in source:
        yield line.decode()
        size += len(line)
        number += size > _HEAD_BYTES or not line.startswith((b"# ", b"| "))
        if number >= (_FEWEST_HEAD_LINES if size > _HEAD_BYTES else _HEAD_LINES):
            return


def _without_c45_comments(data: bytes) -> bytes:
    """C4.5's rows have commas and may end in a full stop, after which a bar starts a comment."""
    rows = [line for line in data[:_HEAD_BYTES].split(b"\n") if line.find(b"|") > 0]
    if rows and all(b"," in row and row.partition(b"|")[0].rstrip().endswith(b".") for row in rows):
        return re.sub(rb"\.[ \t]*+\|[^\r\n]*", b".", data) if b'"' not in data else data
    return data


def _quoting(lines: list[str], separator: str) -> tuple[str, str | None]:
    """The quote and the escape. Single quotes count if every cell that opens one closes it."""
    text, edge = "".join(lines), f"[{re.escape(separator)}\r\n]"
    opening = rf"(?:^|(?<={edge})) {{0,9}}"
    if "'" not in text or not re.search(opening + "'", text) or re.search(opening + '"', text):
        return '"', None
    whole = rf"{opening}'(?:[^'\\\n]|\\.|'')*+' *+(?={edge}|$)"
    if re.search(opening + "'", re.sub(whole, "x", text)):
        return '"', None
    return "'", "\\" if "\\'" in text else None


def _head_rows(lines: list[str], sample: Sequence[Record]) -> int:
    """How many rows like the sample's the head has room for."""
    room = min(_HEAD_LINES, _HEAD_BYTES * len(lines) // max(sum(map(len, lines)), 1))
    return len(sample) + max(room - len(lines), 0)


def _guess_separator(lines: list[str], expected: Expected) -> str:
    """The one that cuts the most lines into the same number of cells."""
    lines = [line for line in lines if line.strip()]
    rows = [line for line in lines if not is_comment([line.strip()])]
    lines = rows if len(rows) > 1 else lines

    def fit(separator: str) -> tuple[int, int]:
        if not any(separator in line for line in lines):
            return 0, 0
        widths = Counter(len(record) for record, _ in records(lines, separator))
        return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))

    fits = {separator: fit(separator)[0] for separator in SEPARATORS}
    best = max(fits, key=fits.__getitem__)
    if not lines or lines[0].strip().lower() in expected.names:
        return next((s for s in reversed(SEPARATORS) if not fits[s]), ",")
    if 2 * fits[best] >= len(lines) or (fits[best] and best in lines[0]):
        return best
    count, width = fit(" ")
    return " " if count >= max(len(lines) - 1, 3) and width > 2 else best if fits[best] else ","


def _hint(sample: Sequence[Record], index: int, body: Body, is_settled: bool) -> Hint:
    cells = [record[index] for record in sample if index < len(record)]
    distinct = set(cells).difference(body.missing, ("",))
    plain = re.compile(
        rf"(?!0[0-9]++$)[-+]?(?:[0-9]*+[{body.decimal}])?[0-9]++(?:[eE][-+]?[0-9]+)?"
    )
    if all(map(plain.fullmatch, distinct)) and (
        is_settled or not any(map(reads_either_way, distinct))
    ):
        return Hint.NUMBERS
    return Hint.WORDS if 2 * len(distinct) <= len(cells) else Hint.ANYTHING
