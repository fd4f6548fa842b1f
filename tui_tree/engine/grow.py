"""Growing: give each leaf the top of its ranking, again and again."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from tui_tree.engine.algorithms import ALGORITHMS
from tui_tree.engine.cases import Cases
from tui_tree.engine.chance import MANY_VALUES, Shuffle, is_largely_chance
from tui_tree.engine.counting.counter import THREADS_FROM_ROWS, counter_for
from tui_tree.engine.dataset import Dataset, Summary
from tui_tree.engine.drawn import NOT_DRAWN, DrawnScores
from tui_tree.engine.impurity import lowest_tie
from tui_tree.engine.in_database import DatabaseDataset
from tui_tree.engine.parallel import for_each
from tui_tree.engine.progress import Progress, portion, unwatched
from tui_tree.engine.ranking import Entry, Obstacle, Ranking
from tui_tree.engine.routing import check_parts
from tui_tree.engine.search.scores import Scores
from tui_tree.engine.settings import Chance, Settings
from tui_tree.engine.splits import Split
from tui_tree.engine.table import Column, Floats, Ints
from tui_tree.engine.tree import Node, Tree, check_size

BATCH_ROWS, BATCH_CELLS = 1 << 17, 1 << 23
Level = Sequence[tuple[Cases, Summary]]


class Stop(Enum):
    """Why a leaf isn't split."""

    EMPTY = auto()
    PURE = auto()
    NOTHING_DIFFERS = auto()
    ONLY_SET_ASIDE = auto()
    MIN_LEAF = auto()
    NO_GAIN = auto()
    BY_CHANCE = auto()
    MAX_DEPTH = auto()
    MIN_GAIN = auto()
    MAX_LEAVES = auto()
    PRUNED = auto()
    NO_HELP = auto()


class BestSplit(NamedTuple):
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
        if Obstacle.BY_CHANCE in obstacles:
            return Stop.BY_CHANCE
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


def contending(dataset: Dataset) -> list[Column]:
    """The attributes that may be chosen automatically."""
    return [column for column in dataset.attributes if column.name not in dataset.set_aside]


