"""The tree itself, as nested CASEs."""

from collections.abc import Callable, Iterable, Sequence

from tui_tree.engine.conditions import Between, Condition, OneOf
from tui_tree.engine.formulas import TRUTH
from tui_tree.engine.table import Kind
from tui_tree.engine.tree import Tree
from tui_tree.export.sql.columns import Tested
from tui_tree.export.sql.database import Database
from tui_tree.export.sql.syntax import among
from tui_tree.export.steps import BLEND, Dialect, Statement, bounds, steps


class SqlDialect(Dialect):
    AND, OR, ALWAYS, NEVER = " AND ", " OR ", "1 = 1", "1 = 0"
    GAPS_FAIL_TESTS = True

    def whole(self, condition: Condition, is_filled: bool) -> str:
        """All that stands between WHEN and THEN."""
        return self.expression(condition, is_filled)


class Conditions(SqlDialect):
    """Tests on columns that have been read already, so that every gap is NULL."""

    def __init__(
        self, database: Database, columns: Sequence[Tested], derived: Sequence[str]
    ) -> None:
        self.database, self.columns = database, {column.name: column for column in columns}
        self.aliases = {name: f"derived{number}" for number, name in enumerate(derived, 1)}

    def value(self, column: str) -> str:
        alias = self.aliases.get(column)
        return self.database.member(alias, 0) if alias else self.database.value(column)

    def missing(self, column: str, is_missing: bool) -> str:
        return f"{self.value(column)} IS {'' if is_missing else 'NOT '}NULL"

    def listed(self, test: OneOf) -> list[str]:
        literals = (self._literal(test.column, value) for value in test.values)
        return [among(self.value(test.column), literals, test.negated)]

    def within(self, test: Between) -> list[str]:
        value = self.value(test.column)
        return [f"{value} {sign} {self._literal(test.column, at)}" for sign, at in bounds(test)]

    def _literal(self, name: str, value: str | float) -> str:
        if name in self.aliases:  # Its truth is 1 or 0.
            return self.database.literal(TRUTH.index(value) if isinstance(value, str) else value)
        column = self.columns[name]
        if isinstance(value, str):
            return self.database.literal(value.lower() if column.is_lowered(value) else value)
        is_date = column.format.kind == Kind.DATE
        return self.database.moment(value) if is_date else self.database.literal(value)


def case_lines(
    tree: Tree,
    answers: Sequence[str | float],
    dialect: SqlDialect,
    literal: Callable[[str | float], str],
    blends: bool = False,
) -> list[str]:
    """With `blends`, a row that goes down several branches gets NULL, and not its fork's answer."""

    def written(number: int) -> str:
        return "NULL" if number == BLEND else literal(answers[number])

    statements = _needed(steps(tree, blends), [*answers, None])  # BLEND counts from the end.
    if len(statements) == 1:
        only = written(statements[0].answer or 0)
        return ["CASE", f"  WHEN {dialect.ALWAYS} THEN {only}", "END"]
    lines = ["CASE"]
    for step in statements:
        indent = "  " * step.level
        result = "CASE" if step.answer is None else written(step.answer)
        if step.condition is None:
            lines += [f"{indent}  ELSE {result}", f"{indent}END"]
        else:
            test = dialect.whole(step.condition, step.is_filled)
            lines.append(f"{indent}  WHEN {test} THEN {result}".replace("\n", "\n" + indent))
    return lines


def _needed(statements: Iterable[Statement], answers: Sequence[object]) -> list[Statement]:
    """The steps, less those that only say what the ELSE after them says."""
    kept: list[Statement] = []
    for step in statements:
        if step.condition is None and step.answer is not None:
            while kept and _repeats(kept[-1], step.level, answers[step.answer], answers):
                kept.pop()
            if kept and kept[-1].answer is None:
                opening = kept.pop()  # Nothing is left of its block.
                step = Statement(opening.level, opening.condition, step.answer, opening.is_filled)
        kept.append(step)
    return kept


def _repeats(step: Statement, level: int, answer: object, answers: Sequence[object]) -> bool:
    return step.level == level and step.answer is not None and answers[step.answer] == answer
