"""The tree as one SQL expression, which agrees with `predict` or stops the query."""

import numpy as np

from tui_tree.errors import UserError, match_name
from tui_tree.export.formats import GIVES
from tui_tree.export.sql.blend import REMEDY, Blend
from tui_tree.export.sql.case import Conditions, case_lines
from tui_tree.export.sql.columns import Tested, tested_columns
from tui_tree.export.sql.database import Database, Group, Reading
from tui_tree.export.sql.derived import with_derived
from tui_tree.export.sql.duckdb import DuckDB
from tui_tree.export.sql.postgres import Postgres
from tui_tree.export.sql.reading import reading_of
from tui_tree.export.sql.sqlite import SQLite
from tui_tree.export.sql.syntax import comment, finished, indented
from tui_tree.export.values import typed_answers, typed_classes
from tui_tree.model import Model

_DATABASES = {
    "sqlite": SQLite(),
    "duckdb": DuckDB(),
    "postgres": Postgres(),
    "postgresql": Postgres(),
}


def write(model: Model, dialect: str = "sqlite", gives: str = "prediction") -> str:
    gives = match_name(gives, GIVES, "SQL result")
    answers, meaning = _answers(model, gives)
    columns = tested_columns(model)
    if database := _DATABASES.get(dialect.lower()):
        database.check_names(model.own_formats, columns)
        lines = _expression(model, answers, gives, database, columns)
    elif model.shape.formulas_for(model.tree.columns):
        raise UserError(
            "This tree asks about a derived column, and only the dialects sqlite, duckdb and "
            "postgres work one out as predict does."
        )
    elif model.tree.spread_columns:
        raise UserError(
            "This tree sends a row with a gap down every branch, and only the dialects sqlite, "
            f"duckdb and postgres can blend its leaves. {REMEDY}"
        )
    else:
        # sqlglot is slow to import.
        from tui_tree.export.sql.translated import translated_lines

        lines = translated_lines(model, answers, dialect, columns)
    remarks = indented(map(comment, [meaning, *model.shape_lines()]))
    return finished([lines[0], *remarks, *lines[1:]])


def _answers(model: Model, gives: str) -> tuple[list[str | float], str]:
    """What each node gives, and what that is."""
    tree = model.tree
    if gives == "leaf":
        return list(range(len(tree.nodes))), "The leaf's number"
    if gives == "prediction":
        answers = _predictions(model, tree.predictions)
        return answers, f"The prediction for {tree.target}"
    if not tree.classes:
        raise UserError(
            f"'{tree.target}' is a number, so it has no probability. Ask for its prediction."
        )
    if tree.focus is None:
        shares = tree.estimates[range(len(tree.nodes)), tree.predictions]
        return shares.tolist(), f"The probability of the predicted {tree.target}"
    meaning = f"The probability that {tree.target} = {tree.classes[tree.focus]}"
    return tree.estimates[:, tree.focus].tolist(), meaning


def _predictions(model: Model, predictions: np.ndarray) -> list[str | float]:
    """Classes are text, unless all that the tree can predict are numbers."""
    tree = model.tree
    possible = np.arange(len(tree.classes)) if tree.spread_columns else tree.predictions
    if tree.classes and any(
        isinstance(each, str | bool) for each in typed_answers(model, possible)
    ):
        pairs = zip(typed_classes(model), tree.classes, strict=True)
        texts = [typed if isinstance(typed, str) else name for typed, name in pairs]
        return [texts[index] for index in predictions]
    return typed_answers(model, predictions)


def _blend(model: Model, gives: str, conditions: Conditions) -> str:
    tree, blend = model.tree, Blend(model.tree, conditions)
    if not tree.classes:
        return blend.estimate()
    if gives == "prediction":
        classes = _predictions(model, np.arange(len(tree.classes)))
        return blend.by_class(list(map(conditions.database.literal, classes)))
    return blend.by_class() if tree.focus is None else blend.estimate(tree.focus)


def _expression(
    model: Model, answers: list[str | float], gives: str, database: Database, columns: list[Tested]
) -> list[str]:
    tree, formulas = model.tree, model.shape.formulas_for(model.tree.columns)
    conditions = Conditions(database, columns, [name for name, _ in formulas])
    lines = case_lines(tree, answers, conditions, database.literal, blends=gives != "leaf")
    if any(isinstance(answer, float) for answer in answers):
        lines[-1] += database.AS_FLOAT
    if tree.spread_columns and gives != "leaf":
        remark = comment("A row with a gap goes down every branch, and gets a blend of the leaves")
        blend = indented([remark, _blend(model, gives, conditions)])
        lines = [f"COALESCE({lines[0]}", *lines[1:-1], f"{lines[-1]},", *blend, ")"]
    if formulas:
        lines = with_derived("\n".join(lines), formulas, conditions).split("\n")
    if not columns:
        return lines
    # The outer CASE keeps the export one CASE … END, however the database names its values.
    inner = database.with_columns(lines, _groups(database, columns))
    return ["CASE WHEN 1 = 1 THEN", *indented(inner), "END"]


def _groups(database: Database, columns: list[Tested]) -> list[Group]:
    """Columns that are read alike share their SQL."""
    alike: dict[Reading, list[Tested]] = {}
    for column in columns:
        alike.setdefault(reading_of(database, column), []).append(column)
    groups: list[Group] = []
    for reading, members in alike.items():
        earlier = sum(group.reading.label == reading.label for group in groups)
        groups.append(Group(f"{reading.label}{earlier + 1 if earlier else ''}", reading, members))
    return groups
