"""The functions that `import tui_tree` gives."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal, Unpack

import pandas as pd

from tui_tree.api.arguments import checked
from tui_tree.api.data import Data, Target, as_source, to_learn_from, with_database, with_target
from tui_tree.api.importing import opened_on
from tui_tree.api.notebook import Explanation, explore_in_browser, is_notebook
from tui_tree.api.notes import warn
from tui_tree.api.options import LearningOptions, TreeOptions, several, sorted_options
from tui_tree.api.tree import DecisionTree
from tui_tree.describing.ranking import entry_record
from tui_tree.engine.forest.forest import grow_forest
from tui_tree.engine.settings import Algorithm
from tui_tree.reading.databases.address import named_test
from tui_tree.reading.read import read
from tui_tree.storage.saved import load_model
from tui_tree.views.forest.arithmetic import recipe_for, tree_count
from tui_tree.views.forest.grown import GrownForest
from tui_tree.views.pairs.arithmetic import rank_pairs
from tui_tree.views.pairs.text import pair_records
from tui_tree.views.working.markdown import markdown_text, working_markdown, working_title
from tui_tree.views.working.record import working_record
from tui_tree.workspace.edits import grown
from tui_tree.workspace.node import NodeView, view_in_sample, view_where
from tui_tree.workspace.state import Workspace, begin
from tui_tree.workspace.testing import with_test_file


@checked
def explore(
    data: Data | None = None,
    target: Target = None,
    *,
    tree: object = None,
    test_file: Data | None = None,
    test_table: str | None = None,
    test_query: str | None = None,
    light: bool = False,
    **options: Unpack[TreeOptions],
) -> DecisionTree | None:
    """Open the explorer, and return the tree as it is on quitting.

    In a notebook, this shows a link to the explorer in a browser, and returns None at once.

    Args:
        data: As for `grow`. With none, the bundled sets are offered, or `tree` finds its own.
        target: The column to explain, or its values. With none, the explorer asks.
        tree: A tree to open, ours or scikit-learn's, whose nodes are then counted on `data`.
        test_file, test_table, test_query: Other data to test on, as for `grow`.
        light: Start in the light theme.
    """
    # Textual is slow to import, and nothing else here needs it.
    from tui_tree.classroom.actions import own_actions
    from tui_tree.ui.app import ExplorerApp
    from tui_tree.ui.commands.opening import Start
    from tui_tree.ui.running import run

    tested = None if test_file is None else as_source(test_file)
    tested = named_test(tested, data, test_table, test_query)
    if tree is None:
        source, name = (
            (None, target) if data is None else with_target(to_learn_from(data, options), target)
        )
        start = Start(with_database(source, options), *sorted_options(options, name), tested)
    else:
        model, source = opened_on(tree, data, target, options)
        choices = sorted_options(options).choices
        start = Start(source, choices=choices, test_file=tested, model=model)
        start = replace(start, connect=isinstance(tree, DecisionTree) and tree._connects)
    if is_notebook():
        explore_in_browser(start, light)
        return None
    workspace = run(ExplorerApp(start, more_actions=own_actions(), light=light))
    return DecisionTree(workspace) if workspace else None


@checked
def rank(
    data: Data, target: Target = None, *, pairs: bool = False, **options: Unpack[TreeOptions]
) -> pd.DataFrame:
    """The attributes, best first, at the root or at the node that `where` leads to.

    Args:
        data, target: As for `grow`.
        pairs: Rank pairs of attributes, by their joint gain.
    """
    workspace, view = _node(data, target, options, pairs)
    if pairs:
        warn(workspace.sample_note("Ranking pairs"))
        ranked = rank_pairs(view.dataset, view.cases, workspace.settings.criterion)
        return pd.DataFrame(pair_records(ranked))
    entries = view.ranking.entries
    # Beside text, pandas would make None a NaN, which is true.
    reasons = pd.Series([entry.set_aside for entry in entries], dtype=object)
    return pd.DataFrame(map(entry_record, entries)).assign(set_aside=reasons)


@checked
def explain(
    data: Data, target: Target = None, *, split: str, **options: Unpack[TreeOptions]
) -> dict[str, Any]:
    """The working behind one split, as `tui-tree explain --format json` gives it.

    A notebook shows it as formulas.

    Args:
        data, target: As for `grow`.
        split: Such as 'Age', 'Age <= 9.5' or 'Age at 18, 65'.
    """
    workspace, view = _node(data, target, options)
    tree, trial, criterion = workspace.tree, view.typed(split), workspace.settings.criterion
    explanation = Explanation(working_record(tree, trial, criterion))
    title = markdown_text(working_title(split, view.path, criterion))
    explanation.markdown = f"## {title}\n\n{working_markdown(tree, trial, criterion)}"
    return explanation


@checked
def grow(
    data: Data,
    target: Target = None,
    *,
    test_file: Data | None = None,
    test_table: str | None = None,
    test_query: str | None = None,
    **options: Unpack[TreeOptions],
) -> DecisionTree:
    """Grow a whole tree, and prune it if the algorithm does.

    Args:
        data: A frame (pandas, polars or Arrow), an array, a dict of columns, a list of records,
            a path, a database's address, a bundled set's name, or a table's text.
        target: The column to explain, by default the last; or its values, as in `grow(X, y)`.
        test_file: Other data to test on, with the same columns.
        test_table, test_query: The rows to test on in a database: `test_file`, or else `data`.
    """
    workspace = _workspace(data, target, options)
    tested = None if test_file is None else as_source(test_file, list(workspace.table.by_name))
    if (tested := named_test(tested, data, test_table, test_query)) is not None:
        workspace = with_test_file(workspace, tested)
    settings = (workspace := grown(workspace)).settings
    if settings.chosen or settings.prune.is_by_folds or settings.algorithm is Algorithm.LOOKAHEAD:
        warn(workspace.sample_note("Choosing among trees"))
    return DecisionTree(workspace)


@checked
def forest(
    data: Data,
    target: Target = None,
    *,
    trees: int | None = None,
    attributes: int | Literal["all"] | None = None,
    importance: bool = True,
    **options: Unpack[LearningOptions],
) -> GrownForest:
    """Grow a forest of unpruned trees, which vote.

    Args:
        data, target: As for `grow`.
        trees: How many; by default 100.
        attributes: How many each node draws to choose among. 'all' is bagging.
        importance: Whether to shuffle each attribute, to find its importance.
    """
    workspace = _workspace(data, target, options)
    warn(workspace.sample_note("A forest"))
    recipe = recipe_for(workspace.train.sample, workspace.settings, attributes)
    found = grow_forest(recipe, tree_count(recipe, trees), with_shuffles=importance)
    return GrownForest(found, workspace.settings, importance)


@checked
def load(path: str | os.PathLike[str], *, connect: bool = False) -> DecisionTree:
    """A tree that was saved. It predicts without its training data.

    Args:
        connect: Agree to read the database that it names, whenever a method needs its data.
    """
    return DecisionTree(load_model(os.fspath(path)), connect)


def _node(
    data: Data, target: Target, options: Mapping[str, Any], on_sample: bool = False
) -> tuple[Workspace, NodeView]:
    workspace = _workspace(data, target, {**options, "where": None})
    where = several(options.get("where"))
    find = view_in_sample if on_sample else view_where
    return workspace, find(workspace.train, where, workspace.settings.scoring)


def _workspace(data: Data, target: Target, options: Mapping[str, Any]) -> Workspace:
    source, name = with_target(to_learn_from(data, options), target)
    reading, roles, choices = sorted_options(options, name)
    workspace = begin(read(with_database(source, options), reading), roles, choices)
    warn(note.text for note in workspace.notes)
    return workspace
