"""A tree put to work on other data: its predictions, and how right they are."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np

from tui_tree.engine.dataset import Dataset
from tui_tree.engine.evaluate import Evaluation, evaluate, probabilities
from tui_tree.engine.progress import Progress, portion, unwatched
from tui_tree.engine.table import Floats, Ints, Mask, Rows
from tui_tree.export.spreadsheet import to_csv
from tui_tree.model import Model
from tui_tree.reading.options import GUESS_FORM, ReadOptions
from tui_tree.reading.read import Reading, Source
from tui_tree.reading.roles import dataset_like
from tui_tree.render.drift import Overlay
from tui_tree.render.paths import values_text
from tui_tree.render.results import HELD_OUT, TEST_FILE, TRAINING, stopped_text
from tui_tree.text import counted
from tui_tree.workspace.edits import scored_dataset
from tui_tree.workspace.other_data import read_for
from tui_tree.workspace.state import Workspace

EXAMPLES = 3
PIECE_CELLS = 6_000_000


@dataclass(frozen=True, eq=False)
class Predicted:
    """Each array has an entry for every row, and is worked out only when asked for."""

    model: Model
    reading: Reading

    @cached_property
    def stops(self) -> Ints:
        """The number of each row's leaf or, if it stopped early, of the node where it did."""
        return self.model.tree.stops(self.reading.table)

    def probabilities(self) -> Floats:
        """[row, class]"""
        return probabilities(self.model.tree, self.model.settings.laplace).take(self.stops, axis=0)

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

    @cached_property
    def ending(self) -> str:
        """What the added columns' names end in, all alike, if the data has any of them already."""
        taken = {name.casefold() for name in self.reading.cells(np.arange(0)).columns}
        endings = (f" ({number})" if number > 1 else "" for number in count(1))
        names = [name.casefold() for name in self._added]
        return next(each for each in endings if taken.isdisjoint(name + each for name in names))

    @cached_property
    def _added(self) -> dict[str, np.ndarray]:
        """Each added column's value at each node."""
        tree = self.model.tree
        if not tree.classes:
            return {"prediction": tree.predictions, "leaf": np.arange(len(tree.nodes))}
        shares = probabilities(tree, self.model.settings.laplace).T
        return {
            "prediction": np.array(tree.classes, object)[tree.predictions],
            **{
                f"probability: {name}": each
                for name, each in zip(tree.classes, shares, strict=True)
            },
            "leaf": np.arange(len(tree.nodes)),
        }

    def csv(self, progress: Progress = unwatched) -> Iterator[str]:
        """The data as it was written, then the prediction, the probabilities and the leaf.

        It comes in pieces, since cells as text take many times the memory of the table.
        """
        length, added = self.reading.table.length, self._added
        step = 1 + PIECE_CELLS // (len(self.reading.table.columns) + len(added))
        for start in range(0, length or 1, step):
            rows = np.arange(start, min(start + step, length))
            stops = self.stops[rows]
            frame = self.reading.cells(rows)
            named = {name + self.ending: by_node[stops] for name, by_node in added.items()}
            frame = frame.join(type(frame)(named, index=frame.index, copy=False))
            watch = portion(progress, start / (length or 1), (start + len(rows)) / (length or 1))
            yield to_csv(frame, watch, with_header=not start)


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
