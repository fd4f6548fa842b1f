"""A reading, with the derived columns and the filter that its roles describe."""

from tui_tree.engine.conditions import AllOf, Condition, tests_in
from tui_tree.engine.shape import Shape
from tui_tree.errors import UserError
from tui_tree.language.shape import shape_of, written
from tui_tree.reading.options import Roles
from tui_tree.reading.read import Reading
from tui_tree.reading.roles import Prepared, prepare, with_its_counts


def shaped(reading: Reading, roles: Roles) -> Reading:
    return reading.shaped(shape_of(roles, reading.shaped(Shape()).table))


def shaped_and_prepared(reading: Reading, roles: Roles) -> Prepared:
    reading = shaped(reading, roles)
    # Counts can change how a value is spelled, so the texts are read again after them.
    reading = shaped(with_its_counts(reading, roles), roles)
    prepared = prepare(reading, written(reading.shape, roles))
    if reading.shape.where:
        _check_filter(reading.shape.where, reading.shape, prepared.dataset.target.name)
    return prepared


def _check_filter(condition: Condition, shape: Shape, target: str) -> None:
    """Picking rows by the target and another column together makes that column seem to tell."""
    if isinstance(condition, AllOf):
        for part in condition.parts:
            _check_filter(part, shape, target)
        return
    names = shape.sources(test.column for test in tests_in(condition))
    own = set(shape.sources([target]))
    if own.intersection(names) and not own.issuperset(names):
        raise UserError(
            f"The filter picks rows by '{target}' and another column together, which would put "
            "a pattern in the data. Filter by each apart, joined by 'and'."
        )
