"""CSV files, parsed once by DuckDB into a temporary table, as every ranking scans it again.

Our reader judges the first rows, so the layout and the columns' kinds are as they are in memory.
DuckDB converts plain numbers and ISO dates, and our reader each other spelling, once.
"""

from __future__ import annotations

import gzip
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import ibis
import numpy as np
import pyarrow as pa

from tui_tree.engine.progress import Progress, unwatched
from tui_tree.engine.table import Kind
from tui_tree.errors import UserError
from tui_tree.reading.cell_parser import TRUTH
from tui_tree.reading.cells import Form, Sheet
from tui_tree.reading.columns import ColumnReader
from tui_tree.reading.databases.counting.engines import DuckDB
from tui_tree.reading.databases.counting.files import listed, own_duckdb, table_named, text
from tui_tree.reading.databases.counting.grouping import ints
from tui_tree.reading.databases.counting.reading import Listing, Unnumbered
from tui_tree.reading.databases.counting.store import POSITION
from tui_tree.reading.endings import says_total
from tui_tree.reading.files import read_bytes
from tui_tree.reading.layout import Expected
from tui_tree.reading.options import ColumnFormat, Note, ReadOptions
from tui_tree.reading.reading import Reading
from tui_tree.text import counted

HEAD_BYTES, LATER_HEAD_BYTES = 2_000_000, 50_000
MOST_SPELLINGS = 1_000_000
_UTF8 = (None, "utf-8", "UTF-8", "utf8", "utf-8-sig")
_ISO = r"\d{4}-\d\d-\d\d([ T][0-1]\d:[0-5]\d(:[0-5]\d(\.\d{1,6})?)?)?"


def csv_table(
    files: Sequence[Path], options: ReadOptions, progress: Progress
) -> tuple[DuckDB, ibis.Table, Sheet]:
    sheet, form = _head(files[0], options, HEAD_BYTES)
    for other in files[1:]:
        if _head(other, options, LATER_HEAD_BYTES)[1] != form:
            raise UserError(f"{other} hasn't the same header and separator as {files[0].name}.")
    if not sheet.length:
        raise UserError("The table is empty: it has a header but no rows.")
    formats = Reading.of("", None, replace(options, order=()), sheet).formats
    kept = [at for at in form.columns if at < len(form.headings)][sheet.has_index :]
    columns = {f"c{at}": each for at, each in zip(kept, formats, strict=True)}
    engine = own_duckdb()
    try:
        engine.run(_loading(files, form, columns, options))
    except UserError as error:
        raise UserError(
            "DuckDB needs lines of one length and one ending, in UTF-8; --ragged skip leaves out "
            f"the others. {error}"
        ) from None
    notes = [*sheet.notes, *_skipped(engine, options), *_without_total(engine, options)]
    for done, (name, format_) in enumerate(columns.items()):
        progress(done / len(columns))
        if format_.kind != Kind.CATEGORICAL:
            columns[name], more = _read_the_rest(engine, name, format_, sheet, options)
            notes += more
    table = table_named(engine, "parts", f"{', '.join(columns)}, rowid AS {POSITION} FROM lines")
    engine.run("CHECKPOINT")  # This empties the log, which is a file with a name.
    table = table.rename({each.name: name for name, each in columns.items()})
    earlier = {each.name: each for each in columns.values() if each.kind != Kind.CATEGORICAL}
    headings = sheet.headings[sheet.has_index :]
    return engine, table, replace(sheet, headings=headings, notes=tuple(notes), earlier=earlier)


def _head(path: Path, options: ReadOptions, size: int) -> tuple[Sheet, Form]:
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
            data = file.read(size) + file.readline(size)
            while data.count(b'"') % 2 and len(data) < 2 * size and (more := file.readline(size)):
                data += more  # The line ended inside a quoted cell.
    except (OSError, EOFError, zlib.error) as error:
        raise UserError(f"{path} can't be read: {error}") from error
    try:
        is_text = b"\0" not in data and bool(data.decode()) and options.encoding in _UTF8
    except UnicodeError:
        is_text = False
    # The head's last row isn't the table's.
    options = replace(options, totals="keep", encoding="utf-8")
    sheet = read_bytes(data, options, Expected(), unwatched) if is_text or not data else None
    if not (sheet and sheet.form):
        raise UserError(
            "--in-database reads Parquet, and CSV in UTF-8, plain or as .gz, and "
            f"{path.name} is neither. Save it as one of those, or leave the option out."
        )
    return sheet, sheet.form


