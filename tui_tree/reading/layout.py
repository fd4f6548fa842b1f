"""Where the table starts: titles above it, its header, and a row of units below that."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from tui_tree.engine.table import Kind
from tui_tree.errors import UserError
from tui_tree.reading import orange
from tui_tree.reading.columns import shortened
from tui_tree.reading.limits import check_width
from tui_tree.reading.options import Note, ReadOptions
from tui_tree.reading.top import Record, Top
from tui_tree.text import counted


@dataclass(frozen=True)
class Expected:
    """What is known of a file that should resemble an earlier one."""

    names: Collection[str] = ()
    """In lower case."""
    marks: Sequence[str] = ()
    """The decimal mark of each column of numbers."""
    categorical: Collection[str] = ()
    """In lower case."""


@dataclass(frozen=True)
class Layout:
    headings: list[str]
    """One for each column; empty where the file gives no name."""
    start: int
    """The first record of data."""
    notes: list[Note]
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    roles: Mapping[str, str] = field(default_factory=dict)
    """What the header says of the columns, by their headings."""


def find_layout(head: Sequence[Record], options: ReadOptions, expected: Expected) -> Layout:
    """Judge a file by its first records, which start after any lines that the user skips."""
    numbers = [number for number, record in enumerate(head) if any(record)]
    if not numbers:
        raise UserError("The file is empty." if not options.skip else "--skip leaves no lines.")
    check_width(max(map(len, head)))
    may_declare = options.header is not False and options.units != "keep" and not options.old_rules
    if may_declare and (declared := orange.header(head[numbers[0] :])):
        start = numbers[0] + declared.rows
        return Layout(declared.names, start, [], declared.kinds, declared.roles)
    top = Top([head[number] for number in numbers], numbers, options)
    named = top.row_naming(expected.names)
    first = 0 if options.skip is not None else top.first_row() if named is None else named
    notes = []
    if first:
        notes.append(
            f"Skipped {counted(numbers[first], 'line')} above the table, starting with "
            f"'{excerpt(top.rows[0])}'. Use --skip to say how many."
        )
    header = options.header
    if header is None:
        was_bare = "column 1" in expected.names and "column 2" in expected.names
        header = named is not None or not (was_bare or top.is_data(first))
        if header and named is None and top.names_recur(first):
            notes.append(
                f"Took the first row, '{excerpt(top.rows[first])}', as the header, though its "
                "names come again as values. Use --no-header if it is data."
            )
        if not header:
            notes.append(
                "The first row looks like data, not a header, so the columns are named "
                "'column 1', 'column 2' and so on. Use --header if it holds their names."
            )
    headings = list(top.rows[first]) if header else [""] * top.width
    start = numbers[first] + header
    if header and first + 1 < len(numbers) and options.units != "keep":
        under = excerpt(top.rows[first + 1])
        is_odd = top.has_words_over_numbers(first + 1)
        if options.units == "drop" or (is_odd and (options.old_rules or top.is_no_data(first + 1))):
            start = numbers[first + 1] + 1
            notes.append(
                f"Left out the row under the header, '{under}', as units or a second header. "
                "Use --units keep if it is data."
            )
        elif is_odd:
            notes.append(
                f"Kept the row under the header, '{under}', though it has words where the others "
                "have numbers. Use --units drop if it isn't data."
            )
    if header and _has_row_names(headings, top.rows[first + 1 :]):
        headings.insert(0, "")
    return Layout(headings, start, [Note(text) for text in notes])


def excerpt(record: Record) -> str:
    return shortened(", ".join(filter(None, record)))


def _has_row_names(headings: Record, body: Sequence[Record]) -> bool:
    """R names every column but the first, which holds the rows' names."""
    if len(body) < 2 or any(len(record) != len(headings) + 1 for record in body):
        return False
    labels = {record[0] for record in body}
    return len(labels) == len(body) and any(record[-1] for record in body)
