"""A tree put to work on other data: its predictions, and how right they are."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tui_tree.engine.dataset import Dataset
from tui_tree.engine.evaluate import Evaluation, evaluate, predictions, probabilities
from tui_tree.engine.progress import Progress, unwatched
from tui_tree.engine.table import Floats, Ints, Mask
from tui_tree.engine.tree import Tree
from tui_tree.errors import UserError
from tui_tree.model import Model
from tui_tree.reading.options import GUESS_FORM, ReadOptions
from tui_tree.reading.read import Piped, Reading, Source, read_like
from tui_tree.workspace.edits import scored_dataset

_LAYOUT = ("sheet", "separator", "encoding", "header", "skip")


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
        return np.array([bool(node.split) for node in self.model.tree.nodes]).take(self.stops)


@dataclass(frozen=True, eq=False)
class Evaluated:
    model: Model
    reading: Reading
    dataset: Dataset
    """Its classes are the tree's, and then any that the tree never saw."""

    @cached_property
    def evaluation(self) -> Evaluation:
        return evaluate(self.model.tree, self.dataset)

    @cached_property
    def seen(self) -> Tree:
        """The same splits, with this data's counts."""
        return self.model.tree.recounted(self.dataset)

    @property
    def left_out(self) -> float:
        """The cases that have no target to be tested against."""
        target = self.dataset.target
        return self.dataset.size_of(np.flatnonzero(target.is_missing(target.values)))


def predicted(
    model: Model, source: Source, options: ReadOptions = GUESS_FORM, progress: Progress = unwatched
) -> Predicted:
    return Predicted(model, _read_for(model, source, model.tree.columns, options, progress))


def evaluated(
    model: Model, source: Source, options: ReadOptions = GUESS_FORM, progress: Progress = unwatched
) -> Evaluated:
    tree = model.tree
    reading = _read_for(model, source, (*tree.columns, tree.target), options, progress)
    return Evaluated(model, reading, scored_dataset(reading, tree, model.roles))


def _read_for(
    model: Model, source: Source, needed: Iterable[str], options: ReadOptions, progress: Progress
) -> Reading:
    """What was said about the training file's layout holds too, if the new file fits it."""
    if isinstance(source, str) and source == "-":
        source = Piped(sys.stdin.buffer.read())
    unsaid = {
        name: getattr(model.options, name) for name in _LAYOUT if getattr(options, name) is None
    }
    if (as_before := replace(options, **unsaid)) != options:
        with suppress(UserError):
            return read_like(source, model.formats, needed, as_before, progress)
    return read_like(source, model.formats, needed, options, progress)
