"""What is refused before it takes the machine's memory. docs/data-files.md states each limit."""

import math
import os

from tui_tree.errors import UserError

MOST_COLUMNS = 100_000
MOST_UNWRITTEN_CELLS = 20_000_000
ANY_FILE_UNPACKS_TO, MOST_UNPACKING = 250_000_000, 50
MOST_FETCHED_CELLS = ANY_FILE_UNPACKS_TO // 2
"""As many as any Parquet file may hold."""
BYTES_A_CELL, BYTES_A_BYTE = 24, 4
"""The memory that reading and ranking take: for Parquet, and for other files."""
_TOO_LARGE = (
    "To rank, grow or explore it, add --in-database, and DuckDB counts the rows where they are. "
    "To score them, export the tree as SQL."
)


def memory_size() -> float:
    """Windows has no such call."""
    if not hasattr(os, "sysconf"):
        return math.inf
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def check_fits(size: int, cells: int | None) -> None:
    needed = BYTES_A_BYTE * size if cells is None else size + BYTES_A_CELL * cells
    if needed > (memory := memory_size()):
        raise UserError(
            f"The file would take about {needed / 1e9:,.0f} GB of memory, and this machine has "
            f"{memory / 1e9:,.0f}. {_TOO_LARGE}"
        )


def check_width(columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise UserError(
            f"The table has {columns:,} columns, and the limit is {MOST_COLUMNS:,}. "
            "Keep the ones that you need."
        )


def check_spread(rows: int, columns: int, written: int, advice: str) -> None:
    """A cell that a file leaves out takes no room there, but as much as any other here."""
    check_width(columns)
    if rows * columns - written > max(MOST_UNWRITTEN_CELLS, written):
        raise UserError(
            f"The table spans {rows:,} rows and {columns:,} columns, but the file leaves out most "
            f"of those cells, and the limit is {MOST_UNWRITTEN_CELLS:,} left out. {advice}"
        )


def most_fetched_rows(columns: int) -> int:
    check_width(columns)
    return MOST_FETCHED_CELLS // columns


def check_fetched(rows: int, columns: int) -> None:
    if rows > (most := most_fetched_rows(columns)):
        raise UserError(
            f"The table has more than {most:,} rows, and the limit for a database is "
            f"{MOST_FETCHED_CELLS:,} cells. Add --in-database to count them where they are, or "
            "take fewer with --query."
        )


def check_unpacked(size: int, packed: int) -> None:
    if size > (limit := max(ANY_FILE_UNPACKS_TO, MOST_UNPACKING * packed)):
        raise UserError(
            f"The file unpacks to more than {limit // 10**6:,} MB, the limit for one of its size. "
            "If it really holds so large a table, unpack it or save it as plain CSV. "
            "For Parquet and CSV, there is also --in-database."
        )
