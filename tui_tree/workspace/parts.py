"""The rows to train on, the rows to test on, and any to prune by."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tui_tree.engine.conditions import Condition, meets, tests_in
from tui_tree.engine.copies import holds_copies, shares_identifiers
from tui_tree.engine.dataset import Dataset
from tui_tree.engine.holdout import apart, held_share
from tui_tree.engine.in_database import DatabaseDataset
from tui_tree.engine.reduced_error import validation_share
from tui_tree.engine.routing import Step
from tui_tree.engine.samples import Sample
from tui_tree.engine.seen import HeldRows
from tui_tree.engine.settings import Pruning, Settings
from tui_tree.engine.table import Column, Floats, Kind
from tui_tree.errors import UserError
from tui_tree.language.labels import label
from tui_tree.language.parse import parse_condition
from tui_tree.reading.identifiers import is_named_like_an_id, why_identifier
from tui_tree.reading.reading import Reading

FEWEST_IDS = 50


@dataclass(frozen=True, eq=False)
class Parts:
    whole: Dataset
    learning: Dataset
    """All that have a part in the tree: the training rows, and any validation rows."""
    test: Dataset | None = None
    held: Floats | None = None
    """The weight that is held out of each row, if the test rows are the table's own."""
    test_reading: Reading | None = None
    """Else the file that they come from."""
    validating: Floats | None = None
    """The weight of each row that is kept from growing, for reduced-error pruning to judge by."""

    @cached_property
    def _learning_apart(self) -> tuple[Dataset, Dataset | None]:
        weights = self.validating
        return (self.learning, None) if weights is None else apart(self.learning, weights)

    @property
    def train(self) -> Dataset:
        return self._learning_apart[0]

    @property
    def validation(self) -> Dataset | None:
        return self._learning_apart[1]

    def validated(self, settings: Settings, earlier: Floats | None = None) -> Parts:
        """With validation rows if the settings need them: the `earlier` ones, or else new ones."""
        if settings.prune is not Pruning.REDUCED_ERROR:
            return self if self.validating is None else replace(self, validating=None)
        if self.whole.is_in_database:
            raise UserError(
                "Reduced-error pruning keeps a list of its validation rows, and with --in-database "
                "the rows stay in the database. Prune by cv or pessimistic."
            )
        if earlier is not None and (kept := self.validating_on(earlier)).validation:
            return kept
        dealt = self.validating_on(validation_share(self.learning, settings.seed))
        if not dealt.validation:
            raise UserError("There are too few rows to set any apart for reduced-error pruning.")
        return dealt

    def validating_on(self, weights: Floats | None) -> Parts:
        """Test rows never validate, and nor does any unless rows are left on both sides."""
        if weights is None or weights is self.validating:
            return self
        most = 1.0 if self.learning.weights is None else self.learning.weights
        parts = replace(self, validating=np.minimum(weights, most))
        return parts if parts.validation and parts.validation.size and parts.train.size else self

    @classmethod
    def holding(cls, whole: Dataset, held: Floats | None) -> Parts:
        """Nothing is held out, unless that leaves rows on both sides."""
        if held is not None:
            train, test = apart(whole, held)
            if len(train.rows) and len(test.rows):
                return cls(whole, train, test, held)
        return cls(whole, whole)

    @cached_property
    def overlap(self) -> bool:
        """Whether some case is in both parts."""
        if not self.test:
            return False
        if not self.test_reading and self.whole.is_in_database:
            return False
        if not self.test_reading:
            # Format 1 parted rows that don't stand for separate cases.
            is_parted = (
                self.learning.weights is not None and self.learning.weights[self.test.rows].any()
            )
            return bool(is_parted and self.whole.counts is None)
        trained = Sample.of(
            self.learning.sample, self.learning.sample, self._telling(), to_save=False
        )
        return holds_any([trained], self.test_reading, self.test) or self._shares_identifiers()

    def held_out_column(self, is_seen: bool) -> dict[str, np.ndarray]:
        """By its name: whether each row is held out or, under a count, how many of its cases."""
        if self.held is None or not self.test:
            return {}
        cells = self.held > 0 if self.test.counts is None else self.test.counts
        return {"set apart but seen" if is_seen else "held out": cells}

    @cached_property
    def held_rows(self) -> HeldRows | None:
        """A database's are dealt again, by the settings."""
        if self.held is None or self.whole.is_in_database:
            return None
        return HeldRows.of(self.whole, self.held)

    @cached_property
    def validation_rows(self) -> HeldRows | None:
        return None if self.validating is None else HeldRows.of(self.whole, self.validating)

    @cached_property
    def train_sample(self) -> Sample:
        return Sample.of(self.learning.sample, self.whole.sample, self._telling())

    def test_sample(self) -> Sample:
        assert self.test
        columns = [self.test.table[column.name] for column in self._telling()]
        return Sample.of(self.test, self.test, columns)

    def _telling(self) -> list[Column]:
        """The columns that a case is known by in other data, where it may have another number."""
        attributes, set_aside = self.whole.attributes, self.whole.set_aside
        telling = [column for column in attributes if column.name not in set_aside]
        return [*(telling or attributes), self.whole.table[self.whole.target.name]]

    def _shares_identifiers(self) -> bool:
        """Whether the test file has training rows under the same identifiers."""
        assert self.test and self.test_reading
        for identifier in _identifiers(self.whole.sample):
            ours = [identifier, *(each for each in self._telling() if each is not identifier)]
            theirs = columns_named(self.test_reading, ((each.name, each.kind) for each in ours))
            # A lone attribute that decides the target is no identifier, whatever its name.
            if (
                theirs
                and ours[2:]
                and shares_identifiers(self.learning.sample, ours, self.test, theirs)
            ):
                return True
        return False


