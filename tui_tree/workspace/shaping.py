"""A reading, with the derived columns and the filter that its roles describe."""

from tui_tree.engine.conditions import AllOf, Condition, tests_in
from tui_tree.engine.shape import Shape
from tui_tree.errors import UserError
from tui_tree.language.shape import shape_of, written
from tui_tree.reading.options import Roles
from tui_tree.reading.reading import Reading
from tui_tree.reading.roles import Prepared, prepare, with_its_counts


def shaped(reading: Reading, roles: Roles) -> Reading:
    return reading.shaped(shape_of(roles, reading.shaped(Shape()).table))


def shaped_and_prepared(reading: Reading, roles: Roles) -> Prepared:
    reading = shaped(reading, roles)
    # Counts can change how a value is spelled, so the texts are read again after them.
    reading = shaped(with_its_counts(reading, roles), roles)
    if reading.in_database:
        from tui_tree.reading.databases.counting import preparing

        prepared = preparing.prepare(reading, written(reading.shape, roles))
    else:
        prepared = prepare(reading, written(reading.shape, roles))
    _check_patterns(reading.shape, prepared.roles)
    return prepared


def _check_patterns(shape: Shape, roles: Roles) -> None:
    """Picking or weighing rows by the target and another column together makes that one tell."""
    behind = set(shape.sources([roles.target or ""]))
    own = behind - set(roles.use) or behind

    def is_mixed(names: list[str]) -> bool:
        sources = shape.sources(name for name in names if name != roles.target)
        has_target = roles.target in names or bool(own.intersection(sources))
        return has_target and not own.issuperset(sources)

    harm = f"'{roles.target}' and another column together, which would put a pattern in the data."
    for part in _parts(shape.where) if shape.where else ():
        if is_mixed([test.column for test in tests_in(part)]):
            raise UserError(f"The filter picks rows by {harm} Filter by each apart, with 'and'.")
    for role, name in (("weight", roles.weight), ("count", roles.count)):
        if name in shape.formulas and is_mixed([name]):
            raise UserError(f"The {role} '{name}' is made from {harm}")


def _parts(condition: Condition) -> list[Condition]:
    if isinstance(condition, AllOf):
        return [each for part in condition.parts for each in _parts(part)]
    return [condition]
