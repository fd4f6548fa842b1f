"""Growing to a number of leaves: always make the split that does most for the whole tree."""

from __future__ import annotations

import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from tui_tree.engine.cases import Cases
from tui_tree.engine.dataset import Dataset, Summary
from tui_tree.engine.grow import choose, grow_below, is_open, open_leaves, urgency
from tui_tree.engine.progress import Progress, portion, unwatched
from tui_tree.engine.routing import NO_CASES
from tui_tree.engine.settings import Settings
from tui_tree.engine.splits import Split
from tui_tree.engine.tree import Address, Node, Tree, check_size

ROWS_AHEAD = 1 << 14
"""Small leaves are looked under before their turn, to share the cost of each search."""


@dataclass(order=True)
class _Bud:
    """A leaf, and the split that it would get. The most urgent sorts first."""

    urgency: float
    address: Address
    cases: Cases = field(compare=False)
    summary: Summary = field(compare=False)
    split: Split | None = field(default=None, compare=False)
    children: list[_Bud] = field(default_factory=list, compare=False)

    @property
    def more_leaves(self) -> int:
        return len(self.split.branches) - 1 if self.split else 0


def grow_in_order(
    dataset: Dataset, tree: Tree, below: int, settings: Settings, progress: Progress = unwatched
) -> tuple[Tree, list[Address]]:
    """The tree grown under a node to `max_leaves` in all, and its new splits in the order made.

    A split with too many branches to fit is passed over. With no limit, there is no order.
    """
    if settings.max_leaves is None:
        return grow_below(dataset, tree, below, settings, progress), []
    room = whole_room = settings.max_leaves - len(tree.leaves)
    if room <= 0:
        return tree, []
    tops = {
        number: _Bud(0.0, tree.address(number), cases, tree.nodes[number].summary)
        for number, cases in open_leaves(dataset, tree, below, settings)
    }

    def watch(step: int) -> Progress:
        # The early splits have most of the rows, and so take most of the time.
        return portion(progress, *(((step + n) / (whole_room + 1)) ** 0.4 for n in (0, 1)))

    _find_splits(dataset, list(tops.values()), settings, watch(0))
    waiting = sorted(bud for bud in tops.values() if bud.split)
    made: list[_Bud] = []
    # A database counts any number of leaves in one scan.
    most_rows = math.inf if dataset.is_in_database else ROWS_AHEAD
    while waiting and room:
        bud = heapq.heappop(waiting)
        if bud.more_leaves > room:
            continue
        check_size(len(tree.nodes) + 2 * (whole_room - room + bud.more_leaves), dataset)
        if not bud.children:
            ahead = _in_reach(waiting, room - bud.more_leaves, most_rows)
            children = _open(dataset, [bud, *ahead])
            _find_splits(dataset, children, settings, watch(whole_room - room + 1))
        made.append(bud)
        room -= bud.more_leaves
        for child in bud.children:
            if child.split:
                heapq.heappush(waiting, child)
    built: dict[Address, Node] = {}
    for bud in reversed(made):
        nodes = (built.get(child.address, Node(child.summary)) for child in bud.children)
        built[bud.address] = Node(bud.summary, bud.split, tuple(nodes))
    changes = {number: built[top.address] for number, top in tops.items() if top.address in built}
    return tree.with_nodes(changes), [bud.address for bud in made]


def _in_reach(waiting: list[_Bud], room: int, most_rows: float) -> list[_Bud]:
    """The unopened leaves whose turn could come, soonest first, with at most so many rows."""
    waiting, found = heapq.nsmallest(room, waiting), []
    while waiting and room:
        if (bud := heapq.heappop(waiting)).more_leaves <= room:
            room -= bud.more_leaves
            if not bud.children and len(bud.cases) <= most_rows:
                found.append(bud)
                most_rows -= len(bud.cases)
            for child in bud.children:
                if child.split:
                    heapq.heappush(waiting, child)
    return found


def _open(dataset: Dataset, buds: Sequence[_Bud]) -> list[_Bud]:
    divided = dataset.divide((bud.cases, bud.split) for bud in buds if bud.split)
    for bud, parts in zip(buds, divided, strict=True):
        bud.children = [_Bud(0.0, (*bud.address, at), *part) for at, part in enumerate(parts)]
        bud.cases = NO_CASES  # Or every level would keep all the rows.
    return [child for bud in buds for child in bud.children]


def _find_splits(
    dataset: Dataset, buds: Sequence[_Bud], settings: Settings, progress: Progress
) -> None:
    buds = [bud for bud in buds if is_open(bud.summary, len(bud.address), settings)]
    nodes = [(bud.cases, bud.summary) for bud in buds]
    for bud, best in zip(buds, choose(dataset, nodes, settings, progress), strict=True):
        if best:
            bud.split = best.split
            bud.urgency = urgency(best.gain * bud.summary.size / dataset.size)
