"""What differs between the databases whose SQL reads cells as `predict` does."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from tui_tree.errors import UserError
from tui_tree.export.sql.columns import Tested
from tui_tree.export.sql.syntax import among, comment, indented, quoted_name, quoted_text
from tui_tree.reading.options import ColumnFormat
from tui_tree.text import exact_date, exact_number

SPACES = [code for code in range(0x3001) if chr(code).isspace()]
"""What `str.strip` takes off."""
_GLOB_PIECE = re.compile(r"\[[^\]]+\]|.", re.DOTALL)
_NUMBER = (
    "[-+]?(([0-9]+|[1-9][0-9]?[0-9]?(,[0-9]{3})+)([.][0-9]*)?|[.][0-9]+)([eE][-+]?[0-9]{1,3})?"
)
_DAY = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
_TIME = "[ T]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,6})?)?"
_ZONE = "(Z|[-+][01][0-9](:?[0-5][0-9])?)"


class Stored(Enum):
    """The types that a loader may have given a column."""

    BOOLEAN = auto()
    WHOLE = auto()
    FRACTIONAL = auto()
    TEMPORAL = auto()


@dataclass(frozen=True)
class Reading:
    """Expressions on `cell`, each given the result of the one before."""

    label: str
    by_type: str | None
    """The first, which may ask for the column's type."""
    steps: tuple[str, ...]
    advice: str = ""


@dataclass(frozen=True)
class Group:
    name: str
    reading: Reading
    columns: Sequence[Tested]

    @property
    def remark(self) -> str:
        return comment(
            f"Read the {self.reading.label} as tui-tree does. {self.reading.advice}".strip()
        )


class Database(ABC):
    """The methods here suit a database with strict types and regular expressions."""

    NAME: str
    TYPES: dict[Stored, str]
    """A pattern for the names of each sort of type that the database has."""
    FLOAT: str
    AS_FLOAT: str
    """What makes a float of a CASE with decimals."""
    TRIMMED: str
    TRIMMED_NUMBER: str | None = None
    LOWERED = "LOWER(cell)"
    """It must equal Python's lower case wherever either is ASCII."""
    COMPOSED: str | None
    ANY_TEXT = ".*"
    """A regular expression that takes in line breaks too."""
    RAW = "cell"
    """The cell, in the step that may ask for its type."""
    SWAPPED_MARKS: str
    """The raw cell with points for commas, and commas for points."""
    IGNORES_NAME_CASE = True
    GREATEST, FENCE = "GREATEST", "OFFSET 0"

    @abstractmethod
    def with_columns(self, tree: list[str], groups: Sequence[Group]) -> list[str]:
        """The tree's lines, inside an expression that reads its columns."""

    def member(self, name: str, place: int) -> str:
        """One of the values that `with_values` names."""
        return f"{name}.v{place}"

    def with_values(self, name: str, values: Sequence[str], body: str) -> str:
        """An expression that may use each of some values many times."""
        named = ",\n".join(f"{value} AS v{place}" for place, value in enumerate(values))
        return f"(SELECT {body}\nFROM (SELECT\n{indented([named])[0]}\n{self.FENCE}) AS {name})"

    @abstractmethod
    def stored_as(self, *sorts: Stored) -> str: ...

    @abstractmethod
    def failure(self, message: str, result_type: str) -> str:
        """An expression that stops the query with the text that the SQL `message` gives."""

    def matches(self, value: str, glob: str) -> str:
        pieces = _GLOB_PIECE.findall(glob)
        return self.fits(
            value, "".join(self.ANY_TEXT if p == "*" else _as_regex(p) for p in pieces)
        )

    def fits(self, value: str, regex: str) -> str:
        raise NotImplementedError

    def value(self, column: str) -> str:
        """A column once it is read."""
        return quoted_name(column)

    def literal(self, value: str | float) -> str:
        return quoted_text(value) if isinstance(value, str) else exact_number(value)

    def moment(self, seconds: float) -> str:
        return f"TIMESTAMP '{exact_date(seconds)}'"

    def as_float(self, value: str) -> str:
        return f"CAST({value} AS {self.FLOAT})"

    def date_part(self, part: str, moment: str) -> str:
        return f"EXTRACT({'ISODOW' if part == 'weekday' else part.upper()} FROM {moment})"

    def days(self, later: str, earlier: str) -> str:
        return f"({self.as_float(f'EXTRACT(EPOCH FROM {later} - {earlier})')} / 86400)"

    def is_among(self, value: str, choices: Iterable[str | float]) -> str:
        return among(value, map(self.literal, choices))

    def number_forms(self) -> list[tuple[str, str]]:
        """Tests for a number such as -1,234.5, each with its value."""
        number = f"CAST(REPLACE(cell, ',', '') AS {self.FLOAT})"
        return [(self.fits("cell", _NUMBER) + "\n ", self.finite(number))]

    def finite(self, number: str) -> str:
        return number

    def date_forms(self) -> list[tuple[str, str]]:
        """Tests for an ISO 8601 date, each with its value in UTC."""
        in_utc = "CAST(cell AS TIMESTAMPTZ) AT TIME ZONE 'UTC'"
        return [
            (self.fits("cell", f"{_DAY}({_TIME})?") + "\n ", "CAST(cell AS TIMESTAMP)"),
            (self.fits("cell", _DAY + _TIME + _ZONE) + "\n ", in_utc),
        ]

    def check_names(self, formats: Sequence[ColumnFormat], columns: Sequence[Tested]) -> None:
        if not self.IGNORES_NAME_CASE:
            return
        first: dict[bytes, str] = {}
        for each in formats:
            first.setdefault(_folded(each.heading or each.name), each.name)
        for column in columns:
            if (other := first[_folded(column.heading)]) != column.name:
                raise UserError(
                    f"{self.NAME} can't tell the columns '{other}' and '{column.name}' apart. "
                    "Rename one in the data."
                )


