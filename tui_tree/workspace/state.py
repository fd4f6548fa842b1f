"""Everything that undo brings back."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tui_tree.engine.conditions import Condition, rows_meeting
from tui_tree.engine.dataset import Dataset
from tui_tree.engine.evaluate import Fit, fit
from tui_tree.engine.holdout import hold_out
from tui_tree.engine.impurity import remaining
from tui_tree.engine.settings import Settings
from tui_tree.engine.table import Rows, Table
from tui_tree.engine.tree import Tree, stump
from tui_tree.errors import UserError
from tui_tree.model import Model, Source
from tui_tree.reading.options import Note, Roles
from tui_tree.reading.read import Reading
from tui_tree.reading.roles import Prepared, prepare
from tui_tree.workspace.choices import settings_from


@dataclass(frozen=True, eq=False)
class Workspace:
    reading: Reading
    prepared: Prepared
    settings: Settings
    train: Dataset
    """What rankings and the tree's counts come from."""
    test: Dataset | None
    """The rows held out, or those of the test file."""
    tree: Tree
    test_reading: Reading | None = None

    @property
    def table(self) -> Table:
        return self.reading.table

    @property
    def roles(self) -> Roles:
        return self.prepared.roles

    @property
    def notes(self) -> tuple[Note, ...]:
        return self.reading.notes + self.prepared.notes

    @cached_property
    def train_fit(self) -> Fit:
        return fit(self.tree, self.tree)

    @cached_property
    def test_fit(self) -> Fit | None:
        return fit(self.tree, self.tree.recounted(self.test)) if self.test else None

    @cached_property
    def leaf_impurity(self) -> float:
        leaves = [self.tree.nodes[number].summary for number in self.tree.leaves]
        return remaining(leaves, self.settings.criterion)

    @cached_property
    def model(self) -> Model:
        reading = self.reading
        return Model(
            self.tree,
            self.settings,
            self.roles,
            reading.options,
            reading.formats,
            source_of(reading),
            self.test_reading.location if self.test_reading else None,
        )

    def rows_shown(self, path: tuple[Condition, ...]) -> Rows:
        """All the table's rows at a node, including those held out and those with no target."""
        weights = self.prepared.dataset.weights
        rows = np.arange(self.table.length) if weights is None else np.flatnonzero(weights)
        return rows_meeting(path, self.table, rows)


def source_of(reading: Reading) -> Source:
    return Source(reading.name, reading.location, reading.fingerprint)


def begin(
    reading: Reading, roles: Roles = Roles(), choices: Mapping[str, Any] | None = None
) -> Workspace:
    """A workspace whose tree is one leaf. `choices` are named as the fields of Settings."""
    prepared = prepare(reading, roles)
    settings = settings_from(choices or {}, prepared.dataset.is_regression)
    train, test = parts(prepared.dataset, settings)
    return Workspace(reading, prepared, settings, train, test, stump(train))


def parts(dataset: Dataset, settings: Settings) -> tuple[Dataset, Dataset | None]:
    if not settings.test:
        return dataset, None
    train, test = hold_out(dataset, settings.test, settings.seed)
    if not len(test.rows):
        raise UserError(f"There are too few rows to hold out a share of {settings.test:g}.")
    return train, test
