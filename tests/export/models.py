"""Models for the tests of exports and storage."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from tui_tree.engine.conditions import Between
from tui_tree.engine.dataset import Summary
from tui_tree.engine.learn import learn
from tui_tree.engine.settings import Criterion, Settings
from tui_tree.engine.splits import Split
from tui_tree.engine.tree import Node, Tree, split_node, stump
from tui_tree.language.parse import parse_split
from tui_tree.model import Model, Source
from tui_tree.reading.options import ColumnFormat, ReadOptions, Roles
from tui_tree.reading.read import read
from tui_tree.reading.roles import prepare

CASES = Path(__file__).parent.parent / "cases"


def unsplit(source, roles=None, options=None):
    """A model with no splits, and its dataset."""
    reading = read(source, options or ReadOptions())
    prepared = prepare(reading, roles or Roles())
    dataset = prepared.dataset
    settings = Settings(criterion=Criterion.VARIANCE) if dataset.is_regression else Settings()
    origin = Source(reading.name, reading.location, reading.fingerprint)
    model = Model(
        stump(dataset), settings, prepared.roles, reading.options, reading.formats, origin
    )
    return model, dataset


def grown(source, roles=None, options=None, **limits):
    model, dataset = unsplit(source, roles, options)
    settings = replace(model.settings, **limits)
    return replace(model, tree=learn(dataset, settings), settings=settings)


def split_by_hand(model, dataset, number, text):
    cases = model.tree.cases_at(number, dataset)
    node = split_node(
        dataset, cases, parse_split(text, dataset.table, partial(dataset.has_gaps, cases))
    )
    return replace(model, tree=model.tree.with_nodes({number: node}))


def _on_x(root):
    formats = (ColumnFormat("x", "numeric"), ColumnFormat("y", "numeric"))
    source = Source("made", None, "0")
    return Model(Tree(root, "y", ()), Settings(), Roles("y"), ReadOptions(), formats, source)


def _cut(at, children):
    split = Split((Between("x", high=at + 0.5), Between("x", low=at + 0.5)))
    return Node(Summary(sum(child.summary.size for child in children), mean=-1.0), split, children)


def _leaf(value):
    return Node(Summary(np.float64(1), mean=float(value)))


def chain(depth, rising=True):
    """One leaf peels off at each level. It predicts x for x in 0..depth, and -1 for a gap."""
    node = _leaf(depth if rising else 0)
    for at in reversed(range(depth)) if rising else range(depth):
        node = _cut(at, (_leaf(at), node) if rising else (node, _leaf(at + 1)))
    return _on_x(node)


def balanced(leaves):
    """It predicts x for x in 0..leaves - 1, and -1 for a gap."""

    def subtree(low, high):
        middle = (low + high) // 2
        if middle == low:
            return _leaf(low)
        return _cut(middle - 1, (subtree(low, middle), subtree(middle, high)))

    return _on_x(subtree(0, leaves))
