"""How right a tree is: on its own rows, and on other data."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from tui_tree.describing.stops import stopped_text
from tui_tree.engine.dataset import Dataset
from tui_tree.engine.evaluate import Evaluation, evaluate
from tui_tree.engine.in_database import NEEDS_ROWS
from tui_tree.engine.progress import Progress, unwatched
from tui_tree.engine.tree import Tree
from tui_tree.errors import UserError
from tui_tree.model import Model
from tui_tree.reading.options import GUESS_FORM, ReadOptions
from tui_tree.reading.reading import Reading
from tui_tree.reading.sources import Source
from tui_tree.text import and_more, counted
from tui_tree.views.results.text import (
    HELD_OUT,
    SEEN,
    SEEN_TEXT,
    TEST_FILE,
    TRAINING,
    VALIDATION,
    evaluation_record,
)
from tui_tree.workspace.other_data import read_for
from tui_tree.workspace.parts import Parts, holds_any, is_exactly
from tui_tree.workspace.reopening import (
    Agree,
    agreed,
    held_again,
    never,
    reopened,
    validating_again,
)
from tui_tree.workspace.state import Workspace
from tui_tree.workspace.testing import scored_dataset

EXAMPLES = 3
NOTHING_HELD = "No rows were held out. Give some data, or grow the tree with a share to test on."
_KEYS = {TRAINING: "training", VALIDATION: "validation", HELD_OUT: "held_out", SEEN: "seen"}


@dataclass(frozen=True, eq=False)
class Evaluated:
    """A saved tree on some data."""

    model: Model
    reading: Reading
    dataset: Dataset
    """Its classes are the tree's, and then any that the tree never saw."""

    @cached_property
    def evaluation(self) -> Evaluation:
        return evaluate(self.model.tree, self.dataset)

    @cached_property
    def is_training_data(self) -> bool:
        """Whether it is the tree's own data, or holds rows that had a part in the tree."""
        samples = self.model.seen.samples if self.model.seen else ()
        return self.is_own or holds_any(samples, self.reading, self.dataset)

    @cached_property
    def is_own(self) -> bool:
        """Whether it is the tree's own data, though perhaps sorted or saved in another form."""
        model, parts = self.model, self.parts
        if model.is_from(self.reading.fingerprint):
            return True
        samples = model.seen.samples if model.seen else ()
        if not (samples and math.isclose(parts.train.size, model.tree.root.summary.size)):
            return False
        return is_exactly(samples[0], self.reading, parts.learning)

    @property
    def may_be_training_data(self) -> bool:
        """Nobody can tell, as the tree was fitted elsewhere."""
        return bool(self.model.seen and self.model.seen.unknown_rows) and not self.is_training_data

    @cached_property
    def parts(self) -> Parts:
        """With the rows that were held out or that validated apart, if they are here."""
        where = self.model, self.reading, self.dataset
        return Parts.holding(self.dataset, held_again(*where)).validating_on(
            validating_again(*where)
        )

    @cached_property
    def datasets(self) -> dict[str, Dataset]:
        """All the rows, and then each part if some were held out."""
        is_own, parts = self.is_own, self.parts
        if not (self.is_training_data and (parts.test or parts.validation)):
            return {TRAINING if is_own else "this data": self.dataset}
        named = {
            "this data": self.dataset,
            TRAINING if is_own else "other rows": parts.train,
            VALIDATION: parts.validation,
            SEEN if self.model.is_test_seen else HELD_OUT: parts.test,
        }
        return {name: part for name, part in named.items() if part}

    @cached_property
    def results(self) -> dict[str, Evaluation]:
        return {
            name: self.evaluation if part is self.dataset else evaluate(self.model.tree, part)
            for name, part in self.datasets.items()
        }

    def record(self) -> dict[str, Any]:
        tree, classes = self.model.tree, self.dataset.classes
        parts = list(self.results.items())[1:]
        return {
            **evaluation_record(tree, self.evaluation, classes),
            "is_training_data": None if self.may_be_training_data else self.is_training_data,
            **{_KEYS[n]: evaluation_record(tree, each, classes) for n, each in parts if n in _KEYS},
        }

    @property
    def notes(self) -> list[str]:
        notes = [note.text for note in self.reading.notes]
        notes += notes_on_test(self.model, self.reading, self.dataset)
        if stopped := self.evaluation.stopped_early:
            notes.append(stopped_text(stopped))
        if self.is_own:
            notes.append(
                "The tree was learned from this data, so the figures on all of it flatter."
            )
        elif self.is_training_data:
            notes.append(
                "The tree was learned from rows that are in this data, so it is flattered."
            )
        elif self.may_be_training_data:
            notes.append(
                "The tree was fitted elsewhere. This is a test only if these rows are new."
            )
        if self.is_training_data and not self.parts.test and self.model.held_rows:
            notes += filter(None, [_lacking(self.model, self.reading)])
        return notes


@dataclass(frozen=True, eq=False)
class Tested:
    """A tree on the rows that were set apart for it."""

    name: str
    """HELD_OUT or TEST_FILE; or SEEN, if they make no test."""
    evaluation: Evaluation
    dataset: Dataset

    @property
    def classes(self) -> tuple[str, ...]:
        return self.dataset.classes

    @property
    def notes(self) -> list[str]:
        return [SEEN_TEXT] if self.name == SEEN else []

    def record(self, tree: Tree) -> dict[str, Any]:
        record = evaluation_record(tree, self.evaluation, self.classes)
        return record | {"on": self.name, "is_test": self.name != SEEN}


