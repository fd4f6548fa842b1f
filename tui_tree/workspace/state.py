"""Everything that undo brings back."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from tui_tree.describing.empty_branches import EmptyBranches
from tui_tree.engine.algorithms.auto import unchosen
from tui_tree.engine.cases import Cases
from tui_tree.engine.dataset import Dataset
from tui_tree.engine.decisions import Policy
from tui_tree.engine.evaluate import Fit, evaluate_counts, fit
from tui_tree.engine.impurity import remaining
from tui_tree.engine.learn import Learned
from tui_tree.engine.routing import Step, follow
from tui_tree.engine.seen import Seen
from tui_tree.engine.settings import Settings
from tui_tree.engine.table import Table
from tui_tree.engine.tree import Tree, stump
from tui_tree.model import Model, Source, word_for_test
from tui_tree.reading.options import Note, Roles
from tui_tree.reading.reading import Reading
from tui_tree.reading.roles import Prepared
from tui_tree.text import counted
from tui_tree.workspace.choices import settings_for
from tui_tree.workspace.parts import Parts, parts_for
from tui_tree.workspace.shaping import shaped_and_prepared


@dataclass(frozen=True, eq=False)
class Workspace:
    prepared: Prepared
    settings: Settings
    parts: Parts
    tree: Tree
    seen: Seen = field(default_factory=Seen)
    learned: Learned | None = None
    """What the last growth found out. It holds only of its own tree, and any edit makes another."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "tree", self.tree.under(Policy.of(self.settings)))

    @property
    def reading(self) -> Reading:
        return self.prepared.reading

    @property
    def whole(self) -> Dataset:
        return self.prepared.dataset

    @property
    def train(self) -> Dataset:
        """What rankings and the tree's counts come from."""
        return self.parts.train

    @property
    def validation(self) -> Dataset | None:
        """The rows that reduced-error pruning judges by. They are no test."""
        return self.parts.validation

    @property
    def test(self) -> Dataset | None:
        """The rows held out, or those of the test file. Mind `is_test_seen`."""
        return self.parts.test

    @property
    def test_reading(self) -> Reading | None:
        return self.parts.test_reading

    @property
    def is_test_seen(self) -> bool:
        """Whether the test rows had a part in the tree. If so, nothing may call them a test."""
        return self.seen.test_rows or self.parts.overlap

    @property
    def is_proven(self) -> bool:
        return bool(self.learned and self.learned.tree is self.tree and self.learned.is_proven)

    @property
    def test_word(self) -> str:
        return word_for_test(self.is_test_seen)

    @property
    def table(self) -> Table:
        return self.reading.table

    @property
    def roles(self) -> Roles:
        return self.prepared.roles

    @property
    def notes(self) -> tuple[Note, ...]:
        return self.reading.notes + self.prepared.notes

    @property
    def empty_branches(self) -> EmptyBranches:
        return EmptyBranches(self.tree, self.table, self.settings.algorithm)

    @cached_property
    def train_fit(self) -> Fit:
        return fit(self.tree, self.tree.with_outcomes(self.train))

    @cached_property
    def test_fit(self) -> Fit | None:
        return fit(self.tree, self.tree.recounted(self.test)) if self.test else None

    @cached_property
    def payoffs(self) -> list[float]:
        """What a training case earns on average, and then a test case; empty with no payoffs."""
        fits = filter(None, [self.train_fit, self.test_fit]) if self.settings.payoff else []
        found = [evaluate_counts(self.tree, each.counted) for each in fits]
        return [each.payoff / (each.size or 1) for each in found]

    @cached_property
    def leaf_impurity(self) -> float:
        leaves = [self.tree.nodes[number].summary for number in self.tree.leaves]
        return remaining(leaves, self.settings.criterion)

    @cached_property
    def model(self) -> Model:
        reading, samples = self.reading, (self.parts.train_sample, *self.seen.samples)
        return Model(
            self.train_fit.counted,
            self.settings,
            self.roles,
            reading.options,
            reading.formats,
            source_of(reading),
            self.test_reading.location if self.test_reading else None,
            replace(self.seen, test_rows=self.is_test_seen, samples=samples),
            self.parts.held_rows,
            self.train.case_weight,
            bool(self.test_reading and not self.test_reading.location),
            tested=self.test_fit.counted if self.test_fit else None,
            test_case_weight=self.test.case_weight if self.test else 1.0,
            validation_rows=self.parts.validation_rows,
            test_database=self.test_reading.database if self.test_reading else None,
        )

    @cached_property
    def sampled(self) -> Workspace:
        """With the rows that are at hand, and the tree counted on them."""
        if not self.whole.is_in_database:
            return self
        whole, train, test = self.whole.sample, self.train.sample, self.test and self.test.sample
        return replace(
            self,
            prepared=replace(self.prepared, dataset=whole),
            parts=replace(self.parts, whole=whole, learning=train, test=test),
            tree=self.tree.refitted(train),
        )

    @property
    def sample_text(self) -> str:
        """What a figure that needs single rows comes from; empty if that is all of them."""
        origin = self.reading.in_database
        if not origin or len(origin.sample) == origin.sample.out_of:
            return ""
        return f"a sample of {len(origin.sample):,} of {counted(origin.sample.out_of, 'row')}"

    def sample_note(self, what: str) -> list[str]:
        return (
            [f"{what} needs single rows, so it uses {self.sample_text}."]
            if self.sample_text
            else []
        )

    def work_out(self) -> Workspace:
        """The screen needs these, and a large tree or a database takes too long for a frame."""
        _ = self.train_fit, self.test_fit, self.leaf_impurity, self.tree.ends
        _ = self.is_test_seen, self.payoffs, self.whole.size, self.train.size
        return self

    def afresh(self, tree: Tree) -> Workspace:
        """With a tree that has seen nothing, and no setting that other rows had a part in."""
        seen, settings = self.seen, self.settings
        settings = replace(settings, cutoff=None) if seen.chose_cutoff else settings
        settings = unchosen(settings) if seen.test_rows or seen.samples else settings
        return replace(self, settings=settings, tree=tree, seen=Seen())

    def cases_shown(self, steps: tuple[Step, ...]) -> Cases:
        """All the table's rows at a node, including those held out and those with no target.

        A row's weight is the part of it that is here.
        """
        weights = self.whole.weights
        rows = np.arange(self.table.length) if weights is None else np.flatnonzero(weights)
        return follow(steps, self.table, Cases(rows))


def source_of(reading: Reading) -> Source:
    return Source(
        reading.name, reading.location, reading.fingerprint, reading.typed, reading.database
    )


def begin(
    reading: Reading, roles: Roles = Roles(), choices: Mapping[str, Any] | None = None
) -> Workspace:
    """A workspace whose tree is one leaf. `choices` are named as the fields of Settings."""
    prepared = shaped_and_prepared(reading, roles)
    settings = settings_for(choices or {}, prepared.dataset)
    parts = parts_for(prepared.dataset, settings).validated(settings)
    return Workspace(prepared, settings, parts, stump(parts.train))
