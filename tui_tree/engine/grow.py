"""Growing: give each leaf the top of its ranking, again and again."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from tui_tree.engine.algorithms import ALGORITHMS
from tui_tree.engine.cases import Cases
from tui_tree.engine.counting.batch import Batch
from tui_tree.engine.counting.counter import RowCounter
from tui_tree.engine.dataset import Dataset, Summary
from tui_tree.engine.impurity import lowest_tie
from tui_tree.engine.progress import Progress, portion, unwatched
from tui_tree.engine.ranking import Entry, Obstacle, Ranking
from tui_tree.engine.routing import route
from tui_tree.engine.search.scores import Scores
from tui_tree.engine.settings import Settings
from tui_tree.engine.splits import Split
from tui_tree.engine.tree import Node, Tree, assemble, check_size

BATCH_ROWS, BATCH_CELLS = 1 << 17, 1 << 23


class Stop(Enum):
    """Why a leaf isn't split."""

    EMPTY = auto()
    PURE = auto()
    NOTHING_DIFFERS = auto()
    ONLY_SET_ASIDE = auto()
    MIN_LEAF = auto()
    NO_GAIN = auto()
    MAX_DEPTH = auto()
    MIN_GAIN = auto()
    MAX_LEAVES = auto()
    PRUNED = auto()
    NO_HELP = auto()


@dataclass(frozen=True, slots=True)
class BestSplit:
    split: Split
    score: float
    gain: float


@dataclass(frozen=True)
class NextSplit:
    """A leaf that could be split, and how much of the whole tree's impurity that would remove."""

    leaf: int
    cases: Cases
    best: BestSplit
    removes: float


def top_entry(ranking: Ranking, settings: Settings) -> Entry | None:
    """The attribute that growing would split on, but for the limits."""
    if _splits_without_gain(settings):
        return next((entry for entry in ranking.entries if not entry.obstacle), None)
    return ranking.best


def _splits_without_gain(settings: Settings) -> bool:
    return ALGORITHMS[settings.algorithm].splits_without_gain(settings)


def why_stop(ranking: Ranking, depth: int, settings: Settings, leaves: int = 0) -> Stop | None:
    """`leaves` is how many the tree has, if its limit matters."""
    if not ranking.summary.size:
        return Stop.EMPTY
    if ranking.summary.is_pure:
        return Stop.PURE
    if not (top := top_entry(ranking, settings)):
        obstacles = {entry.obstacle for entry in ranking.entries}
        if obstacles & {None, Obstacle.BELOW_AVERAGE}:
            return Stop.NO_GAIN
        if Obstacle.TOO_SMALL in obstacles:
            return Stop.MIN_LEAF
        differs = any(entry.ways for entry in ranking.entries)
        return Stop.ONLY_SET_ASIDE if differs else Stop.NOTHING_DIFFERS
    if not _may_deepen(depth, settings):
        return Stop.MAX_DEPTH
    if top.score < settings.min_gain:
        return Stop.MIN_GAIN
    return Stop.MAX_LEAVES if leaves and not fits(leaves, top.ways, settings.max_leaves) else None


def fits(leaves: int, ways: int, most: int | None) -> bool:
    """Whether a tree has room for a split with this many branches."""
    return most is None or leaves + ways - 1 <= most


def is_open(summary: Summary, depth: int, settings: Settings) -> bool:
    """Whether a leaf is worth a search."""
    return not summary.is_pure and _may_deepen(depth, settings)


def _may_deepen(depth: int, settings: Settings) -> bool:
    return settings.max_depth is None or depth < settings.max_depth