def evaluated(
    model: Model, source: Source, options: ReadOptions = GUESS_FORM, progress: Progress = unwatched
) -> Evaluated:
    tree = model.tree
    reading = read_for(model, source, (*tree.columns, tree.target), options, progress)
    return _on(model, reading)


def _on(model: Model, reading: Reading) -> Evaluated:
    tree = model.tree
    if not model.seen and model.settings.test and model.is_from(reading.fingerprint):
        model = _with_seen(model, reading)
    return Evaluated(
        model, reading, scored_dataset(reading, tree.target, tree.classes, model.roles)
    )


def _with_seen(model: Model, data: Reading | None) -> Model:
    """Format 1 doesn't say which rows the tree has seen, and only reopening it can tell."""
    return replace(reopened(model, data and data.source).model, tree=model.tree)


def own_data(
    model: Model, source: Source | None = None, progress: Progress = unwatched, agree: Agree = never
) -> Reading:
    """The data that rows were held out of: `source`, or else where the tree says that it is."""
    _require_held_rows(model)
    if source is None and model.source.data:
        source = agreed(model.source.data, agree)
    if source is None:
        raise UserError("This tree came from a pipe or a DataFrame. Give it that data again.")
    return read_for(model, source, model.tree.columns, GUESS_FORM, progress)


def held_out_in(model: Model, reading: Reading) -> dict[str, np.ndarray]:
    """A column that marks the rows that were held out."""
    found = _with_held_rows(model, reading)
    return found.parts.held_out_column(found.model.is_test_seen)


def _require_held_rows(model: Model) -> None:
    if not model.settings.holds_out:
        raise UserError(NOTHING_HELD)
    if model.options.in_database:
        raise UserError(NEEDS_ROWS)


def _with_held_rows(model: Model, reading: Reading) -> Evaluated:
    _require_held_rows(model)
    if reading.find(model.tree.target) and (found := _on(model, reading)).parts.test:
        return found
    raise UserError(
        _lacking(model, reading)
        or f"The rows that were held out aren't in {reading.name}, or have changed."
    )


def _lacking(model: Model, reading: Reading) -> str | None:
    """Which of the tree's columns have gone, if any."""
    gone = [f"'{column.name}'" for column in model.formats if not reading.find(column.name)]
    if not gone:
        return None
    return (
        f"The rows that were held out are known by all their columns, and {reading.name} lacks "
        f"{', '.join(gone[:EXAMPLES])}{and_more(len(gone) - EXAMPLES)}."
    )


def saved_test(model: Model, progress: Progress = unwatched, agree: Agree = never) -> Tested:
    """A saved tree on its test file, or on the rows that were held out of its data."""
    if model.piped_test:
        raise UserError("This tree was tested on a pipe or a DataFrame. Give it that data again.")
    if test_data := model.test_data:
        model = model if model.seen or not model.source.location else _with_seen(model, None)
        found = evaluated(model, agreed(test_data, agree), progress=progress)
        name = SEEN if model.is_test_seen or found.is_training_data else TEST_FILE
        return Tested(name, found.evaluation, found.dataset)
    if model.options.in_database and model.settings.holds_out:
        return own_test(reopened(model, None, progress, agree))
    found = _with_held_rows(model, own_data(model, None, progress, agree))
    assert found.parts.test
    name = SEEN if found.model.is_test_seen else HELD_OUT
    return Tested(name, evaluate(model.tree, found.parts.test), found.parts.test)


def own_test(workspace: Workspace) -> Tested:
    if not workspace.test:
        raise UserError(NOTHING_HELD)
    name = SEEN if workspace.is_test_seen else TEST_FILE if workspace.test_reading else HELD_OUT
    return Tested(name, evaluate(workspace.tree, workspace.test), workspace.test)


def own_results(workspace: Workspace) -> dict[str, Evaluation]:
    """How a workspace's tree does on its training rows, and on any validation and test rows."""
    results = {TRAINING: evaluate(workspace.tree, workspace.train)}
    if workspace.validation:
        results[VALIDATION] = evaluate(workspace.tree, workspace.validation)
    if workspace.test:
        tested = own_test(workspace)
        results[tested.name] = tested.evaluation
    return results


def notes_on_test(model: Model, reading: Reading, dataset: Dataset) -> list[str]:
    """What differs between a file that a tree is tested on and the one that it learned from."""
    target, notes, where = dataset.target, [], " and ".join(model.roles.where)
    if where and reading.kept is None:
        notes.append(f"{reading.name} lacks a column of the filter, {where}, so all of it is used.")
    elif reading.kept is not None and (others := int((~reading.kept).sum())):
        notes.append(f"Left {counted(others, 'row')} out of the test, by the filter {where}.")
    if left_out := dataset.size_of(np.flatnonzero(target.is_missing(target.values))):
        notes.append(f"Left {counted(left_out, 'row')} with no '{target.name}' out of the test.")
    known, counts = len(model.tree.classes), dataset.summarize(dataset.cases).counts
    further = [] if counts is None else [at for at in range(known, len(counts)) if counts[at]]
    if new := [f"'{dataset.classes[index]}'" for index in further]:
        listed = ", ".join(new[:EXAMPLES]) + (", …" if len(new) > EXAMPLES else "")
        notes.append(f"The tree never saw '{target.name}' be {listed}, so such rows are all wrong.")
    for role, name in (("count", model.roles.count), ("weight", model.roles.weight)):
        if name and not reading.find(name):
            notes.append(f"{reading.name} has no {role} '{name}', so it is 1 in every row.")
    return notes
