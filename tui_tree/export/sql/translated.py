"""Other dialects, through sqlglot.

The functions that read cells differ too much to translate, so this SQL is plain comparisons, for
a table whose columns have their proper types.
"""

from collections.abc import Sequence

import sqlglot
from sqlglot import exp
from sqlglot.dialects import DIALECT_MODULE_NAMES
from sqlglot.errors import ErrorLevel, SqlglotError

from tui_tree.engine.conditions import Between, Condition, OneOf
from tui_tree.engine.table import Kind
from tui_tree.errors import UserError, match_name
from tui_tree.export.sql.case import SqlDialect, case_lines
from tui_tree.export.sql.columns import Tested
from tui_tree.export.sql.syntax import among, comment, finished, quoted_name, quoted_text, unbroken
from tui_tree.export.steps import bounds
from tui_tree.export.values import finite_codes
from tui_tree.model import Model
from tui_tree.reading.cell_parser import whole_number
from tui_tree.text import exact_date, exact_number

_NO_CASE = {"dax", "prql", "solr", "tableau"}
# Their usual collations take Aa for AA, and some take é for e.
_IGNORE_CASE = {"fabric", "mysql", "singlestore", "teradata", "tsql"}
_MARK_UNICODE = {"fabric", "tsql"}
_BOOLEANS = {"yes": ("true", "1"), "true": ("1",), "no": ("false", "0"), "false": ("0",)}
_ASSUMED = "Numbers and dates must be stored as such, with NULL for a gap."


def translated_lines(
    model: Model, answers: Sequence[str | float], dialect: str, columns: Sequence[Tested]
) -> list[str]:
    known = sorted(set(DIALECT_MODULE_NAMES) - _NO_CASE)
    if dialect.lower() in _NO_CASE:
        raise UserError(f"{dialect} has no SQL CASE expression. Choose from: {', '.join(known)}")
    plain = _Plain(match_name(dialect, known, "dialect"), columns)
    first, *rest = case_lines(model.tree, answers, plain, lambda a: plain.translated(_literal(a)))
    return [first, "  " + comment(_ASSUMED), *rest]


class _Plain(SqlDialect):
    def __init__(self, dialect: str, columns: Sequence[Tested]) -> None:
        self.dialect, self.columns = dialect, {column.name: column for column in columns}
        for column in columns:
            if reason := self._obstacle(column):
                raise self._refusal(f"'{column.name}' {reason}")

    def _obstacle(self, column: Tested) -> str | None:
        if column.format.unit:
            return f"has '{column.format.unit}' beside its numbers"
        if column.format.has_bounds:
            return "has bounds, such as <5, among its numbers"
        if column.format.has_times:
            return "holds times, which the tree counts in seconds"
        if column.format.date_order:
            return "has dates that aren't written as YYYY-MM-DD"
        for level in column.levels:
            if level in column.words and not level.isascii():
                return f"has '{level}', whose lower case differs between databases"
            is_code = level not in column.words and level.lower() != level.upper()
            if is_code and self.dialect in _IGNORE_CASE:
                return f"has '{level}', which must be matched in its own letter case"
        return None

    def _refusal(self, reason: str) -> UserError:
        return UserError(
            f"This tree can't be written faithfully for {self.dialect}: {reason}. "
            "The dialects sqlite, duckdb and postgres have no such limit."
        )

    def translated(self, standard: str) -> str:
        try:
            source = sqlglot.parse_one(finished([standard]), read="postgres")
            if self.dialect in _MARK_UNICODE:
                source = source.transform(_marked)
            text = source.sql(self.dialect, unsupported_level=ErrorLevel.RAISE)
            (again,) = sqlglot.parse_one(f"SELECT {text}", read=self.dialect).expressions
        except (SqlglotError, ValueError) as error:
            raise self._refusal(f"sqlglot says: {str(error).splitlines()[0]}") from None
        if lost := _texts(source) - _texts(again):
            raise self._refusal(f"sqlglot can't quote {min(lost)!r}")
        return unbroken(text)

    def missing(self, column: str, is_missing: bool) -> str:
        format_, value = self.columns[column].format, self._value(column)
        is_category = format_.kind == Kind.CATEGORICAL
        codes: Sequence[str | float] = format_.missing if is_category else ()
        if format_.kind == Kind.NUMERIC:
            codes = finite_codes(format_)
        if is_category:
            value = f"NULLIF({value}, '')"  # To Oracle, '' in a list is NULL.
        if not is_missing:
            return among(value, map(_literal, codes), True) if codes else f"{value} IS NOT NULL"
        return f"{value} IS NULL" + (f" OR {among(value, map(_literal, codes))}" if codes else "")

    def listed(self, test: OneOf) -> list[str]:
        column, value = self.columns[test.column], self._value(test.column)
        exact, lowered = [], []
        for each in test.values:
            if isinstance(each, str) and each in column.words:
                stored = (s for s in _BOOLEANS.get(each.lower(), ()) if s not in _lower(column))
                lowered += [_literal(text) for text in (each.lower(), *stored)]
            else:
                exact.append(self._bound(test.column, each))
                exact += map(_literal, _same_number(each, column))
        sides = ((value, exact), (f"LOWER({value})", lowered))
        parts = [among(side, literals, test.negated) for side, literals in sides if literals]
        if not test.negated and len(parts) > 1:
            parts = [f"({self.OR.join(parts)})"]
        is_named = column.format.kind == Kind.CATEGORICAL and not test.negated
        return parts if is_named else self._filled(test.column) + parts

    def within(self, test: Between) -> list[str]:
        value = self._value(test.column)
        parts = [f"{value} {sign} {self._bound(test.column, at)}" for sign, at in bounds(test)]
        return self._filled(test.column) + parts

    def _filled(self, column: str) -> list[str]:
        """NULL fails every comparison by itself, but a marker doesn't."""
        test = self.missing(column, False)
        return [] if test.endswith(" IS NOT NULL") else [test]

    def _value(self, name: str) -> str:
        column = self.columns[name]
        quoted = quoted_name(column.heading)
        return f"TRIM({quoted})" if column.format.kind == Kind.CATEGORICAL else quoted

    def _bound(self, name: str, value: str | float) -> str:
        if self.columns[name].format.kind == Kind.DATE and not isinstance(value, str):
            return f"CAST('{exact_date(value)}' AS TIMESTAMP)"
        return _literal(value)

    def whole(self, condition: Condition, is_filled: bool) -> str:
        return self.translated(self.expression(condition, is_filled))


def _same_number(level: str | float, column: Tested) -> list[str]:
    """How a column of numbers would show a category such as 07."""
    if not isinstance(level, str) or level not in column.format.numerals:
        return []
    number = whole_number(level)
    return [text for text in (f"{number}", f"{number}.0") if text != level]


def _lower(column: Tested) -> set[str]:
    return {level.lower() for level in column.levels}


def _literal(value: str | float) -> str:
    return quoted_text(value) if isinstance(value, str) else exact_number(value)


def _marked(node: exp.Expr) -> exp.Expr:
    """Without its N, a string loses the letters that the database's code page lacks."""
    return exp.National(this=node.name) if node.is_string and not node.name.isascii() else node


def _texts(expression: exp.Expr) -> set[str]:
    """The names and strings in an expression."""
    found = expression.find_all(exp.Identifier, exp.Literal, exp.National)
    return {each.name for each in found if not each.is_number and not each.find_ancestor(exp.Cast)}
