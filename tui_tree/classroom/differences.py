"""Where a tree leaves the algorithm's. A choice that ties with the algorithm's is no difference."""

from __future__ import annotations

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
from tui_tree.engine.tree import Node, Tree, assemble, stump
from tui_tree.engine.tuning import tuned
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


def compare_with_algorithm(
    tree: Tree, dataset: Dataset, settings: Settings, validation: Dataset | None = None
) -> Comparison:
    """The algorithm carries on from the tree's good splits, so it breaks ties as the tree did."""
    settings = tuned(dataset, settings)
    start = _good_part(tree, dataset, settings)
    expected = grow_and_prune(dataset, settings, start=start, validation=validation)
    right, differences = 0, []
    pairs = [(0, 0)]
    for own, theirs in pairs:
        made, wanted = tree.nodes[own].split, expected.nodes[theirs].split
        if made != wanted:
            differences.append(Difference(tree.path(own), made, wanted))
        elif made:
            right += 1
            pairs += zip(tree.children[own], expected.children[theirs], strict=True)
    splits = len(expected.nodes) - len(expected.leaves)
    out_of = splits + sum(not difference.wanted for difference in differences)
    # Where the algorithm makes no split at all, making none is the whole answer.
    return Comparison(right, out_of, differences) if out_of else Comparison(1, 1, [])


def _good_part(tree: Tree, dataset: Dataset, settings: Settings) -> Tree:
    """The tree down to each split that the algorithm couldn't have made, with none by hand."""
    good: set[int] = set()
    # Under a limit on the leaves, only the places that get a split first can have one.
    shape = grow_in_order(dataset, stump(dataset), 0, settings)[1] if settings.max_leaves else None
    for number, cases in tree.flow(dataset.table, dataset.cases):
        split = tree.nodes[number].split
        has_room = shape is None or tree.address(number) in shape
        if split and has_room and (not number or tree.parents[number] in good):
            view = NodeView(dataset, (), cases, rank(dataset, cases, settings.scoring))
            stop = why_stop(view.ranking, tree.depths[number], settings)
            if not stop and _is_best(split, view, settings):
                good.add(number)

    def rebuild(number: int, children: tuple[Node, ...]) -> Node:
        node = tree.nodes[number]
        return Node(node.summary, node.split, children) if number in good else Node(node.summary)

    return replace(tree, root=assemble(tree.children, rebuild)).refitted(dataset)


def _is_best(split: Split, view: NodeView, settings: Settings) -> bool:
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
