"""PostgreSQL."""

import re
from collections.abc import Sequence
from ipaddress import ip_address

from tui_tree.engine.table import Kind
from tui_tree.errors import UserError
from tui_tree.export.sql.columns import Tested
from tui_tree.export.sql.database import SPACES, Database, Group, Stored, with_subqueries
from tui_tree.export.sql.syntax import quoted_name

_STRING = re.compile("(?:'[^']*')+")
_ESCAPED_SPACES = "".join(f"\\x{c:02x}" if c < 128 else f"\\u{c:04x}" for c in SPACES)


class Postgres(Database):
    NAME = "PostgreSQL"
    TYPES = {
        Stored.BOOLEAN: "boolean",
        Stored.WHOLE: "integer|smallint|bigint",
        Stored.FRACTIONAL: "real|double precision|numeric",
        Stored.TEMPORAL: "date|time.*|interval",
    }
    FLOAT, AS_FLOAT = "float8", "::float8"
    TRIMMED = f"BTRIM(cell,\n  E'{_ESCAPED_SPACES}')"
    SWAPPED_MARKS = "TRANSLATE(cell, '.,', ',.')"
    COMPOSED = "NORMALIZE(cell)"
    IGNORES_NAME_CASE = False

    def with_columns(self, tree: list[str], groups: Sequence[Group]) -> list[str]:
        cells = []
        for group in groups:
            is_typed = bool(group.reading.by_type)
            rows = [_fields(column, is_typed) for column in group.columns]
            cells.append(("type, cell" if is_typed else "cell", rows))
        return with_subqueries(tree, groups, cells, self.FENCE)

    def stored_as(self, *sorts: Stored) -> str:
        return self.fits("type", "|".join(self.TYPES[sort] for sort in sorts))

    def failure(self, message: str, result_type: str) -> str:
        # Plain SQL can't raise an error, but a failed cast quotes its text.
        failed = f"CAST({message} AS float8)"
        return failed if result_type == self.FLOAT else f"{failed}::text::{result_type}"

    def fits(self, value: str, regex: str) -> str:
        return f"{value} ~ {self.literal(f'^({regex})$')}"

    def literal(self, value: str | float) -> str:
        if isinstance(value, str) and "\0" in value:
            raise UserError(f"PostgreSQL can't hold the text {value!r}. Change it in the data.")
        text = super().literal(value)
        # Only in an E string does a backslash mean the same under every setting.
        return _STRING.sub(lambda found: _escaped(found[0]), text)


def _escaped(string: str) -> str:
    return "E" + string.replace("\\", "\\\\") if "\\" in string else string


def _is_host(level: str) -> bool:
    try:
        ip_address(level)
    except ValueError:
        return False
    return True


def _fields(column: Tested, is_typed: bool) -> str:
    name = quoted_name(column.heading)
    # JSON has dates in ISO 8601 whatever the DateStyle, and "C" takes the locale out of LOWER.
    text = f"(to_json({name}) #>> '{{}}')" if column.format.kind == Kind.DATE else f"{name}::text"
    if any(map(_is_host, column.levels)):  # A cast would add /32 to an inet.
        text = f"NULLIF(CONCAT({name}), '')"
    return (f"pg_typeof({name})::text, " if is_typed else "") + f'{text} COLLATE "C"'
