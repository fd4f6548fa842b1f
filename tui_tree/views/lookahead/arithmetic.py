"""Two subtrees for one node: the greedy one, and the best that looking ahead finds."""

from __future__ import annotations

from dataclasses import dataclass, replace

from tui_tree.engine.impurity import score
from tui_tree.engine.lookahead.fill import compare
from tui_tree.engine.progress import Progress
from tui_tree.engine.settings import Gaps
from tui_tree.engine.tree import Node, Tree
from tui_tree.workspace.state import Workspace


@dataclass(frozen=True, eq=False)
class Side:
    tree: Tree
    """Its root is the node."""
    loss: float
    score: float
    """Of its first split, as the ranking would give it."""


@dataclass(frozen=True, eq=False)
class Outlook:
    greedy: Side
    best: Side
    is_proven: bool

    @property
    def is_better(self) -> bool:
        return self.best.loss < self.greedy.loss * (1 - 1e-9)


def outlook(workspace: Workspace, number: int, depth: int, progress: Progress) -> Outlook:
    """Leaves predict from their own counts here, and gaps take one branch, as in the search."""
    tree, settings = workspace.tree, replace(workspace.settings, gaps=Gaps.BRANCH)
    policy = replace(tree.policy, laplace=False, shrinkage=0.0)
    losses = policy.losses(tree.classes) if tree.classes else None
    found = compare(workspace.train, tree, number, depth, settings, losses, progress)

    def side(node: Node, loss: float) -> Side:
        branches = [child.summary for child in node.children]
        scored = score(node.summary, branches, settings.criterion) if branches else 0.0
        return Side(replace(tree, root=node, policy=policy), loss, scored)

    greedy, best = side(found.greedy, found.greedy_loss), side(found.best, found.best_loss)
    return Outlook(greedy, best, found.is_proven and policy.loses_least(tree.classes))
