"""One tree, tested on the cases that its sample left out: as they are, and then shuffled."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tui_tree.engine.blending import ends_of
from tui_tree.engine.forest.growing import Purpose, Recipe
from tui_tree.engine.progress import Progress
from tui_tree.engine.table import Floats, Ints, Table
from tui_tree.engine.tree import Tree

MOST_COPIED_CELLS = 1 << 24


@dataclass(frozen=True, eq=False)
class TestedTree:
    root: str | None
    """The attribute of its first split."""
    leaves: int
    left_out: Ints
    """Its out-of-bag cases, in order."""
    predictions: np.ndarray
    """For those."""
    size: float
    loss: float
    """The size of those that it gets wrong, or their sum of squared errors."""
    shuffled: dict[str, float]
    """The same, with one attribute's values shuffled among them. It has only those that it uses."""


def losses(actual: np.ndarray, predicted: np.ndarray, is_regression: bool) -> Floats:
    return np.asarray((actual - predicted) ** 2 if is_regression else actual != predicted, float)


def tested(
    recipe: Recipe, number: int, tree: Tree, with_shuffles: bool, progress: Progress
) -> TestedTree:
    left_out = np.flatnonzero(recipe.times_drawn(number) == 0)
    actual, weights = recipe.actual[left_out], recipe.weights[left_out]
    names = tree.columns if with_shuffles else ()
    random = recipe.random(number, Purpose.SHUFFLES)
    copies = _predicted_copies(tree, recipe.dataset.table, recipe.rows[left_out], names, random)

    def loss(predicted: np.ndarray) -> float:
        return float((weights * losses(actual, predicted, not tree.classes)).sum())

    predictions, shuffled = next(copies).copy(), {}
    for name, predicted in zip(names, copies, strict=True):
        shuffled[name] = loss(predicted)
        progress(len(shuffled) / len(names))
    root, size = next(iter(tree.columns), None), float(weights.sum())
    return TestedTree(
        root, len(tree.leaves), left_out, predictions, size, loss(predictions), shuffled
    )


def _predicted_copies(
    tree: Tree, table: Table, rows: Ints, names: Sequence[str], random: np.random.Generator
) -> Iterator[np.ndarray]:
    """The predictions for some rows, and then for a copy with each named column shuffled.

    Many copies go down the tree as one table, since a node costs about as much for few rows.
    """
    values = {name: table[name].values[rows] for name in tree.columns}
    copies = [None, *names]
    at_once = max(1, MOST_COPIED_CELLS // (len(rows) * len(values) or 1))
    for start in range(0, len(copies), at_once):
        some = copies[start : start + at_once]
        stacked = {name: np.tile(own, (len(some), 1)) for name, own in values.items()}
        for at, name in enumerate(some):
            if name is not None:
                random.shuffle(stacked[name][at])
        columns = tuple(replace(table[name], values=own.ravel()) for name, own in stacked.items())
        predicted = _predictions(tree, Table(columns, len(some) * len(rows)))
        yield from predicted.reshape(len(some), len(rows))


def _predictions(tree: Tree, table: Table) -> np.ndarray:
    ends = ends_of(tree, table)
    return np.asarray(ends.predictions[ends.outcomes])
