"""DuckDB. It reads the columns with lambdas, since a subquery would shuffle the rows."""

from collections.abc import Sequence

from tui_tree.export.sql.database import Database, Group, Stored
from tui_tree.export.sql.syntax import indented, quoted_name

_SPACES = r"[\pZ\t-\r\x1c-\x1f\x85]+"
_EXACT_DIGITS = 15


class DuckDB(Database):
    NAME = "DuckDB"
    TYPES = {
        Stored.BOOLEAN: "BOOLEAN",
        Stored.WHOLE: ".*INT|U?INTEGER|BIGNUM",
        Stored.FRACTIONAL: "FLOAT|DOUBLE|DECIMAL.*",
        Stored.TEMPORAL: "DATE|TIME.*|INTERVAL",
    }
    FLOAT, AS_FLOAT = "DOUBLE", "::DOUBLE"
    TRIMMED = f"regexp_replace(cell, '^{_SPACES}|{_SPACES}$', '', 'g')"
    # DuckDB's lower case of İ is a plain i, and Python's keeps the dot.
    LOWERED = "LOWER(REPLACE(cell, 'İ', 'i' || CHR(775)))"
    COMPOSED = "nfc_normalize(cell)"
    ANY_TEXT = "(?s).*"
    SWAPPED_MARKS = "translate(raw['cell'], '.,', ',.')"
    RAW = "raw['cell']"

    def with_columns(self, tree: list[str], groups: Sequence[Group]) -> list[str]:
        named = ",\n".join(
            f"{quoted_name(column.name)}: cells['{group.name}'][{n}]"
            for group in groups
            for n, column in enumerate(group.columns, 1)
        )
        return [
            f"[{tree[0]}",
            *tree[1:],
            "FOR r IN [{",
            *indented([named]),
            "} FOR cells IN [{",
            *indented([",\n".join(map(_read, groups))]),
            "}]]][1]",
        ]

    def member(self, name: str, place: int) -> str:
        return f"{name}[{place + 1}]"

    def with_values(self, name: str, values: Sequence[str], body: str) -> str:
        listed = indented([",\n".join(values)])[0]
        return f"[{body}\nFOR {name} IN [[\n{listed}]]][1]"

    def stored_as(self, *sorts: Stored) -> str:
        return self.fits("raw['type']", "|".join(self.TYPES[sort] for sort in sorts))

    def failure(self, message: str, result_type: str) -> str:
        return f"error({message})"

    def fits(self, value: str, regex: str) -> str:
        return f"regexp_full_match({value}, {self.literal(regex)})"

    def value(self, column: str) -> str:
        # With a dot, a table or a column named r would come before the lambda's.
        return f"r[{self.literal(column)}]"

    def literal(self, value: str | float) -> str:
        text = super().literal(value)
        # Without an exponent it is a DECIMAL, and a long one may become the wrong float.
        is_long = not isinstance(value, str) and len(text) > _EXACT_DIGITS and "e" not in text
        return text + "e0" if is_long else text

    def finite(self, number: str) -> str:
        return f"NULLIF(NULLIF({number}, 'inf'), '-inf')"


def _read(group: Group) -> str:
    reading, names = group.reading, [quoted_name(column.heading) for column in group.columns]
    cells = [f"{name}::VARCHAR" for name in names]
    steps = [f"lambda cell: {step}" for step in reading.steps]
    if reading.by_type:
        cells = [f"{{type: typeof({name}), cell: {name}::VARCHAR}}" for name in names]
        steps.insert(0, f"lambda raw: {reading.by_type}")
    listed = ",\n  ".join(cells)
    applied = "".join(f"\n.apply({step})" for step in steps)
    return f"{group.remark}\n{group.name}: [\n  {listed}]{applied}"