def choose(
    dataset: Dataset, nodes: Sequence[tuple[Cases, Summary]], settings: Settings, progress: Progress
) -> list[BestSplit | None]:
    """The top of each node's ranking, where that is worth a split."""
    columns = [column for column in dataset.attributes if column.name not in dataset.set_aside]
    choices: list[BestSplit | None] = [None] * len(nodes)
    if not columns:
        return choices
    lengths = [len(cases.rows) for cases, _ in nodes]
    done, total = 0, sum(lengths)
    takes_any = _splits_without_gain(settings)
    for members in _batches(
        lengths, min(BATCH_ROWS, BATCH_CELLS // max(len(columns), len(dataset.classes) // 2))
    ):
        batch = Batch(dataset, [nodes[member] for member in members], settings.scoring)
        watch = portion(progress, done / total, (done := done + len(batch.rows)) / total)
        scores = Scores(RowCounter(batch), columns, watch, only_best=True)
        barred = batch.nodes.rules.barred(dataset, columns, scores.gain, scores.possible)
        contenders = np.where(barred | ~scores.possible, -1, scores.score)
        winners = (contenders >= lowest_tie(contenders.max(axis=0))).argmax(axis=0)
        won = (winners, np.arange(batch.nodes.count))
        results = zip(
            winners.tolist(),
            (contenders[won] * batch.nodes.units).tolist(),
            (scores.gain[won] * batch.nodes.units).tolist(),
            strict=True,
        )
        for place, (winner, score, gain) in enumerate(results):
            if (score > 0 or takes_any) and score >= settings.min_gain:
                choices[members[place]] = BestSplit(scores.split(winner, place), score, gain)
    return choices


def _batches(lengths: list[int], most_rows: int) -> Iterator[list[int]]:
    """Nodes of like size go together, since they are best counted equally finely."""
    members: list[int] = []
    rows = 0
    for node in sorted(range(len(lengths)), key=lengths.__getitem__):
        unlike = members and lengths[node] > 4 * max(lengths[members[0]], 4) and rows > 2048
        if unlike or (members and rows + lengths[node] > most_rows):
            yield members
            members, rows = [], 0
        members.append(node)
        rows += lengths[node]
    if members:
        yield members


def open_leaves(
    dataset: Dataset, tree: Tree, below: int, settings: Settings
) -> list[tuple[int, Cases]]:
    return [
        (number, cases)
        for number, cases in tree.flow(dataset.table, tree.cases_at(below, dataset), below)
        if not tree.nodes[number].split
        and is_open(tree.nodes[number].summary, tree.depths[number], settings)
    ]


def next_splits(
    dataset: Dataset, tree: Tree, settings: Settings, progress: Progress = unwatched
) -> list[NextSplit]:
    """Every leaf's best split, the one that does most for the whole tree first."""
    leaves = open_leaves(dataset, tree, 0, settings)
    nodes = [(cases, tree.nodes[number].summary) for number, cases in leaves]
    splits = [
        NextSplit(
            number, cases, choice, choice.gain * tree.nodes[number].summary.size / dataset.size
        )
        for (number, cases), choice in zip(
            leaves, choose(dataset, nodes, settings, progress), strict=True
        )
        if choice and fits(len(tree.leaves), len(choice.split.branches), settings.leaf_limit)
    ]
    return sorted(splits, key=lambda split: urgency(split.removes))


def urgency(removes: float) -> float:
    """Lowest for the split to make first. Rounding lets the earlier leaf win a tie."""
    return -float(f"{removes:.12g}")


def grow_below(
    dataset: Dataset, tree: Tree, below: int, settings: Settings, progress: Progress = unwatched
) -> Tree:
    """Grow every leaf under a node, a level at a time. Splits already made stay."""
    leaves = open_leaves(dataset, tree, below, settings)
    made = [Node(tree.root.summary)] + [Node(tree.nodes[number].summary) for number, _ in leaves]
    children: list[Sequence[int]] = [range(1, len(made))] + [()] * len(leaves)
    level = [(index, cases, tree.depths[number]) for index, (number, cases) in enumerate(leaves, 1)]
    done = 0.0
    while level:
        # The depth to come is unknown, so each level takes its share of what is left.
        levels_left = 2 * max(len(cases.rows) for _, cases, _ in level).bit_length()
        if settings.max_depth is not None:
            levels_left = min(levels_left, settings.max_depth - min(d for _, _, d in level))
        watch = portion(progress, done, done := done + (1 - done) / levels_left)
        choices = choose(
            dataset, [(cases, made[i].summary) for i, cases, _ in level], settings, watch
        )
        deeper = []
        for (index, cases, depth), choice in zip(level, choices, strict=True):
            if not choice:
                continue
            parts = route(choice.split, dataset.table, cases)
            check_size(len(made) + len(parts), dataset)
            made[index] = Node(made[index].summary, choice.split)
            children[index] = range(len(made), len(made) + len(parts))
            for part in parts:
                summary = dataset.summarize(part)
                if is_open(summary, depth + 1, settings):
                    deeper.append((len(made), part, depth + 1))
                made.append(Node(summary))
                children.append(())
        level = deeper

    def finished(index: int, below: tuple[Node, ...]) -> Node:
        return replace(made[index], children=below) if below else made[index]

    grown = zip(leaves, assemble(children, finished).children, strict=True)
    return tree.with_nodes({number: node for (number, _), node in grown if node.split})
