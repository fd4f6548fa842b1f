"""SQLite, which lets any column hold anything, and has no regular expressions."""

import math
from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal

from tui_tree.export.sql.columns import Tested
from tui_tree.export.sql.database import SPACES, Database, Group, Stored, with_subqueries
from tui_tree.export.sql.syntax import among, quoted_name, quoted_text
from tui_tree.text import EPOCH, exact_number


class SQLite(Database):
    NAME = "SQLite"
    TYPES = {Stored.WHOLE: "integer", Stored.FRACTIONAL: "real"}
    FLOAT, AS_FLOAT, COMPOSED = "REAL", "", None
    GREATEST, FENCE = "MAX", "LIMIT -1"
    SWAPPED_MARKS = "REPLACE(REPLACE(REPLACE(cell, '.', CHAR(1)), ',', '.'), CHAR(1), ',')"
    TRIMMED = f"TRIM(cell, CHAR({','.join(map(str, SPACES))}))"
    # As text, a float would keep only 15 digits.
    TRIMMED_NUMBER = f"IIF(TYPEOF(cell) = 'real', cell,\n  {TRIMMED})"

    def with_columns(self, tree: list[str], groups: Sequence[Group]) -> list[str]:
        cells = [("cell", list(map(_cell, group.columns))) for group in groups]
        return with_subqueries(tree, groups, cells, self.FENCE)

    def stored_as(self, *sorts: Stored) -> str:
        return among("TYPEOF(cell)", (f"'{self.TYPES[sort]}'" for sort in sorts))

    def failure(self, message: str, result_type: str) -> str:
        # RAISE works only in a trigger, but the error for a bad JSON path quotes the path.
        return f"JSON_EXTRACT('{{}}', {message})"

    def matches(self, value: str, glob: str) -> str:
        return f"{value} GLOB {self.literal(glob)}"

    def literal(self, value: str | float) -> str:
        if isinstance(value, str):
            return quoted_text(value, "CHAR")
        # SQLite can round a decimal the wrong way if it lies almost midway between two floats.
        text = exact_number(value)
        is_borderline = abs(Decimal(text) - Decimal(value)) > 0.499 * math.ulp(value)
        return f"{value:.19g}" if is_borderline else text

    def moment(self, seconds: float) -> str:
        """Dates are compared as text, since SQLite's own keep only milliseconds."""
        text = (EPOCH + timedelta(seconds=seconds)).isoformat(sep=" ")
        return f"'{text.rstrip('0') if '.' in text else text}'"

    def finite(self, number: str) -> str:
        return f"NULLIF(NULLIF({number}, 9e999), -9e999)"

    def date_part(self, part: str, moment: str) -> str:
        # Without its fraction, a moment can't be rounded up into the next hour.
        code = {"year": "Y", "month": "m", "weekday": "w", "hour": "H"}[part]
        value = f"STRFTIME('%{code}', SUBSTR({moment}, 1, 19))"
        return f"({value} + 6) % 7 + 1" if part == "weekday" else value

    def days(self, later: str, earlier: str) -> str:
        def seconds(moment: str) -> str:
            return f"(STRFTIME('%s', SUBSTR({moment}, 1, 19)) + ('0' || SUBSTR({moment}, 20)))"

        return f"(({seconds(later)} - {seconds(earlier)}) / 86400.0)"

    def number_forms(self) -> list[tuple[str, str]]:
        plain = "REPLACE(cell, ',', '')"
        grouped = f"cell || '.' GLOB PRINTF('%,d.*', {plain}) AND cell NOT GLOB '*.*[^0-9]*'\n "
        # Zero times infinity is NULL.
        return [("cell = CAST(cell AS NUMERIC)", "cell + 0.0 * cell"), (grouped, f"{plain} + 0.0")]

    def date_forms(self) -> list[tuple[str, str]]:
        # SQLite takes 30 February, 24:00 and much else that is no date.
        is_day = "DATE(SUBSTR(cell, 1, 10), '+0 days') = SUBSTR(cell, 1, 10)"
        is_timed = "cell GLOB '??????????[ T][0-2]*' AND SUBSTR(cell, 12, 2) < '24'"
        is_date = (
            f"{is_day} AND DATETIME(cell) IS NOT NULL\n  AND (LENGTH(cell) = 10 OR {is_timed})"
        )
        whole = "DATETIME(SUBSTR(cell, 1, 19) || LTRIM(SUBSTR(cell, 20), '.0123456789'))"
        fraction = "RTRIM(SUBSTR(PRINTF('%.6f', SUBSTR(cell, 20, 7)), 2), '.0')"
        value = f"IIF(SUBSTR(cell, 20, 1) <> '.', DATETIME(cell),\n    {whole}\n    || {fraction})"
        return [(is_date + "\n ", value)]


def _cell(column: Tested) -> str:
    """A blob is read as its hex. A function's result has no affinity to change other cells."""
    # In double quotes, a name that the table lacks would be a string.
    name = quoted_name(column.heading, "`")
    return f"IIF(TYPEOF({name}) = 'blob', LOWER(HEX({name})), {name})"
