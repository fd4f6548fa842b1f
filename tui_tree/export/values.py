"""A model's classes and missing-value codes, typed as a program would hold them."""

import math

import numpy as np

from tui_tree.engine.table import Kind
from tui_tree.model import Model
from tui_tree.reading.cell_parser import typed_number, whole_number
from tui_tree.reading.numbers import missing_codes
from tui_tree.reading.options import ColumnFormat


def typed_classes(model: Model) -> list[str | float]:
    """The classes. Those that were numbers or booleans in the data are so again."""
    tree = model.tree
    target = next((column for column in model.formats if column.name == tree.target), None)
    typed: dict[str, str | float] = {}
    if not target or target.stored_as == "text":
        return list(tree.classes)
    if target.stored_as == "spelled":
        typed = {level: text for text, level in target.spellings}
    elif target.boolean:
        typed = {"False": False, "True": True}
    elif target.kind == Kind.NUMERIC or target.stored_as == "numbers":
        numbers = ((name, typed_number(name)) for name in tree.classes)
        typed = {name: int(n) if n == int(n) else n for name, n in numbers if n is not None}
        # A float would merge long ones.
        typed |= {name: int(whole) for name in typed if (whole := whole_number(name))}
    return [typed.get(name, name) for name in tree.classes]


def typed_answers(model: Model, predictions: np.ndarray) -> list[str | float]:
    """The class or mean that each prediction stands for."""
    answers, classes = predictions.tolist(), typed_classes(model)
    return [classes[index] for index in answers] if classes else list(answers)


def finite_codes(column: ColumnFormat) -> tuple[float, ...]:
    """The numbers that mean missing. Infinity always does, and has no literal."""
    return tuple(filter(math.isfinite, missing_codes(column.missing, column.decimal)))
