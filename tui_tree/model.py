"""A tree, with all that it takes to read new data for it or to reopen it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from tui_tree.engine.conditions import OneOf, tests_in
from tui_tree.engine.decisions import Policy
from tui_tree.engine.seen import HeldRows, Seen
from tui_tree.engine.settings import Settings
from tui_tree.engine.shape import Shape
from tui_tree.engine.tree import Tree
from tui_tree.language.shape import saved_shape, shape_lines
from tui_tree.reading.databases.address import Database
from tui_tree.reading.options import ColumnFormat, ReadOptions, Roles
from tui_tree.reading.typed import Typed


@dataclass(frozen=True)
class Source:
    """The data that a tree was learned from."""

    name: str
    location: str | None
    """A path, a bundled set's name or a database's address; None for a pipe or a DataFrame."""
    fingerprint: str
    typed: Typed | None = None
    """The table itself, if it was typed or edited."""
    database: Database | None = None

    @property
    def data(self) -> str | Typed | Database | None:
        """Where to have it again."""
        return self.typed or self.database or self.location


@dataclass(frozen=True)
class Model:
    tree: Tree
    settings: Settings
    roles: Roles
    options: ReadOptions
    formats: tuple[ColumnFormat, ...]
    source: Source
    test_file: str | None = None
    seen: Seen | None = None
    """Its first sample is of the training rows. None for a tree from format 1, which didn't say."""
    held_rows: HeldRows | None = None
    case_weight: float = 1.0
    """As for the training data."""
    piped_test: bool = False
    """Its test file was a pipe or a DataFrame, and so can't be read again."""
    tested: Tree | None = None
    """The same splits, counted on the test rows. Mind `is_test_seen`, and predict from `tree`.

    A test file's further classes follow the tree's own.
    """
    test_case_weight: float = 1.0
    validation_rows: HeldRows | None = None
    test_database: Database | None = None
    """Which rows to test on, if the test file is a database."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "tree", self.tree.under(Policy.of(self.settings)))
        if self.tested and self.tested.parents != self.tree.parents:
            object.__setattr__(self, "tested", None)  # They were counts of another tree.

    @property
    def is_test_seen(self) -> bool:
        return bool(self.seen and self.seen.test_rows)

    @property
    def test_data(self) -> str | Database | None:
        return self.test_database or self.test_file

    @property
    def test_word(self) -> str:
        return word_for_test(self.is_test_seen)

    def counted_in_database(self) -> Model:
        """To reopen with its rows left where they are."""
        database = self.source.database and replace(self.source.database, counts=True)
        options = replace(self.options, in_database=True)
        return replace(self, options=options, source=replace(self.source, database=database))

    def is_from(self, fingerprint: str) -> bool:
        return fingerprint == self.source.fingerprint

    @cached_property
    def shape(self) -> Shape:
        return saved_shape(self.roles, self.formats)

    @property
    def is_shaped(self) -> bool:
        """Whether its table was typed, edited, added to, filtered or put in order."""
        return bool(
            self.source.typed or self.roles.derive or self.roles.where or self.options.order
        )

    @property
    def own_formats(self) -> tuple[ColumnFormat, ...]:
        """Those of the columns that a file has, and that aren't derived."""
        return tuple(each for each in self.formats if each.name not in self.shape.formulas)

    def shape_lines(self) -> list[str]:
        return shape_lines(self.shape, [self.tree.target, *self.tree.columns])

    def memberships(self) -> Iterator[OneOf]:
        """The tests for listed values: in the tree, the formulas and the filter."""
        branches = (b for node in self.tree.nodes if node.split for b in node.split.branches)
        yield from (test for each in branches for test in tests_in(each) if isinstance(test, OneOf))
        yield from self.shape.memberships()

    def lean_formats(self) -> tuple[ColumnFormat, ...]:
        """The formats with only the values that the tree names, so no others leave the data."""
        named: dict[str, set[object]] = {self.tree.target: set(self.tree.classes)}
        for test in self.memberships():
            named.setdefault(test.column, set()).update(test.values)
        return tuple(_keeping(column, named.get(column.name, set())) for column in self.formats)


def word_for_test(is_seen: bool) -> str:
    """What a figure on the test rows is called."""
    return "seen" if is_seen else "test"


def _keeping(column: ColumnFormat, levels: set[object]) -> ColumnFormat:
    if not levels and not column.boolean:
        return replace(column, any_case=(), spellings=(), numerals=(), order=())
    return replace(
        column,
        any_case=tuple(level for level in column.any_case if column.boolean or level in levels),
        spellings=tuple(pair for pair in column.spellings if pair[1] in levels),
        numerals=tuple(level for level in column.numerals if level in levels),
    )