def choose(
    dataset: Dataset,
    nodes: Level,
    settings: Settings,
    progress: Progress,
    turns: Ints | None = None,
) -> list[BestSplit | None]:
    """The top of each node's ranking, where that is worth a split.

    In a forest, each node draws the attributes that it may use. `turns` is [column, node]: the
    order of that draw, which settles ties, or NOT_DRAWN.
    """
    columns = contending(dataset)
    choices: list[BestSplit | None] = [None] * len(nodes)
    if not columns:
        return choices
    lengths = [len(cases) for cases, _ in nodes]
    counted = len(columns) if turns is None else int((turns[:, 0] != NOT_DRAWN).sum())
    if isinstance(dataset, DatabaseDataset):
        batches = list(dataset.batches([cases for cases, _ in nodes], counted))
    else:
        widest = max(counted, len(dataset.classes) // 2)
        batches = list(_batches(lengths, min(BATCH_ROWS, BATCH_CELLS // widest)))

    def search(members: list[int], watch: Progress = unwatched) -> None:
        some, own = [nodes[m] for m in members], None if turns is None else turns[:, members]
        for member, best in zip(members, _tops(dataset, some, settings, watch, own), strict=True):
            choices[member] = best

    done, total = 0, sum(lengths)
    # A larger node shares its columns among the threads instead.
    if max(lengths, default=0) < THREADS_FROM_ROWS <= total and not dataset.is_in_database:
        for_each(search, batches[::-1], progress)
        return choices
    for members in batches:
        rows = sum(lengths[member] for member in members)
        search(members, portion(progress, done / total, (done := done + rows) / total))
    return choices


def _tops(
    dataset: Dataset, nodes: Level, settings: Settings, progress: Progress, turns: Ints | None
) -> list[BestSplit | None]:
    """As `choose`, for one batch."""
    columns = contending(dataset)
    scores: Scores | DrawnScores
    if turns is None or (drawn := turns != NOT_DRAWN).all():
        counter = counter_for(dataset, nodes, settings.scoring)
        scores = Scores(counter, columns, progress, only_best=True)
    else:
        scores = DrawnScores(dataset, nodes, settings.scoring, columns, drawn, progress)
    barred = scores.nodes.rules.barred(dataset, columns, scores.gain, scores.possible)
    contenders = np.where(barred | ~scores.possible, -1, scores.score)
    if settings.chance is Chance.SKIP:
        _skip_chance(dataset, nodes, scores, contenders)
    is_tied = contenders >= lowest_tie(contenders.max(axis=0))
    if turns is None:
        winners = is_tied.argmax(axis=0)
    else:
        winners = np.where(is_tied, turns, len(columns)).argmin(axis=0)
    won, takes_any = (winners, np.arange(len(nodes))), _splits_without_gain(settings)
    results = zip(
        winners.tolist(),
        (contenders[won] * scores.nodes.units).tolist(),
        (scores.gain[won] * scores.nodes.units).tolist(),
        strict=True,
    )
    return [
        BestSplit(scores.split(winner, place), score, gain)
        if (score > 0 or takes_any) and score >= settings.min_gain
        else None
        for place, (winner, score, gain) in enumerate(results)
    ]


def _skip_chance(
    dataset: Dataset, nodes: Level, scores: Scores | DrawnScores, contenders: Floats
) -> None:
    """Strike out the scores that the ranking would mark, as far down as any could win."""
    has_many = scores.values >= MANY_VALUES
    sure = np.where(has_many, 0, contenders).max(axis=0)
    for place in np.flatnonzero((has_many & (contenders >= lowest_tie(sure))).any(axis=0)).tolist():
        shuffle = Shuffle.of(dataset, *nodes[place], scores.nodes.scoring)
        own, best = contenders[:, place], sure[place]
        for index in (-own).argsort().tolist():
            if own[index] < lowest_tie(best):
                break
            score = own[index] * scores.nodes.units[place]
            chance = scores.chance(index, place, shuffle) if has_many[index, place] else None
            if is_largely_chance(score, chance):
                own[index] = -1
            best = max(best, own[index])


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
    def is_open_leaf(number: int) -> bool:
        node = tree.nodes[number]
        return not node.split and is_open(node.summary, tree.depths[number], settings)

    if isinstance(dataset, DatabaseDataset):
        numbers = list(filter(is_open_leaf, range(below, tree.ends[below])))
        return list(zip(numbers, dataset.follow_each(list(map(tree.steps, numbers))), strict=True))
    reached = tree.flow(dataset.table, tree.cases_at(below, dataset), below)
    return [(number, cases) for number, cases in reached if is_open_leaf(number)]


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
    """Grow every leaf under a node. Splits already made stay."""
    leaves = open_leaves(dataset, tree, below, settings)
    tops = [(cases, tree.nodes[number].summary, tree.depths[number]) for number, cases in leaves]

    def best(nodes: Level, _tops: Sequence[int], watch: Progress) -> list[BestSplit | None]:
        return choose(dataset, nodes, settings, watch)

    grown = zip(leaves, grow_together(dataset, tops, settings, best, progress), strict=True)
    return tree.with_nodes({number: node for (number, _), node in grown if node.split})


def grow_together(
    dataset: Dataset,
    tops: Sequence[tuple[Cases, Summary, int]],
    settings: Settings,
    chooser: Callable[[Level, Sequence[int], Progress], list[BestSplit | None]],
    progress: Progress,
) -> list[Node]:
    """A subtree for each top, given with its depth. They grow a level at a time, all at once.

    `chooser` gets a level's nodes, in order, and the top that each is under.
    """
    summaries = [summary for _, summary, _ in tops]
    made: list[tuple[int, Split, range]] = []
    level = [
        (top, top, cases, depth)
        for top, (cases, summary, depth) in enumerate(tops)
        if is_open(summary, depth, settings)
    ]
    # A database holds no parts of rows, so it has no limit on them.
    done, held = 0.0, math.inf if dataset.is_in_database else sum(len(top[0]) for top in tops)
    while level:
        # The depth to come is unknown, so each level takes its share of what is left.
        levels_left = 2 * max(len(cases) for _, _, cases, _ in level).bit_length()
        if settings.max_depth is not None:
            levels_left = min(levels_left, settings.max_depth - min(d for _, _, _, d in level))
        watch = portion(progress, done, done := done + (1 - done) / levels_left)
        nodes = [(cases, summaries[index]) for index, _, cases, _ in level]
        choices = chooser(nodes, [top for _, top, _, _ in level], watch)
        deeper, parted = [], 0
        chosen = [(node, best.split) for node, best in zip(level, choices, strict=True) if best]
        divided = dataset.divide((cases, each) for (_, _, cases, _), each in chosen)
        for ((index, top, _, depth), each), parts in zip(chosen, divided, strict=True):
            check_size(len(summaries) + len(parts), dataset)
            check_parts(parted := parted + sum([len(part) for part, _ in parts]), held)
            made.append((index, each, range(len(summaries), len(summaries) + len(parts))))
            for part, summary in parts:
                if is_open(summary, depth + 1, settings):
                    deeper.append((len(summaries), top, part, depth + 1))
                summaries.append(summary)
        level = deeper

    built: list[Node | None] = [None] * len(summaries)

    def finished(indexes: range) -> list[Node]:
        return [built[at] or Node(summaries[at]) for at in indexes]

    for index, split, children in reversed(made):
        built[index] = Node(summaries[index], split, tuple(finished(children)))
    return finished(range(len(tops)))
