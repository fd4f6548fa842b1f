"""Where a tree leaves the algorithm's. A choice that ties with the algorithm's is no difference."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace

from tui_tree.classroom.questions import are_tied
from tui_tree.engine.best_first import grow_in_order
from tui_tree.engine.conditions import Condition
from tui_tree.engine.dataset import Dataset
from tui_tree.engine.grow import top_entry, why_stop
from tui_tree.engine.learn import grow_and_prune
from tui_tree.engine.ranking import rank
from tui_tree.engine.routing import route
from tui_tree.engine.settings import Settings
from tui_tree.engine.splits import Split
from tui_tree.engine.tree import Node, Tree, assemble
from tui_tree.engine.tuning import tuned
from tui_tree.language.labels import rule, split_summary
from tui_tree.workspace.node import NodeView


@dataclass(frozen=True)
class Difference:
    path: tuple[Condition, ...]
    made: Split | None
    wanted: Split | None
    """None where the algorithm has a leaf."""


@dataclass(frozen=True)
class Comparison:
    right: int
    """The algorithm's splits that the tree has."""
    out_of: int
    """The algorithm's splits, and the leaves of its tree that were split all the same."""
    differences: list[Difference]
    """The topmost only, nearest the root first."""
    matched: tuple[int, ...] = ()
    """The tree's nodes that have those splits."""


def compare_with_algorithm(
    tree: Tree,
    dataset: Dataset,
    settings: Settings,
    validation: Dataset | None = None,
    given: Collection[int] = (),
) -> Comparison:
    """The algorithm carries on from the tree's good splits, so it breaks ties as the tree did.

    It takes the splits at the `given` nodes as they are.
    """
    settings = tuned(dataset, settings)
    start = _good_part(tree, dataset, settings, given)
    expected = grow_and_prune(dataset, settings, start=start, validation=validation)
    matched, differences = [], []
    pairs = [(0, 0)]
    for own, theirs in pairs:
        made, wanted = tree.nodes[own].split, expected.nodes[theirs].split
        if made != wanted:
            differences.append(Difference(tree.path(own), made, wanted))
        elif made:
            matched.append(own)
            pairs += zip(tree.children[own], expected.children[theirs], strict=True)
    splits = len(expected.nodes) - len(expected.leaves)
    out_of = splits + sum(not difference.wanted for difference in differences)
    # Where the algorithm makes no split at all, making none is the whole answer.
    if not out_of:
        return Comparison(1, 1, [])
    return Comparison(len(matched), out_of, differences, tuple(matched))


def _good_part(tree: Tree, dataset: Dataset, settings: Settings, given: Collection[int]) -> Tree:
    """The tree down to each split that the algorithm couldn't have made, with none by hand."""
    good = set(given)
    # Under a limit on the leaves, only the places that get a split first can have one.
    shape = None
    if settings.max_leaves:
        shape = grow_in_order(dataset, _only(tree, given, given, dataset), 0, settings)[1]
    for number, cases in tree.flow(dataset.table, dataset.cases):
        split = tree.nodes[number].split
        has_room = shape is None or tree.address(number) in shape
        if split and has_room and (not number or tree.parents[number] in good):
            view = NodeView(dataset, (), cases, rank(dataset, cases, settings.scoring))
            stop = why_stop(view.ranking, tree.depths[number], settings)
            if not stop and is_best(split, view, settings):
                good.add(number)
    return _only(tree, good, given, dataset)


def _only(tree: Tree, kept: Collection[int], given: Collection[int], dataset: Dataset) -> Tree:
    """Given splits count as made by hand, which keeps them from being pruned."""

    def rebuild(number: int, children: tuple[Node, ...]) -> Node:
        node = tree.nodes[number]
        if number not in kept:
            return Node(node.summary)
        return Node(node.summary, node.split, children, by_hand=number in given)

    return replace(tree, root=assemble(tree.children, rebuild)).refitted(dataset)


def is_best(split: Split, view: NodeView, settings: Settings) -> bool:
    """It is on a winning attribute, and divides the rows as finely and as well as its best."""
    ranking, best = view.ranking, top_entry(view.ranking, settings)
    entry = next((each for each in ranking.entries if (each.name,) == split.columns), None)
    if not (best and entry and entry.split) or entry.obstacle:
        return False
    is_tied = (entry.tied or not best.score) and are_tied(entry.score, best.score, view)
    if entry is not best and not is_tied:
        return False
    if split == entry.split:
        return True
    own, theirs = view.trial(split), view.trial(entry.split)
    sizes = [branch.size for branch in own.branches if branch.size]
    covered = sum(map(len, route(split, view.dataset.table, view.cases)))
    if len(sizes) != entry.ways or covered < len(view.cases):
        return False
    if min(sizes) < min(ranking.scoring.min_leaf, *(branch.size for branch in theirs.branches)):
        return False
    made, wanted = own.gain, theirs.gain
    return are_tied(made, wanted, view) or (entry.heuristic and made > wanted)


def difference_text(difference: Difference) -> str:
    def words(split: Split) -> str:
        return f"splits on {' and '.join(split.columns)} ({split_summary(split)})"

    made = words(difference.made) if difference.made else "stops"
    wanted = words(difference.wanted) if difference.wanted else "stops"
    return f"At {rule(difference.path)}: the tree {made}, where the algorithm {wanted}."