def with_subqueries(
    tree: list[str], groups: Sequence[Group], cells: Sequence[tuple[str, list[str]]], fence: str
) -> list[str]:
    """Each group's cells are turned into rows, read, and turned back into columns.

    `cells` has each group's fields and rows. The `fence` keeps a step from being copied into each
    place that uses it.
    """
    tables: list[str] = []
    for group, (fields, rows) in zip(groups, cells, strict=True):
        numbered = ",\n  ".join(f"({n}, {row})" for n, row in enumerate(rows, 1))
        tables.append(f"{group.remark}\n{group.name}_0(n, {fields}) AS (VALUES\n  {numbered})")
        steps = [*filter(None, [group.reading.by_type]), *group.reading.steps]
        for at, step in enumerate(steps):
            source = f"FROM {group.name}_{at} {fence}"
            tables.append(f"{group.name}_{at + 1} AS (SELECT n, {step} AS cell {source})")
        named = ",\n  ".join(
            f"MAX(cell) FILTER (WHERE n = {n}) AS {quoted_name(column.name)}"
            for n, column in enumerate(group.columns, 1)
        )
        tables.append(f"{group.name} AS (SELECT\n  {named}\nFROM {group.name}_{len(steps)})")
    names = ", ".join(group.name for group in groups)
    return [
        f"(SELECT {tree[0]}",
        *tree[1:],
        "FROM (WITH",
        *indented([",\n".join(tables)]),
        f"SELECT * FROM {names}) AS cells)",
    ]


def _folded(name: str) -> bytes:
    """With A to Z in lower case, and no other letter."""
    return name.encode(errors="surrogatepass").lower()


def _as_regex(piece: str) -> str:
    if piece == "?":
        return "."
    if piece in "\\^]":
        return "\\" + piece
    return f"[{piece}]" if piece in ".$+(){}|" else piece
