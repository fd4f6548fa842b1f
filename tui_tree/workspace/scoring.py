"""A tree put to work on other data: its predictions, and how right they are."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from tui_tree.engine.dataset import Dataset
from tui_tree.engine.evaluate import Evaluation, evaluate, predictions, probabilities
from tui_tree.engine.progress import Progress, unwatched
from tui_tree.engine.table import Floats, Ints, Mask, Rows
from tui_tree.model import Model
from tui_tree.reading.options import GUESS_FORM, ReadOptions
from tui_tree.reading.read import Reading, Source
from tui_tree.reading.roles import dataset_like
from tui_tree.render.drift import Overlay
from tui_tree.render.paths import values_text
from tui_tree.render.results import HELD_OUT, TEST_FILE, TRAINING, stopped_text
from tui_tree.render.text import counted
from tui_tree.workspace.edits import scored_dataset
from tui_tree.workspace.other_data import read_for
from tui_tree.workspace.state import Workspace

if TYPE_CHECKING:
    import pandas as pd

EXAMPLES = 3


@dataclass(frozen=True, eq=False)
class Predicted:
    """Each array has an entry for every row, and is worked out only when asked for."""

    model: Model
    reading: Reading

    @cached_property
    def stops(self) -> Ints:
        """The number of each row's leaf or, if it stopped early, of the node where it did."""
        return self.model.tree.stops(self.reading.table)

    @property
    def codes(self) -> np.ndarray:
        """Each row's index among the tree's classes, or its mean."""
        return predictions(self.model.tree).take(self.stops)

    @property
    def values(self) -> np.ndarray:
        """Each row's class as the data spells it, or its mean."""
        tree = self.model.tree
        if not tree.classes:
            return self.codes
        by_node: np.ndarray = np.array(tree.classes, object)[predictions(tree)]
        return by_node.take(self.stops)

    def probabilities(self, laplace: bool | None = None) -> Floats:
        """[row, class]. They are smoothed as the tree's settings say, unless `laplace` does."""
        smooth = self.model.settings.laplace if laplace is None else laplace
        return probabilities(self.model.tree, smooth).take(self.stops, axis=0)

    @cached_property
    def stopped_early(self) -> Mask:
        return self.model.tree.is_split.take(self.stops)

    @property
    def notes(self) -> list[str]:
        """How the data was read, and which rows stopped early."""
        notes = [note.text for note in self.reading.notes]
        if len(rows := np.flatnonzero(self.stopped_early)):
            notes.append(f"{stopped_text(len(rows))} {self._examples(rows)}")
        return notes

    def _examples(self, rows: Rows) -> str:
        tree, reading = self.model.tree, self.reading
        told = [
            f"{reading.row_name(row)} at node {self.stops[row]}, where "
            + values_text(tree, int(self.stops[row]), reading.table, row)
            for row in rows[:EXAMPLES].tolist()
        ]
        more = f"; and {len(rows) - EXAMPLES:,} more" if len(rows) > EXAMPLES else ""
        return f"Stopped: {'; '.join(told)}{more}."

    def frame(self, laplace: bool | None = None) -> pd.DataFrame:
        """The data as it was written, then the prediction, the probabilities and the leaf."""
        frame, classes = self.reading.cells(), self.model.tree.classes
        added = {"prediction": self.values}
        if classes:
            by_class = zip(classes, self.probabilities(laplace).T, strict=True)
            added |= {f"probability: {name}": shares for name, shares in by_class}
        added["leaf"] = self.stops
        taken = {name.casefold() for name in frame.columns}
        # Every added name gets the same ending, so that it is plain which belong together.
        endings = (f" ({number})" if number > 1 else "" for number in count(1))
        ending = next(e for e in endings if taken.isdisjoint(n.casefold() + e for n in added))
        named = {name + ending: values for name, values in added.items()}
        return frame.join(type(frame)(named, index=frame.index, copy=False))


@dataclass(frozen=True, eq=False)
class Evaluated:
    model: Model
    reading: Reading
    dataset: Dataset
    """Its classes are the tree's, and then any that the tree never saw."""

    @cached_property
    def evaluation(self) -> Evaluation:
        return evaluate(self.model.tree, self.dataset)

    @property
    def is_training_data(self) -> bool:
        return self.reading.fingerprint == self.model.source.fingerprint

    @property
    def notes(self) -> list[str]:
        notes = [note.text for note in self.reading.notes]
        notes += notes_on_test(self.model, self.reading, self.dataset)
        if stopped := self.evaluation.stopped_early:
            notes.append(stopped_text(stopped))
        if self.is_training_data:
            notes.append("The tree was learned from this data, so these figures flatter it.")
        return notes


def notes_on_test(model: Model, reading: Reading, dataset: Dataset) -> list[str]:
    """What differs between a file that a tree is tested on and the one that it learned from."""
    target, weight, notes = dataset.target, model.roles.weight, []
    if left_out := dataset.size_of(np.flatnonzero(target.is_missing(target.values))):
        notes.append(f"Left {counted(left_out, 'row')} with no '{target.name}' out of the test.")
    if new := [f"'{name}'" for name in dataset.classes[len(model.tree.classes) :]]:
        listed = ", ".join(new[:EXAMPLES]) + ", …" * (len(new) > EXAMPLES)
        notes.append(f"The tree never saw '{target.name}' be {listed}, so such rows are all wrong.")
    if weight and dataset.weights is None:
        notes.append(f"{reading.name} has no weight '{weight}', so each of its rows counts once.")
    return notes


def own_results(workspace: Workspace) -> dict[str, Evaluation]:
    """How a workspace's tree does on its training rows, and then on its test rows if it has any."""
    results = {TRAINING: evaluate(workspace.tree, workspace.train)}
    if workspace.test:
        name = TEST_FILE if workspace.test_reading else HELD_OUT
        results[name] = evaluate(workspace.tree, workspace.test)
    return results


def overlay(model: Model, reading: Reading) -> Overlay:
    """The tree laid over other data, which may lack the target but not the tree's columns."""
    tree = model.tree
    weight = reading.find(model.roles.weight) if model.roles.weight else None
    weights = None if weight is None else np.nan_to_num(weight.values).clip(0)
    ending = np.bincount(tree.stops(reading.table), weights, len(tree.nodes))
    before = np.append(0.0, ending.cumsum())
    seen = None
    if reading.find(tree.target):
        seen = tree.recounted(dataset_like(reading, tree.target, tree.classes, model.roles.weight))
    return Overlay(tree, before[tree.ends] - before[:-1], seen)


def predicted(
    model: Model, source: Source, options: ReadOptions = GUESS_FORM, progress: Progress = unwatched
) -> Predicted:
    return Predicted(model, read_for(model, source, model.tree.columns, options, progress))


def evaluated(
    model: Model, source: Source, options: ReadOptions = GUESS_FORM, progress: Progress = unwatched
) -> Evaluated:
    tree = model.tree
    reading = read_for(model, source, (*tree.columns, tree.target), options, progress)
    return Evaluated(model, reading, scored_dataset(reading, tree, model.roles))