def _identifiers(whole: Dataset) -> Iterator[Column]:
    """Also those that aren't set aside: for being ignored, or repeated by counts or copies."""
    attributes = set(whole.attributes)
    for column in whole.table.columns:
        if column.name != whole.target.name and (
            column.name in whole.set_aside
            or (column not in attributes and why_identifier(column, whole.rows, None))
            or (is_named_like_an_id(column.name) and len(np.unique(column.values)) >= FEWEST_IDS)
        ):
            yield column


def parts_for(whole: Dataset, settings: Settings) -> Parts:
    """The rows that the settings hold out, and the rest."""
    if settings.test_where:
        return _meeting(whole, settings.test_where)
    if not settings.test:
        return Parts(whole, whole)
    if isinstance(whole, DatabaseDataset):
        parts = _in_database(whole, (settings.test, settings.seed))
    else:
        parts = Parts.holding(whole, held_share(whole, settings.test, settings.seed))
    if not parts.test:
        raise UserError(f"There are too few rows to hold out a share of {settings.test:g}.")
    return parts


def _meeting(whole: Dataset, text: str) -> Parts:
    condition = parse_condition(text, whole.table)
    if any(test.column in (whole.target.name, *whole.giveaways) for test in tests_in(condition)):
        raise UserError(
            f"Rows that are picked by the target, '{whole.target.name}', make no fair test. "
            "Pick them by another column."
        )
    if isinstance(whole, DatabaseDataset):
        parts = _in_database(whole, condition)
    else:
        is_held = meets(condition, whole.table, np.arange(whole.table.length))
        parts = Parts.holding(whole, is_held * (1.0 if whole.weights is None else whole.weights))
    if not parts.test:
        problem = "Every row has {}, so none is left to train on."
        if not len(whole.follow([Step.where(condition)])):
            problem = "No row with a target has {}, so there is none to hold out."
        raise UserError(problem.format(label(condition)))
    return parts


def _in_database(whole: DatabaseDataset, held: Condition | tuple[float, int]) -> Parts:
    """`held` is then the sample's."""
    train, test = whole.apart(held)
    has_both = len(train.cases) and len(test.cases)
    return Parts(whole, train, test, test.weights) if has_both else Parts(whole, whole)


def columns_named(reading: Reading, names: Iterable[tuple[str, Kind]]) -> list[Column] | None:
    """Each read as the kind given. None unless the data has them all."""
    found = [reading.find_as(name, kind) for name, kind in names]
    return list(filter(None, found)) if all(found) else None


def holds_any(samples: Iterable[Sample], reading: Reading, dataset: Dataset) -> bool:
    """Whether some of a reading's rows, the dataset's, are cases of any of the samples."""
    return any(
        holds_copies(sample, dataset, columns)
        for sample in samples
        if (columns := columns_named(reading, sample.columns))
    )


def is_exactly(sample: Sample, reading: Reading, dataset: Dataset) -> bool:
    """Whether the dataset has each line that the sample's tree used as often, and no other."""
    columns = columns_named(reading, sample.columns)
    return columns is not None and sample.used.equals(sample.tally_in(dataset, columns))
