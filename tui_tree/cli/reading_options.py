"""The command-line options that overrule guesses about a file."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import fields

from tui_tree.reading.options import CHOICES, ReadOptions


def add_connect(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--connect", action="store_true", help="agree to read the database that a saved tree names"
    )


def add_reading_options(parser: ArgumentParser) -> None:
    add = (
        parser.add_argument_group("if DATA is a database")
        .add_mutually_exclusive_group()
        .add_argument
    )
    add("--table", metavar="NAME", help="a table or a view; needed if there are several")
    add("--query", metavar="SQL", help="one SELECT, whose rows are the data")
    add = parser.add_argument_group("reading the file (each overrules a guess)").add_argument
    add("--categorical", metavar="COL", action="append", help="read a column as categories")
    add("--numeric", metavar="COL", action="append", help="read a column as numbers")
    add("--date", metavar="COL", action="append", help="read a column as dates")
    add(
        "--order",
        metavar="'COL: A, B, C'",
        action="append",
        help="read a column as ordered categories",
    )
    add("--missing", metavar="TEXT", action="append", help="text that means missing; repeatable")
    add("--sheet", metavar="NAME", help="a workbook's sheet, by name or number")
    add("--separator", metavar="CHAR", help="the character between cells, or 'tab' or 'space'")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1252")
    add("--skip", metavar="N", type=int, help="the number of lines above the table")
    add("--header", action=BooleanOptionalAction, help="whether the first row holds names")
    add("--decimal", metavar="MARK", choices=CHOICES["decimal"], help="the decimal mark: . or ,")
    add("--date-order", choices=CHOICES["date_order"], help="how to read 01/02/03")
    add("--units", choices=CHOICES["units"], help="the row under the header")
    add("--totals", choices=CHOICES["totals"], help="the last row")
    add("--index", choices=CHOICES["index"], help="use an unnamed first column")
    add(
        "--ragged", choices=CHOICES["ragged"], help="leave out lines with too many or too few cells"
    )


def has_reading_options(namespace: Namespace) -> bool:
    names_rows = namespace.table is not None or namespace.query is not None
    return names_rows or reading_options(namespace) != ReadOptions()


def reading_options(namespace: Namespace) -> ReadOptions:
    from tui_tree.language.shape import named_order  # It loads numpy, which --help doesn't need.

    given = {field.name: getattr(namespace, field.name, None) for field in fields(ReadOptions)}
    for name, value in list(given.items()):
        if value is None:
            del given[name]
        elif isinstance(value, list):
            given[name] = tuple(map(named_order, value) if name == "order" else value)
    return ReadOptions(**given)  # type: ignore[arg-type]