def _loading(
    files: Sequence[Path], form: Form, columns: dict[str, ColumnFormat], options: ReadOptions
) -> str:
    """Beside each number or date, its text is kept if it isn't plain."""
    names = [f"c{at}" for at in range(len(form.headings))]
    selected = []
    for name, format_ in columns.items():
        if format_.kind == Kind.CATEGORICAL:
            selected.append(name)
            continue
        pattern, value = _ISO, f"TRY_CAST({name} AS TIMESTAMP)"
        if format_.kind == Kind.NUMERIC:
            pattern = rf"-?\d+([{format_.decimal}]\d+)?([eE][-+]?\d+)?"
            digits = name if format_.decimal == "." else f"replace({name}, ',', '.')"
            value = f"TRY_CAST({digits} AS DOUBLE)"
        is_plain = f"regexp_full_match({name}, {text(pattern)})"
        if options.missing:
            is_plain += f" AND {name} NOT IN ({', '.join(map(text, options.missing))})"
        value = f"CASE WHEN {is_plain} THEN {value} END"
        selected += [
            f"{value} AS {name}",
            f"CASE WHEN {value} IS NULL THEN {name} END AS {name}_text",
        ]
    pairs = list(zip(names, form.headings, strict=True))
    is_header = " AND ".join(f"trim({n}) = {text(heading)}" for n, heading in pairs if heading)
    is_blank = " AND ".join(f"coalesce(trim({name}), '') = ''" for name in names)
    types = ", ".join(f"{name}: 'VARCHAR'" for name in names)
    return (
        f"CREATE TABLE lines AS SELECT {', '.join(selected)} FROM read_csv({listed(files)}, "
        f"auto_detect = false, header = false, hive_partitioning = false, columns = {{{types}}}, "
        f"skip = {form.lines_above}, delim = {text(form.separator)}, quote = {text(form.quote)}, "
        f"escape = {text(form.escape or form.quote)}, store_rejects = {options.ragged == 'skip'}) "
        f"WHERE NOT ({is_blank}) AND ({is_header or 'FALSE'}) IS NOT TRUE"
    )


def _skipped(engine: DuckDB, options: ReadOptions) -> list[Note]:
    if options.ragged != "skip":
        return []
    lines = engine.run("SELECT DISTINCT file_id, line FROM reject_errors")
    text = f"Left out {counted(len(lines), 'line')} of the wrong length, or not in UTF-8."
    return [Note(text)] if len(lines) else []


def _without_total(engine: DuckDB, options: ReadOptions) -> list[Note]:
    last = "FROM lines WHERE rowid = (SELECT max(rowid) FROM lines)"
    if options.totals == "drop":
        engine.run(f"DELETE {last}")
        return [Note("Left out the last row, as a totals row.")]
    cells = (cell for row in engine.run(last).to_pylist() for cell in row.values())
    label = next((cell for cell in cells if isinstance(cell, str) and cell.strip()), "")
    if options.totals is None and says_total(label.strip()):
        raise UserError(
            f"The last row says '{label}'. Use --totals drop if it is a total, or --totals keep."
        )
    return []


def _read_the_rest(
    engine: DuckDB, name: str, format_: ColumnFormat, head: Sheet, options: ReadOptions
) -> tuple[ColumnFormat, Sequence[Note]]:
    """The cells of a number or a date that aren't plain."""
    found = engine.run(
        f"SELECT {name}_text AS text, count(*) AS lines FROM lines WHERE text IS NOT NULL "
        f"GROUP BY text ORDER BY text LIMIT {MOST_SPELLINGS + 1}"
    )
    if not len(found):
        return format_, ()
    if len(found) > MOST_SPELLINGS:
        raise UserError(
            f"'{format_.name}' has over {MOST_SPELLINGS:,} values that aren't plain numbers or ISO "
            f"dates, such as '{found['text'][0].as_py()}'. Write them so, or use Parquet."
        )
    texts = Listing(np.arange(len(found)), found["text"].to_pylist(), ints(found["lines"]))
    sheet = Unnumbered.of([format_.name], [texts])
    sheet = replace(sheet, decimal=head.decimal, usual_decimal=head.usual_decimal)
    # The first rows may all fit both day first and month first, where later ones don't.
    is_open = format_.kind == Kind.DATE and format_.date_order and not options.date_order
    asked, like = (Kind.DATE, None) if is_open else (None, format_)
    read = ColumnReader(sheet, 0, options, asked, like).read()
    values = read.column.values
    is_filled = np.array([each not in ("", *format_.missing) for each in texts.cleaned])
    is_truth = np.array([each.lower() in TRUTH for each in texts.cleaned])  # Read as 1 or 0.
    strays = texts.lines[is_filled & (np.isnan(values) | is_truth)].sum()
    is_asked = format_.name.casefold() in map(str.casefold, (*options.numeric, *options.date))
    plural = "dates" if format_.kind == Kind.DATE else "numbers"
    if not is_asked and 10 * strays > engine.run("SELECT count(*) FROM lines")[0][0].as_py():
        raise UserError(
            f"'{format_.name}' starts as {plural}, but "
            f"{strays:,} of its cells are other text. Use --categorical, or --{format_.kind}."
        )
    value = (
        "value" if format_.kind == Kind.NUMERIC else "make_timestamp(round(value * 1e6)::BIGINT)"
    )
    spellings = pa.table({"text": found["text"], "value": values}).filter(np.isfinite(values))
    engine.backend.con.register("spellings", spellings)
    engine.run(f"UPDATE lines SET {name} = {value} FROM spellings WHERE {name}_text = text")
    return replace(format_, date_order=read.format.date_order), read.notes
